"""Turns images into numbers: by a pretrained model if it loads, and by colours and edges."""

from label_ranker.errors import Problem
from label_ranker.features.encoding import Encoder, Fitted, LoadedOnce
from label_ranker.features.images.centres import ImageCentre
from label_ranker.features.images.descriptor import ImageDescriptor
from label_ranker.options.table import Options

_WITHOUT_MODEL = "Images are compared by colour and layout only"
_INSTALL = "pip install 'label-ranker[images]'"


class Encoders:
    """The image encoders, around one image model."""

    saved_parts = (ImageCentre,)

    def __init__(self, pretrained: str) -> None:
        self._name, self._model = pretrained, LoadedOnce(pretrained, _load_model)

    def choose(self, options: Options) -> tuple[Encoder, str | None]:
        """Give the model, or the descriptor and a note on how to get the model."""
        if model := self._model.get():
            return model, None
        if isinstance(self._model.error, ImportError):
            return ImageDescriptor(), (
                f"{_WITHOUT_MODEL}. For a model that knows what they show, install the extra "
                f"({_INSTALL}) and start label-ranker again."
            )
        return ImageDescriptor(), (
            f"{_WITHOUT_MODEL}, as the image model {self._name} could not be loaded. Let "
            "label-ranker reach huggingface.co, or set LABEL_RANKER_IMAGE_MODEL to a folder that "
            "holds a DINOv2 model; then start it again."
        )

    def restore(self, fitted: Fitted | None) -> Encoder:
        """Give the encoder that a saved model was fitted with."""
        if not (isinstance(fitted, ImageCentre) and fitted.model_columns):
            return ImageDescriptor()
        if not self._model.get() and isinstance(self._model.error, ImportError):
            raise Problem(f"This model needs the extra: {_INSTALL}.")
        return self._model.needed("image_model")


def _load_model(name: str) -> Encoder:
    from label_ranker.features.images.model import ImageModel  # It needs the extra.

    return ImageModel(name)
