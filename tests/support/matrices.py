"""The features of a whole pool at once, without the pipeline's cache."""


def matrix_of(encoder, encoded):
    return encoder.fit(encoded).matrix(encoded)
