"""Fits a project's model to the labels that the store has now."""

from label_ranker.errors import NeverAModel, NoModelYet
from label_ranker.features.cache import Kept
from label_ranker.features.images.centres import ImageCentre
from label_ranker.features.pipeline import FeatureMaker, Features
from label_ranker.features.texts.joined import Joined
from label_ranker.features.texts.sentences import Sentences
from label_ranker.labelling.consensus import Training
from label_ranker.labelling.questions import Question, Spans
from label_ranker.learning.learners import ClassLearner, SpanLearner
from label_ranker.learning.snapshot import Work
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Project
from label_ranker.trained.parts import ClassAnswerer, Contents, SpanAnswerer
from ranked_batch import Pool
from ranked_batch.classifier import fit_classifier
from ranked_batch.span_weights import weights_of


def fit_project(service: Service, project: Project) -> tuple[Contents, list[str]]:
    """The model, and notes on where it is not what the admin may expect."""
    config, options, work = project.config, project.options, Work(service.store, project)
    if not config.learnt:
        raise NeverAModel(has_questions=bool(config.questions))
    if not work.answered:
        raise NoModelYet
    kept = Kept(service.store, project.id)
    features = FeatureMaker(service).encode_stored(project, kept).features()
    if features.recipe is None or not len(features.task_ids):
        raise NoModelYet
    pool = Pool(features.matrix)
    fitted = {q.name: _answerer(q, work.training(q), features, pool) for q in config.learnt}
    answerers = {name: each for name, each in fitted.items() if each}
    if not answerers:
        raise NoModelYet
    texts, images = (getattr(features.recipe, kind, None) for kind in ("texts", "images"))
    has_image_model = isinstance(images, ImageCentre) and images.model_columns
    contents = Contents(
        label_config=project.label_config,
        control=options.control,
        embedding_field=options.embedding_field,
        text_model=service.settings.text_model if isinstance(texts, Joined | Sentences) else "",
        image_model=service.settings.image_model if has_image_model else "",
        recipe=features.recipe,
        answerers=answerers,
    )
    notes = [features.note] if features.note else []
    notes += [
        f"{name!r} is left out, as its labels are too few or all alike."
        for name in fitted
        if name not in answerers
    ]
    if options.estimator != "auto":
        notes.append(f"The file holds the estimator auto, not {options.estimator}.")
    return contents, notes


def _answerer(
    question: Question, training: Training, features: Features, pool: Pool
) -> ClassAnswerer | SpanAnswerer | None:
    if isinstance(question, Spans):
        model = SpanLearner(features.task_ids, features.texts[question.text_field]).fit(training)
        return SpanAnswerer(question.text_field, weights_of(model)) if model else None
    learner = ClassLearner(features.task_ids, pool, is_multiple=question.is_multiple)
    y, weights, names = learner.arrays(training)
    classifier = fit_classifier(pool, y, weights)
    return ClassAnswerer(names, classifier) if classifier else None
