"""Whose pre-labels a project showed before we took its model version over."""

from label_ranker.label_studio.payloads import VERSION, Models, ServingSettings
from label_ranker.links import our_backends


def live_backend(original: ServingSettings, models: Models) -> str | None:
    """The title of the backend that makes them on demand, which we cannot keep up."""
    titles = {each.title for each in models.backends if each not in our_backends(models)}
    is_live = original.show_collab_predictions and original.model_version in titles
    return original.model_version if is_live else None


def stored_version(original: ServingSettings, models: Models) -> str | None:
    """The model version of the stored ones, which our predictions then copy."""
    version = original.model_version
    if not original.show_collab_predictions or live_backend(original, models):
        return None
    # A new project has pre-labels on and no version, which shows the predictions that have none.
    return (
        version if (version or version in models.prediction_counts) and version != VERSION else None
    )
