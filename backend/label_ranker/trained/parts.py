"""What a model file holds. A change to the name or fields of any part is a new format."""

from dataclasses import dataclass

from label_ranker.features.encoding import all_encoders
from label_ranker.features.recipe import ContentRecipe, Recipe, VectorRecipe
from label_ranker.features.tables.fitted_fields import CategoryField, NumberField
from label_ranker.features.tables.numbers import Notation
from label_ranker.features.tables.splitting import FieldLayout
from label_ranker.questions import QUESTION_KINDS
from label_ranker.questions.models import SavedModel

FORMAT = 2


@dataclass(frozen=True)
class ModelFile:
    """A whole model file. Pretrained models are only named, and are '' if the features use none."""

    label_config: str
    control: str
    embedding_field: str
    text_model: str
    image_model: str
    recipe: Recipe
    answerers: dict[str, SavedModel]  # By question.
    format: int = FORMAT


def all_parts() -> dict[str, type]:
    """List the classes that a file may hold, by their names there. Reading builds no other."""
    classes: list[type] = [ContentRecipe, VectorRecipe, NumberField, Notation, CategoryField]
    classes += [part for encoders in all_encoders().values() for part in encoders.saved_parts]
    parts = {"Contents": ModelFile, "Layout": FieldLayout} | {c.__name__: c for c in classes}
    return parts | {name: c for kind in QUESTION_KINDS for name, c in kind.saved_parts().items()}
