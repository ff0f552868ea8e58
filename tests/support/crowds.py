"""Simulated crowds."""

import numpy as np


def simulated_votes(skills, *, tasks=400, votes=3, shares=(0.25,) * 4, seed=0):
    """Each worker knows the class with their skill's chance, and otherwise picks any.

    Returns the three columns that `consensus` takes, and each task's class.
    """
    random = np.random.default_rng(seed)
    truth = random.choice(len(shares), tasks, p=shares)
    task = np.repeat(np.arange(tasks), votes)
    worker = random.random((tasks, len(skills))).argsort(axis=1)[:, :votes].ravel()
    knows = random.random(len(task)) < np.asarray(skills)[worker]
    label = np.where(knows, truth[task], random.integers(len(shares), size=len(task)))
    return (task, worker, label), truth


def features_of(truth, apart=3.0, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(len(truth), 12)) + apart * np.eye(12)[truth]


def accuracy(found, truth):
    return np.mean([label == truth[task] for task, label in found.labels.items()])


def majority_accuracy(votes, truth):
    """With a tie counted as the share of it that is right."""
    tallies = np.zeros((len(truth), truth.max() + 1))
    np.add.at(tallies, (votes[0], votes[2]), 1)
    is_top = tallies == tallies.max(axis=1, keepdims=True)
    return (is_top[np.arange(len(truth)), truth] / is_top.sum(axis=1)).mean()
