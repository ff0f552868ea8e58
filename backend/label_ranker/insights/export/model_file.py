"""Writes a project's model to a file, or says why it has none."""

from pathlib import Path

from label_ranker.errors import Problem
from label_ranker.features.pipeline import Pipeline
from label_ranker.labelling.config import LabellingConfig
from label_ranker.learning.learner import Learner
from label_ranker.ordering.learner_cache import encode_project
from label_ranker.questions import KINDS_IN_WORDS
from label_ranker.store import Store
from label_ranker.trained.archive import write_model_file
from label_ranker.trained.parts import ModelFile

NO_MODEL_YET = "There is no model yet: it takes two different labels, and data that can be read."


def check_can_learn(config: LabellingConfig) -> None:
    """Raise a `Problem` if there is no question to learn, or no data to learn from."""
    if not config.learnt:
        why = (
            "its tasks show only audio, video, PDFs or time series, which cannot be read. To get "
            "one, put vectors in the tasks, and connect with their field in --embedding-field"
            if config.questions
            else f"its config has no {KINDS_IN_WORDS} question"
        )
        raise Problem(f"This project has no model, and labels will never bring one: {why}.")


def save_model(
    store: Store, pipeline: Pipeline, project_id: int, path: Path
) -> tuple[list[str], list[str]]:
    """Fit a project's model to its stored labels, and write it.

    Return the questions that it answers, and notes on where it is not what the admin may expect.
    """
    project = store.projects.get(project_id)
    config, options = project.config, project.options
    check_can_learn(config)
    if not (snapshot := store.snapshot(project)).answered:
        raise Problem(NO_MODEL_YET)
    encoded = encode_project(pipeline, store, project, store.cache(project.id))
    features = encoded.features()
    saved = Learner.from_features(features, config, options).models.saved(snapshot)
    if not (saved and features.recipe):
        raise Problem(NO_MODEL_YET)
    pretrained = {name: encoder.pretrained for name, encoder in encoded.encoders.items()}
    contents = ModelFile(
        label_config=project.label_config,
        control=options.control,
        embedding_field=options.embedding_field,
        text_model=pretrained.get("texts", ""),
        image_model=pretrained.get("images", ""),
        recipe=features.recipe,
        answerers=saved,
    )
    write_model_file(contents, path)
    notes = [encoded.note] if encoded.note else []
    notes += [
        f"{question.name!r} is left out, as its labels are too few or all alike."
        for question in config.learnt
        if question.name not in saved
    ]
    if options.estimator != "auto":
        notes.append(f"The file holds the estimator auto, not {options.estimator}.")
    return list(saved), notes
