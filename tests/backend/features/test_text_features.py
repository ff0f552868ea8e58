from collections import Counter
from string import ascii_lowercase

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances

from label_ranker.base.settings import Settings
from label_ranker.features.pipeline import Pipeline
from label_ranker.features.tables.splitting import split_cells
from label_ranker.features.texts import Encoders, topics
from label_ranker.features.texts.terms import count_letter_groups, count_words, packed, unpacked
from label_ranker.options.table import Options
from ranked_batch import rank
from ranked_batch.arrays import TEXT_LIKE_COLUMNS, dense
from ranked_batch.process_settings import one_core
from tests.support.examples import texts
from tests.support.matrices import matrix_of
from tests.support.stored import encoded_of, task

DEFAULT = Options().text_features
REQUESTS = [
    "My card has not arrived yet",
    "How do I change my PIN",
    "The cash machine kept my card",
    "I was charged twice for one purchase",
    "What is the exchange rate for euros",
    "Please close my account",
    "My transfer is still pending",
    "I do not recognise this payment",
    "Can I top up with a cheque",
    "The app will not accept my passport photo",
]
SCRIPTS = {
    "Latin": (ascii_lowercase, " "),
    "Cyrillic": ("абвгдежзиклмнопрстуфхцчшщы", " "),
    "Thai": ("".join(map(chr, range(0xE01, 0xE1B))), ""),
    "Chinese": ("".join(map(chr, range(0x4E00, 0x5000))), ""),
}


@pytest.fixture(scope="module")
def encoders():
    return Encoders(Settings().text_model)


def features_of(encoders, items, features=DEFAULT):
    encoder, note = encoders.choose(Options(text_features=features))
    assert note is None
    return matrix_of(encoder, encoder.encode(items))


def made_up_language(script):
    """Texts in 12 classes: a few words of the class's own among common ones, some inflected."""
    letters, space = SCRIPTS[script]
    random = np.random.default_rng(0)
    stems = ["".join(word) for word in random.choice(list(letters), (600, 4))]
    classes = random.integers(12, size=600)
    items = []
    for number in classes:
        words = [*20 * number + random.integers(20, size=3), *240 + random.zipf(1.3, 3) % 360]
        endings = random.choice(["", "", *letters[:2]], len(words))
        items.append(space.join(random.permutation(np.char.add(np.take(stems, words), endings))))
    return items, classes


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS)
def test_the_default_learns_another_language_at_least_as_well_as_tfidf(encoders, script):
    items, classes = made_up_language(script)

    def accuracy(X, labels):
        with one_core():
            model = LogisticRegression(alpha=1 / 20).fit(X[:labels], classes[:labels])
        return model.score(X[300:], classes[300:])

    default = features_of(encoders, items)
    for tfidf in (features_of(encoders, items, "tfidf"), TfidfVectorizer().fit_transform(items)):
        for labels in (60, 300):
            assert accuracy(default, labels) >= accuracy(tfidf, labels)


def test_the_topics_take_over_where_the_sentence_model_cannot_read(encoders):
    encoder, _ = encoders.choose(Options(text_features=DEFAULT))
    english = matrix_of(encoder, encoder.encode(REQUESTS[:2]) * 600)
    russian = matrix_of(
        encoder, encoder.encode(["Моя карта ещё не пришла", "Как сменить код"]) * 600
    )
    shares = [np.square(matrix[:, :384]).sum(axis=1).mean() for matrix in (english, russian)]
    assert shares[0] > 0.4 > 0.2 > shares[1]
    assert english.shape[1] < russian.shape[1]


def test_empty_texts_do_not_make_english_look_unreadable(encoders):
    alone, among_empty = (features_of(encoders, REQUESTS + [""] * count) for count in (0, 40))

    np.testing.assert_allclose(among_empty[: len(REQUESTS), :384], alone[:, :384], atol=1e-3)


@pytest.mark.parametrize("labelled", [0, 2])
def test_near_copies_do_not_fill_the_head(encoders, labelled):
    forms = ["{}", "{}?", "Hello. {}", "{}, thanks", "{} (ticket {})"]
    items = [forms[n % 5].format(text, n) + "!" * (n // 5) for text in REQUESTS for n in range(20)]
    items += ["Where is my parcel", "I want to complain"][:labelled]
    y = np.r_[np.full(200, -1), np.arange(labelled)]

    head = rank(features_of(encoders, items), y, 10).indices

    assert len(set(head // 20)) >= 9


@pytest.mark.parametrize("features", ["joined", "sentences", "tfidf"])
def test_a_task_without_text_is_no_neighbour_of_those_with_one(encoders, features):
    columns = split_cells([{"text": text, "size": "1"} for text in ["", *texts(60).items]])
    text_matrix = features_of(encoders, columns.texts, features)
    distances = euclidean_distances(columns.beside_text(text_matrix))

    assert not dense(text_matrix)[0].any()
    assert distances[0, 1:].min() >= np.median(distances[1:, 1:])


@pytest.mark.parametrize("items", [["a"], [""], ["", "?"], ["same text"] * 3])
@pytest.mark.parametrize("features", ["joined", "sentences", "tfidf"])
def test_the_smallest_pools_get_finite_rows(encoders, features, items):
    matrix = dense(features_of(encoders, items, features))
    assert (len(matrix), matrix.dtype) == (len(items), np.float32)
    assert np.isfinite(matrix).all()


def test_default_features_come_back_from_the_store(service, project, encoders, monkeypatch):
    service.store.projects.change(7, chosen_options={})
    project = service.store.projects.get(7)
    service.store.tasks(7).save([task(n, text) for n, text in enumerate(REQUESTS, start=1)])
    pipeline = Pipeline()
    first = encoded_of(service, project, pipeline=pipeline).features().matrix

    monkeypatch.setattr(type(encoders.choose(Options(text_features=DEFAULT))[0]), "encode", None)

    np.testing.assert_array_equal(
        encoded_of(service, project, pipeline=pipeline).features().matrix, first
    )


def test_texts_outside_the_sample_get_topics_too(monkeypatch):
    monkeypatch.setattr(topics, "_MOST_TEXTS_TO_LEARN_FROM", 40)
    monkeypatch.setattr(topics, "_TEXTS_AT_ONCE", 70)
    encoder = topics.TopicEncoder(16)
    matrix = matrix_of(encoder, encoder.encode(texts(100).items * 2))
    np.testing.assert_allclose((matrix[:100] * matrix[100:]).sum(axis=1), 1, atol=1e-5)


def test_without_the_model_topics_stand_in_and_still_look_like_text(tmp_path):
    encoder, note = Encoders(str(tmp_path)).choose(Options(text_features=DEFAULT))
    assert "could not be loaded" in note
    assert matrix_of(encoder, encoder.encode(REQUESTS)).shape[1] >= TEXT_LIKE_COLUMNS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("No, on! NO no.", "no on no no"),
        ("Straße STRASSE ｓｔｒａｓｓｅ", "strasse strasse strasse"),
        ("किताब कातिब किताब", "किताब कातिब किताब"),
        ("银行card银👍", "银 行 card 银 👍"),
    ],
)
def test_words_are_found_in_any_script(text, words):
    found, expected = count_words([text, words])
    assert (found != expected).nnz == 0
    assert sorted(found.data) == sorted(Counter(words.split()).values())


def test_letter_groups_stay_within_their_word_and_text():
    counts = count_letter_groups(["karte\nkarten", "", "karte"])
    assert counts.sum(axis=1).ravel().tolist() == [[4 + 5, 0, 4]]
    assert sorted(counts[0, counts[2].indices].data) == [1, 2, 2, 2]


def test_chinese_texts_share_a_group_if_they_share_two_characters():
    counts = count_letter_groups(["我的银行卡丢了", "去银行办事", "行人很多银色"])
    assert (counts @ counts[0].T).toarray()[1:, 0].tolist() == [1, 0]


def test_a_huge_count_does_not_spill_into_its_term():
    counts = count_words(["a " * 5_000])
    assert unpacked(packed(counts)).indices.tolist() == counts.indices.tolist()
