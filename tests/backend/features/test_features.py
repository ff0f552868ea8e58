import numpy as np
import pytest

from label_ranker.base.settings import Settings
from label_ranker.features.tables.splitting import split_cells
from label_ranker.features.texts import Encoders
from label_ranker.features.texts.tfidf import TfidfEncoder
from label_ranker.options.table import Options
from tests.support.matrices import matrix_of
from tests.support.stored import encoded_of, task


def column(*values):
    return split_cells([{"x": value} if value else {} for value in values]).table[:, 0]


def test_numbers_are_scaled_categories_one_hot_and_sentences_kept_as_text():
    rows = [
        {"age": str(age), "job": job, "note": f"a long note about the person aged {age}"}
        for age, job in [(20, "Cook"), (40, "cook"), (60, "nurse")]
    ]
    columns = split_cells(rows)
    np.testing.assert_allclose(columns.table, [[-1.2247, 1, 0], [0, 1, 0], [1.2247, 0, 1]], 1e-4)
    assert columns.texts == [row["note"] for row in rows]


@pytest.mark.parametrize(
    "values",
    [
        ("0,5", "2", "1500,25", "N/A"),
        ("0,5", "2", "1.500,25", "?"),
        ("0.5", "2.0", "1,500.25", "nan"),
        ("$0.5", "$2", "$1,500.25", ""),
        ("0.5 kg", "２kg", "1500.25", "none"),
        ("0,5", "2.0", "1500.25", ""),
        ("5e-1", "+2", "1500.25", "-"),
        ("0,500", "2", "1 500,250", "#VALUE!"),
    ],
)
def test_numbers_as_people_write_them_equal_clean_ones(values):
    np.testing.assert_allclose(column(*values), column("0.5", "2", "1500.25", ""), atol=1e-6)


@pytest.mark.parametrize(
    ("name", "step", "is_used"),
    [("ticket_id", 97, False), ("row.ID", 97, False), ("number", 1, False), ("paid", 97, True)],
)
def test_a_field_that_only_names_the_tasks_is_left_out(name, step, is_used):
    rows = [{name: str(1000 + step * i), "text": f"text {i % 9}"} for i in range(60)]
    columns = split_cells(rows)
    assert len(columns.layout.table_fields) == 2 * is_used
    assert is_used or columns.texts[0] == "text 0"


@pytest.mark.parametrize(
    ("values", "beside", "first"),
    [
        (("1,250", "2", "0,125"), "7", 1.25),
        (("1,250", "2", "1,000,000"), "7", 1250),
        (("1,250", "2", "3"), "0,5", 1.25),
        (("1,250", "2", "3"), "0.5", 1250),
        (("1.250", "2", "3"), "0,5", 1250),
        (("1.125", "2", "3"), "7", 1.125),
    ],
)
def test_the_table_shows_what_a_mark_before_three_digits_means(values, beside, first):
    columns = split_cells([{"x": value, "y": beside} for value in values])
    assert (columns.numbers["x"].values[0], columns.doubt) == (first, None)


@pytest.mark.parametrize("value", ["1,250", "1.250"])
def test_a_number_that_reads_two_ways_is_reported(service, project, value):
    service.store.tasks(7).save([task(1, value), task(2, "980")])
    assert repr(value) in encoded_of(service, project, 60).note


def test_numbers_in_different_units_are_not_compared():
    assert len(split_cells([{"x": "2 kg"}, {"x": "900 g"}]).layout.table_fields) == 0


def test_a_constant_column_gives_zeros():
    assert column("3", "3", "3").tolist() == [0, 0, 0]


def test_a_lone_field_is_text_however_short():
    assert split_cells([{"x": "yes"}, {"x": "no"}] * 50).texts[:2] == ["yes", "no"]


@pytest.mark.parametrize(
    ("features", "texts"),
    [
        ("sentences", ["my card is lost", "I can't find my credit card", "a recipe for soup"]),
        ("joined", ["my card is lost", "I can't find my credit card", "a recipe for soup"]),
        ("joined", ["บัตรของฉันหาย", "ใครทำบัตรหาย", "สูตรทำซุปไก่"]),
        ("tfidf", ["my card is lost", "who has lost a card", "a recipe for soup"]),
        ("tfidf", ["我的银行卡丢了", "银行卡找不到", "今天天气很好"]),
    ],
)
def test_alike_texts_get_alike_unit_vectors(features, texts):
    encoder, note = Encoders(Settings().text_model).choose(Options(text_features=features))
    matrix = matrix_of(encoder, encoder.encode(texts))
    similarity = matrix @ matrix.T
    assert note is None
    np.testing.assert_allclose(similarity.diagonal(), 1, atol=1e-2)
    assert similarity[0, 1] > similarity[0, 2] + 0.1


@pytest.fixture
def encoded_texts(monkeypatch):
    texts, encode = [], TfidfEncoder.encode
    monkeypatch.setattr(
        TfidfEncoder, "encode", lambda self, new: texts.extend(new) or encode(self, new)
    )
    return texts


def test_each_text_is_encoded_once_and_an_edit_replaces_it(service, project, encoded_texts):
    tasks = service.store.tasks(7)
    tasks.save([task(1, "red"), task(2, "blue"), task(3, "red")])
    encoded_of(service, project, 60)

    tasks.save([task(2, "green")])
    encoded = encoded_of(service, project, 60)

    assert sorted(encoded_texts) == ["blue", "green", "red"]
    assert (encoded.task_ids, encoded.is_complete) == ([1, 2, 3], True)
    assert len(service.store.vectors(7, TfidfEncoder.name).digests()) == 2


def test_with_no_time_left_part_of_the_pool_is_ready(service, project):
    service.store.tasks(7).save([task(i, f"text {i}") for i in range(1, 601)])

    encoded = encoded_of(service, project, 0)

    assert not encoded.is_complete
    assert 0 < len(encoded.task_ids) == encoded.features().matrix.shape[0] < 600
    assert max(encoded.task_ids) > 500, "drawn from all of the import, and not its start"


def test_texts_with_no_words_still_give_a_row(service, project):
    service.store.tasks(7).save([task(1, "!!!"), task(2, "?!")])
    assert encoded_of(service, project, 60).features().matrix.shape[0] == 2
