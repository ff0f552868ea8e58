"""The `Taxonomy` tag."""

from typing import Any, Self

from label_ranker.questions.base import PATH_MARK, Control, Question


class Taxonomy(Question):
    """A choice of paths through a tree. Each whole path is a class."""

    kind, title = "taxonomy", "Taxonomy"

    @classmethod
    def from_control(cls, control: Control) -> Self:
        """Read the question from its tag."""
        is_multiple = control.attributes.get("maxusages") != "1"
        return cls(is_multiple=is_multiple, **control.common(as_paths=True))

    def _stored(self, name: str) -> Any:
        return self.options.get(name, name.split(PATH_MARK))
