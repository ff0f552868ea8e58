"""Saves what a `Learner` has learnt as a model file, and loads it again."""

import pytest

from label_ranker.base.settings import Settings
from label_ranker.trained import load_model
from label_ranker.trained.archive import write_model_file
from label_ranker.trained.parts import ModelFile


def saved_and_loaded(learner, xml, path):
    options, models = learner.options, learner.models.saved(learner.snapshot)
    pretrained = Settings().text_model, Settings().image_model
    recipe = learner.features.recipe
    write_model_file(
        ModelFile(xml, options.control, options.embedding_field, *pretrained, recipe, models), path
    )
    return load_model(path)


def assert_same_answers(found, expected):
    assert found == [
        {
            name: (label, pytest.approx(confidence, abs=1e-3))
            for name, (label, confidence) in each.items()
        }
        for each in expected
    ]
