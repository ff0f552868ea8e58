"""A project's model as a file, and predictions from it. docs/guides/python.md describes both."""

from label_ranker.trained.model import TrainedModel, load_model

__all__ = ["TrainedModel", "load_model"]
