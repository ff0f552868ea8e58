"""The project settings that make Label Studio serve our order: set, watched and restored."""

from typing import Any

from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import VERSION, ServingSettings
from label_ranker.label_studio.session import Refused

RANKED_SAMPLING = "Uncertainty sampling"
# With the version in the same PATCH; on its own, turning pre-labels off blanks the version.
RANKED_SETTINGS = ServingSettings(
    sampling=RANKED_SAMPLING, model_version=VERSION, show_collab_predictions=False
)


def ranked_settings(*, shows_prelabels: bool) -> ServingSettings:
    """Give the settings that make Label Studio serve our order."""
    return RANKED_SETTINGS.model_copy(update={"show_collab_predictions": shows_prelabels})


def changes_to_serve(now: ServingSettings, *, shows_prelabels: bool) -> dict[str, tuple[Any, Any]]:
    """Give each setting that connecting changes, with its old and new value."""
    wanted = ranked_settings(shows_prelabels=shows_prelabels)
    return {name: (getattr(now, name), new) for name, new in wanted if getattr(now, name) != new}


def shows_slots(now: ServingSettings) -> bool:
    """Tell whether pre-labels are on with our version, so that forms start from our slots."""
    return now.show_collab_predictions and now.model_version == VERSION


def version_is_ours(now: ServingSettings, backend_title: str) -> bool:
    """Tell whether the version is ours, or one that Label Studio puts in its place unasked.

    It blanks the version on some saves, and fills it with a new backend's title.
    """
    return now.model_version in ("", VERSION, backend_title)


def settings_to_restore(
    now: ServingSettings, original: ServingSettings, backend_title: str, *, we_show: bool
) -> ServingSettings:
    """Give the original settings, except where an admin has chosen others since.

    `we_show` is whether pre-labels are on because we turned them on.
    """
    admin_shows = now.show_collab_predictions and not (we_show and now.model_version == VERSION)
    is_ours = version_is_ours(now, backend_title)
    return ServingSettings(
        sampling=original.sampling if now.sampling == RANKED_SAMPLING else now.sampling,
        model_version=original.model_version if is_ours else now.model_version,
        show_collab_predictions=admin_shows or original.show_collab_predictions,
    )


def apply_settings(label_studio: LabelStudio, project_id: int, settings: ServingSettings) -> None:
    """Save settings, leaving the version blank if its predictions or backend no longer exist."""
    try:
        label_studio.change_project(project_id, **settings.model_dump())
    except Refused as error:
        if "model_version" not in error.fields:
            raise
        label_studio.change_project(project_id, **settings.model_dump() | {"model_version": ""})
