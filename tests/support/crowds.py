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


def assigned(tasks, workers, votes, random):
    """Each vote's task and worker. With `votes` = 1.25, a quarter of the tasks get a second."""
    counts = int(votes) + (np.arange(tasks) < votes % 1 * tasks)
    order = random.random((tasks, workers)).argsort(axis=1)
    return np.repeat(np.arange(tasks), counts), order[np.arange(workers) < counts[:, None]]


def as_sets(ticks):
    return [frozenset(np.flatnonzero(row).tolist()) for row in ticks]


def noisy_votes(truth, accuracies, votes, *, mistake="other", seed=0):
    """Votes on `truth`, which holds each task's class, or a row of ticks for each task.

    A worker is right as often as their accuracy says. A `mistake` is:
    - "other": the answer of some other task, so mostly a common one;
    - "any": any other class;
    - "one": one tick dropped, added or moved;
    - "each": any tick dropped or added on its own, so that long answers are seldom right.
    """
    random = np.random.default_rng(seed)
    task, worker = assigned(len(truth), len(accuracies), votes, random)
    labels, accuracy = truth[task], np.asarray(accuracies)[worker]
    if mistake == "each":
        missed = (1 - accuracy[:, None]) / 2
        flips = random.random(labels.shape) < np.where(labels, missed, missed * truth.mean())
        return task, worker, labels ^ flips
    for vote in np.flatnonzero(random.random(len(task)) > accuracy):
        right = truth[task[vote]]
        while np.array_equal(labels[vote], right):
            if mistake == "other":
                labels[vote] = random.choice(truth)
            elif mistake == "any":
                labels[vote] = random.integers(truth.max() + 1)
            else:
                labels[vote, random.choice(np.flatnonzero(~right))] = random.random() < 0.6
                if right.any():
                    labels[vote, random.choice(np.flatnonzero(right))] = random.random() < 0.4
    return task, worker, labels


def ticks_majority_accuracy(votes, truth):
    """Of the majority on each class, with a tie counted as half right."""
    leads = np.zeros(truth.shape)
    np.add.at(leads, votes[0], np.where(votes[2] == truth[votes[0]], 1, -1))
    return ((np.sign(leads) + 1) / 2).prod(axis=1).mean()


def one_sided_votes(*, tasks, workers, votes, share, guessers, haste=1, seed):
    """Two classes, and workers whose sensitivity and specificity differ.

    As on a crowd platform, a few workers give most of the votes. `guessers` is the share of
    workers who do not look, and say yes at a rate of their own. They give `haste` times as many
    votes as the others.
    """
    random = np.random.default_rng(seed)
    truth = (random.random(tasks) < share).astype(int)
    strong, weak = random.uniform(0.8, 0.99, workers), random.uniform(0.4, 0.85, workers)
    says_yes = np.where(random.random(workers) < 0.7, [1 - weak, strong], [1 - strong, weak])
    is_guesser = random.random(workers) < guessers
    says_yes[:, is_guesser] = random.random(is_guesser.sum())
    diligence = random.lognormal(0, 1.3, workers) * np.where(is_guesser, haste, 1)
    order = (random.exponential(size=(tasks, workers)) / diligence).argsort(axis=1)
    task, worker = np.repeat(np.arange(tasks), votes), order[:, :votes].ravel()
    labels = random.random(len(task)) < says_yes[truth[task], worker]
    return (task, worker, labels.astype(int)), truth
