"""Fits a project's model, for a file, to the labels that the store has now."""

from label_ranker.insights.export.no_model import NeverAModel, NoModelYet
from label_ranker.learning.learner import Learner
from label_ranker.ordering.learner_cache import encode_project
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Project
from label_ranker.trained.parts import ModelFile


def fit_project(service: Service, project: Project) -> tuple[ModelFile, list[str]]:
    """Give the model, and notes on where it is not what the admin may expect."""
    store, config, options = service.store, project.config, project.options
    if not config.learnt:
        raise NeverAModel(has_questions=bool(config.questions))
    if not (snapshot := store.snapshot(project)).answered:
        raise NoModelYet
    encoded = encode_project(service.pipeline, store, project, store.cache(project.id))
    features = encoded.features()
    saved = Learner.from_features(features, config, options).models.saved(snapshot)
    if not (saved and features.recipe):
        raise NoModelYet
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
    notes = [encoded.note] if encoded.note else []
    notes += [
        f"{question.name!r} is left out, as its labels are too few or all alike."
        for question in config.learnt
        if question.name not in saved
    ]
    if options.estimator != "auto":
        notes.append(f"The file holds the estimator auto, not {options.estimator}.")
    return contents, notes
