"""The `Learner`, which ranks and predicts, with the models behind it and its checks of input."""
