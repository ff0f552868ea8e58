"""The answers that a form starts with because of `<Choice selected="true">`.

The editor applies them only to a form that starts from no prediction, so our predictions have to
carry them. Other defaults, such as a TextArea's `value`, are applied to every form.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from label_ranker.labelling.controls import option_paths
from label_ranker.labelling.tags import DEEPEST_TAG, Tag, read_tags
from label_ranker.labelling.variables import value_at, whole_variable
from label_ranker.questions.base import Region

# The editor keeps a region's id, so an annotation shows what was only a default even after our
# prediction has gone. Stored in users' projects: it must never change.
_REGION_ID = "form-default-"

OptionPath = tuple[str, ...]  # An option as results spell it, after the options around it.


class _ControlDefault(NamedTuple):
    """One control, and the options that its tag selects."""

    tag: Tag
    selected: list[tuple[Tag, ...]]
    options_field: str | None  # Where each task lists more options.


@dataclass(frozen=True)
class Defaults:
    """The controls of one labelling config that can have a default."""

    controls: tuple[_ControlDefault, ...]

    def result(self, data: dict[str, Any]) -> list[Region]:
        """Give the result that the form of a task with this data starts with."""
        return [
            {
                "id": f"{_REGION_ID}{place}",
                "from_name": control.tag["name"],
                "to_name": control.tag["toname"],
                "type": control.tag.kind,
                "value": {control.tag.kind: values},
            }
            for place, control in enumerate(self.controls)
            if (values := _values(control, data))
        ]


@lru_cache(maxsize=64)
def read_defaults(xml: str) -> Defaults:
    """Find the controls in a config's XML that may start with options selected."""
    controls = (
        _ControlDefault(
            tag,
            selected=[path for path in option_paths(tag) if path[-1]["selected"] == "true"],
            options_field=whole_variable(tag),
        )
        for *around, tag in read_tags(xml).walk()
        if tag.kind in ("choices", "taxonomy") and all(each.kind != "repeater" for each in around)
    )
    return Defaults(tuple(each for each in controls if each.selected or each.options_field))


def is_default(region: Any) -> bool:
    """Whether this region began as a form's default, and not as a model's answer."""
    return isinstance(region, dict) and str(region.get("id")).startswith(_REGION_ID)


def _values(control: _ControlDefault, data: dict[str, Any]) -> Sequence[Any]:
    listed = value_at(control.options_field, data) if control.options_field else None
    paths = [[option.stored for option in path] for path in control.selected]
    paths += map(list, _selected_in_data(listed))
    stores_paths = control.tag.kind == "taxonomy" or control.tag.has("allownested")
    return paths if stores_paths else [path[0] for path in paths if len(path) == 1]


def _selected_in_data(options: Any, above: OptionPath = ()) -> Iterator[OptionPath]:
    for option in options if isinstance(options, list) and len(above) < DEEPEST_TAG else []:
        if isinstance(option, dict):
            path = (*above, str(option.get("alias") or option.get("value")))
            if option.get("selected") is True:
                yield path
            yield from _selected_in_data(option.get("children"), path)
