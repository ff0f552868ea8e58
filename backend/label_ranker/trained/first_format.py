"""Reads tasks as the models in files of format 1 were fitted to them.

Those read every key of a list's items and of a Repeater's rows, and decoded nothing. Their weights
fit no other reading.
"""

import re
from dataclasses import replace
from typing import Any

from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.labelling.data_kinds import DIALOGUE, TEXT, kind_shown_by
from label_ranker.labelling.fields import Field, flatten, parsed
from label_ranker.labelling.tags import read_tags

_VARIABLE = re.compile(r"\$((?!\d)\w+(?:\.\w+|\[\d+\])*)")


def read_first_config(xml: str) -> LabellingConfig:
    """Read a config's XML with the fields that format 1 found in it."""
    fields: dict[str, Field] = {}
    for *_, tag in read_tags(xml).walk():
        kind = kind_shown_by(tag.kind)
        if kind is None or (tag.kind == "choice" and not _VARIABLE.fullmatch(tag["value"])):
            continue
        is_url = tag.has("valuetype", "url") and kind.may_be_url
        for name in _VARIABLE.findall(f"{tag['value']} {tag['valuelist']}"):
            earlier = fields.get(name)
            if earlier is None or (earlier.kind == TEXT and not earlier.is_url):
                fields[name] = _WholeField(name, kind, is_url, keys=(tag["textkey"] or "text",))
    config = read_config(xml)
    questions = tuple(
        replace(q, text_field=q.text_field.partition(":")[0]) for q in config.questions
    )
    return replace(config, fields=tuple(fields.values()), questions=questions)


class _WholeField(Field):
    """A field that is read as format 1 did: with every key of its objects."""

    def addresses(self, value: Any) -> list[str]:
        has_objects = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        if has_objects:  # They hold captions too.
            value = [text for text in self._texts(value) if "/" in text]
        return super().addresses(value)

    def cells(self, value: Any) -> dict[str, str]:
        if self.kind == TEXT:
            return flatten(self.name, value)
        if self.kind == DIALOGUE and isinstance(turns := parsed(value), list):
            value = [turn.get(self.keys[0]) if isinstance(turn, dict) else turn for turn in turns]
        return super().cells(value)

    def _shown_parts(self, item: dict[str, Any]) -> list[Any]:
        return [part for key, part in item.items() if key not in ("id", "style")]
