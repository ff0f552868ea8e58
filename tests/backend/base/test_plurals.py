from label_ranker.base.plurals import counted


def test_words_agree_with_their_count():
    assert [counted(count, "task") for count in (0, 1, 2000)] == [
        "0 tasks",
        "1 task",
        "2,000 tasks",
    ]
    assert counted(2, "more class") == "2 more classes"
    assert [counted(count, "row has", "rows have") for count in (1, 2)] == [
        "1 row has",
        "2 rows have",
    ]
