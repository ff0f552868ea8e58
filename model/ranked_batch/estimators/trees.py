"""Extra trees, which suit tables of mixed columns."""

from sklearn.ensemble import ExtraTreesClassifier

from ranked_batch.estimators.base import Predict, Training


def trees(training: Training) -> Predict:
    classifier = ExtraTreesClassifier(60, random_state=training.seed)
    return training.fit(classifier, training.points)
