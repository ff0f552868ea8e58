"""Finds the fields of task data that a config's tags show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from label_ranker.labelling.data_kinds import TEXT, kind_shown_by
from label_ranker.labelling.decoding import CHARACTER_SETS, Csv, type_and_options
from label_ranker.labelling.fields import Field
from label_ranker.labelling.tags import Tag, UnsupportedConfig, check_limit
from label_ranker.labelling.variables import loops_around, loops_for, variables_in

MOST_FIELDS = 5_000  # It bounds the time to read a task, far above any real config.
# What the editor shows of each item. A List also shows its `id`, which says nothing about it.
_ITEM_KEYS = {
    "list": ("title", "body", "html"),
    "choices": ("value", "html", "hint", "children"),
    "taxonomy": ("value", "hint", "children"),
    "chat": ("role", "content", "text"),
}
_HIDING_STYLE = re.compile(r"(^|;)\s*display\s*:\s*none\b", re.IGNORECASE)


def shown_fields(tag_paths: Sequence[Sequence[Tag]]) -> tuple[Field, ...]:
    """Find the fields of a whole config, given each of its tags after the tags around it."""
    hiding = {id(tag) for *_, tag in tag_paths if _HIDING_STYLE.search(tag["style"])}
    visible = [tags for tags in tag_paths if hiding.isdisjoint(map(id, tags[:-1]))]
    # A config that hides all of its data still has nothing else to compare tasks by.
    fields = _distinct_fields(visible) or _distinct_fields(tag_paths)
    if not fields:
        raise UnsupportedConfig(
            "The labelling config shows no task data. Set one under Settings > Labeling Interface."
        )
    return fields


def fields_in(tags: Sequence[Tag]) -> Iterator[Field]:
    """Yield the fields that one tag shows. `tags` is that tag, after the tags around it."""
    tag = tags[-1]
    kind = kind_shown_by(tag.kind)
    if kind is None or "$" not in tag.template:
        return
    loops = loops_around(tags)
    for path in variables_in(tag, loops):
        is_whole = f"${path}" in (tag["value"], tag["valuelist"])
        if tag.kind == "choice" and not is_whole:
            continue
        field = Field(
            path,
            kind,
            keys=_shown_keys(tag),
            loops=loops_for(path, loops),
            is_optional=path[0].isdigit() and (not is_whole or tag.kind in ("header", "markdown")),
        )
        yield _with_form(field, tag)


def _distinct_fields(tag_paths: Sequence[Sequence[Tag]]) -> tuple[Field, ...]:
    fields: dict[str, Field] = {}
    for field in (field for tags in tag_paths for field in fields_in(tags)):
        # A heading may show the address or the base64 of what another tag shows.
        earlier = fields.get(field.name)
        if earlier is None or (_is_plain_text(earlier) and not field.is_optional):
            fields[field.name] = field
            check_limit(len(fields), MOST_FIELDS, "fields")
    resolved = {field.path for field in fields.values()}
    kept = [f for f in fields.values() if not (_is_plain_text(f) and f.name in resolved)]
    return tuple(sorted(kept, key=lambda field: field.is_optional))


def _is_plain_text(field: Field) -> bool:
    return field.kind == TEXT and not field.is_url and not field.character_set


def _shown_keys(tag: Tag) -> tuple[str, ...]:
    if tag.kind == "paragraphs":
        return (tag["textkey"] or "text",)
    if tag.kind == "timeseries":
        columns = [tag["timecolumn"], *(inner["column"] for *_, inner in tag.walk())]
        return tuple(dict.fromkeys(filter(None, columns)))
    return _ITEM_KEYS.get(tag.kind, ())


def _with_form(field: Field, tag: Tag) -> Field:
    """Add what the tag says of where its value is kept, and how it is encoded."""
    if tag.kind == "table":
        _, options = type_and_options(tag["valuetype"])
        return replace(field, is_url="url" in options, csv=Csv.named_in(tag["valuetype"]))
    if field.kind.may_be_url:
        field = replace(field, is_url=tag.has("valuetype", "url"))
    if tag.kind not in ("text", "hypertext"):
        return field
    field = replace(field, character_set=CHARACTER_SETS.get(tag["encoding"], ""))
    if resolver := Csv.named_in(tag["resolver"]):
        field = replace(field, is_url=True, csv=resolver, is_cell_url=field.is_url)
        if resolver.column:
            # Several tags may each show one column of the same file.
            field = replace(field, name=f"{field.name}:{resolver.column}", path=field.name)
    return field
