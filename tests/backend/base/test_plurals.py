from label_ranker.base.plurals import counted, first_few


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


def test_a_long_list_names_the_first_few_and_counts_the_rest():
    assert first_few(["a", "b"], 2) == "a, b"
    assert first_few(["a"] * 1_002, 2, "; ") == "a; a; and 1,000 more"
