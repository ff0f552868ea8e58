"""What a user can say about how to read a file."""

from dataclasses import dataclass

from label_ranker.labelling.origins import ImportsAre


@dataclass(frozen=True)
class ReadOptions:
    """The flags of docs/reference/file-formats.md. An empty one leaves a choice to the reader."""

    label_column: str | None = None
    no_labels: bool = False
    unlabelled: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    imports: ImportsAre = "votes"
    reviewers: tuple[str, ...] = ()
