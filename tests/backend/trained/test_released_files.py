"""Model files that label-ranker 0.1.0 (commit 78e01e5) wrote still give the answers they gave.

That commit served six small projects in Label Studio 1.23.2, where simulated annotators labelled
made-up data: texts and rows from tests/support/examples.py, and drawn squares and rings.
`label-ranker model` wrote each file in released/, and predictions.json holds what that commit's
`load_model` answered for four tasks that were in no project. Never write them anew with later code.
"""

import json
from pathlib import Path

import pytest

from label_ranker.trained import load_model

RELEASED = Path(__file__).with_name("released")
PREDICTIONS = json.loads((RELEASED / "predictions.json").read_text())
# The pretrained models run on small integers, whose rounding can differ between processors.
PRETRAINED, EXACT = 0.02, 1e-5


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("tfidf_text", EXACT),
        ("default_text", PRETRAINED),
        ("table", EXACT),
        ("multiple_choices", EXACT),
        ("spans", EXACT),
        ("images", PRETRAINED),
    ],
)
def test_a_released_model_file_answers_as_it_did(name, tolerance):
    cases = PREDICTIONS[name]

    found = load_model(RELEASED / f"{name}.npz").predict([case["task"] for case in cases])

    assert found == [
        {
            question: (label, pytest.approx(confidence, abs=tolerance))
            for question, (label, confidence) in case["answers"].items()
        }
        for case in cases
    ]
