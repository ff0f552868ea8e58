"""Tasks and annotations to put straight into the store."""

import time
from dataclasses import replace

from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.origins import Origin
from label_ranker.labelling.read_task import ReadTask
from label_ranker.ordering.learner_cache import ProjectLearner, encode_project

CONFIG = (
    '<View><Text name="t" value="$text"/><Table name="r" value="$row"/>'
    '<Choices name="q" toName="t"><Choice value="a"/><Choice value="b"/></Choices></View>'
)


def answer(task_id, annotator, label, *, age=0.0, origin=Origin.PERSON):
    """An annotation; with no label, a skip."""
    return ReadAnnotation(
        task_id=task_id,
        id=task_id * 100 + annotator,
        annotator=annotator,
        author=annotator,
        labels={} if label is None else {"q": label},
        is_skip=label is None,
        given_at=time.time() - age,
        origin=origin,
    )


def task(task_id, text="some text", *annotations):
    is_open = all(given.is_skip for given in annotations)
    return ReadTask(task_id, is_open, {"text": text}, None, list(annotations))


def encoded_of(service, project, seconds=60, pipeline=None):
    cache = replace(service.store.cache(project.id), prunes=True, seconds=seconds)
    return encode_project(pipeline or service.pipeline, service.store, project, cache)


def learner_of(service, project):
    """The learner that the worker would have, with the labels so far."""
    learner = ProjectLearner.of(project, encoded_of(service, project).features(), is_complete=True)
    return learner.knowing(service.store.snapshot(project))
