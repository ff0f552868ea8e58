"""Tells the admin of annotations that are not what Label Studio makes them look like."""

from collections.abc import Iterator

from label_ranker.base.plurals import counted
from label_ranker.insights.crowd import Crowd
from label_ranker.labelling.origins import Origin
from label_ranker.store.tables import Project
from label_ranker.store.tasks import Provenance


def origin_notes(project: Project, counts: Provenance, crowds: list[Crowd]) -> Iterator[str]:
    if empty := counts.annotations.get(Origin.EMPTY_COPY):
        yield (
            f'"Create Annotations From Predictions" made {counted(empty, "empty annotation")} '
            "from predictions that hold no answer, as ours do. They count for nothing here, but "
            f"Label Studio takes them for answers, and they have closed "
            f"{counted(counts.closed_by_empty_copies, 'task')} with no label. "
            f"`label-ranker reopen {project.id}` deletes just these annotations, which reopens "
            "the tasks."
        )
    if counts.labelled_by_machine:
        yield (
            f"A machine's label is the only one on {counted(counts.labelled_by_machine, 'task')}. "
            "Such labels are no votes, and the model neither learns from them nor is tested on "
            'them. The export gives them the source "machine".'
        )
    imports = counts.annotations.get(Origin.IMPORT)
    if imports and project.options.imports == "votes":
        yield (
            f"Imported annotations count as votes ({imports:,} so far). If they are experts' "
            "labels or a model's, set the option imports to truth or machine."
        )
    if split := max(crowd.split_truths for crowd in crowds):
        yield (
            f"The ground truths disagree on {counted(split, 'task')}. There they count as votes, "
            "and the task is listed as disputed."
        )
