"""Says in words what we make of a config."""

from collections.abc import Iterable, Iterator

from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.data_kinds import OPAQUE, VECTOR


def describe_config(config: LabellingConfig, *, has_scores: bool) -> Iterator[str]:
    """Yield sentences on what is learnt from which data, and on what is not."""
    data = _listed((field.name, field.kind.name) for field in config.read_fields)
    if config.learnt:
        yield f"Learns {_listed((q.name, q.description) for q in config.learnt)} from {data}."
    else:
        yield f"Ranks by coverage of {data}, as it can learn from none of the questions."
    if config.unlearnt:
        yield f"Does not learn from {_listed(config.unlearnt)}."
    if config.takes_scores and has_scores:
        yield "Another model's prediction scores serve as uncertainty: low means unsure."
    opaque = [field.name for field in config.fields if field.kind == OPAQUE]
    if opaque and config.read_fields[0].kind != VECTOR:
        knows = "" if config.read_fields[0].kind != OPAQUE else ", only its file names"
        yield (
            f"Cannot read the media in {', '.join(map(repr, opaque))}{knows}. Put vectors of it "
            "in the tasks, and name their field in --embedding-field."
        )


def _listed(things: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{name!r} ({kind})" for name, kind in things)
