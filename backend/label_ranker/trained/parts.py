"""What a model file holds. A change to any of these classes' fields is a new format."""

from dataclasses import dataclass

import numpy as np

from label_ranker.features.images.centres import ImageCentre
from label_ranker.features.pipeline import Features
from label_ranker.features.recipe import ContentRecipe, Recipe, VectorRecipe
from label_ranker.features.tables.columns import Layout
from label_ranker.features.tables.fields import CategoryField, NumberField
from label_ranker.features.tables.numbers import Notation
from label_ranker.features.texts.joined import Joined
from label_ranker.features.texts.sentences import Sentences
from label_ranker.features.texts.tfidf import WordWeights
from label_ranker.features.texts.topics import Topics
from label_ranker.labelling.questions import Label
from ranked_batch.answers import ToLabels
from ranked_batch.classifier import Classifier
from ranked_batch.estimators.forest import Forest
from ranked_batch.estimators.logistic import Linear
from ranked_batch.span_weights import SpanWeights

FORMAT = 2


@dataclass(frozen=True)
class ClassAnswerer:
    names: list[str]
    classifier: Classifier

    def answers(self, features: Features) -> list[tuple[Label, float]]:
        labels, confidences = self.classifier.predict(features.matrix)
        names = np.array(self.names, object)
        named = names[labels] if labels.ndim == 1 else [names[row > 0].tolist() for row in labels]
        return list(zip(named, confidences.tolist(), strict=True))


@dataclass(frozen=True)
class SpanAnswerer:
    text_field: str
    weights: SpanWeights

    def answers(self, features: Features) -> list[tuple[Label, float]]:
        return [self.weights.predict(text) for text in features.texts[self.text_field]]


@dataclass(frozen=True)
class Contents:
    """The two pretrained models are only named, and are '' if the features use none."""

    label_config: str
    control: str
    embedding_field: str
    text_model: str
    image_model: str
    recipe: Recipe
    answerers: dict[str, ClassAnswerer | SpanAnswerer]  # By question.
    format: int = FORMAT


# Reading a file builds these and nothing else.
PARTS: tuple[type, ...] = (
    *(Contents, ClassAnswerer, SpanAnswerer),
    *(ContentRecipe, VectorRecipe, Layout, NumberField, Notation, CategoryField),
    *(Joined, Sentences, Topics, WordWeights, ImageCentre),
    *(Classifier, Linear, Forest, ToLabels, SpanWeights),
)
