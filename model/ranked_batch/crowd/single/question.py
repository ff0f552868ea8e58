"""A question whose answer is one class."""

from collections.abc import Callable

import numpy as np
from scipy.special import logsumexp

from ranked_batch.arrays import Floats, Rows, as_shares, tally
from ranked_batch.crowd.correlation import vote_discounts
from ranked_batch.crowd.opinions import most_against
from ranked_batch.crowd.question import LEAST_PROBABILITY, Grades, Verdicts, VotedQuestion
from ranked_batch.crowd.single.inference import ClassInference, infer, probabilities, with_truth
from ranked_batch.crowd.votes import UNKNOWN, Votes


class SingleChoice(VotedQuestion):
    """A `VotedQuestion` on which each vote names one class."""

    def __init__(self, votes: Votes, inference: ClassInference | None = None) -> None:
        self._votes = votes
        self._found = inference or infer(votes, votes.is_checked)

    def table(self) -> Floats:
        """Each class's chance of being each task's true one."""
        return self._found.chances

    def as_scores(self, table: Floats, shares: Floats) -> Floats:
        """Turn probabilities into log ratios to the shares. Classes not given split the rest."""
        is_left_out = np.isnan(table)
        left = (1 - np.nansum(table, axis=1, keepdims=True)).clip(min=0)
        table = np.where(is_left_out, left * as_shares(is_left_out * shares + 1e-12), table)
        return np.asarray(np.log(table / shares + LEAST_PROBABILITY))

    def as_probabilities(self, scores: Floats, shares: Floats) -> Floats:
        """Turn scores back into probabilities that add up to 1."""
        return probabilities(scores + np.log(shares))

    def fit(self, tasks: Rows, scores: Floats, care: float) -> Callable[[float], float]:
        """The log likelihood of these tasks' votes, as a function of the scores' scale."""
        evidence, some = self._evidence(care)[tasks], scores[tasks]

        def log_likelihood(scale: float) -> float:
            prior = np.log(self._found.class_shares) + scale * some
            return float((logsumexp(prior + evidence, 1) - logsumexp(prior, 1)).sum())

        return log_likelihood

    def with_model(self, scores: Floats) -> SingleChoice:
        """Infer again, with the model's scores as further evidence."""
        votes, without = self._votes, self._found
        shares, scores = without.class_shares, self._modest(scores)  # Calibrated to these shares.
        if votes.is_partly_checked:
            found = infer(votes, np.ones_like(votes.is_checked), scores, shares)
            if (found.people.skills - without.people.skills)[votes.workers].sum() > 0:
                return SingleChoice(votes, found)
        return SingleChoice(votes, infer(votes, votes.is_checked, scores, shares))

    def verdicts(self) -> Verdicts:
        """Each task's likeliest class among those voted for, and the likeliest other."""
        votes, log_odds = self._votes, self._found.log_odds

        def chance_of_truth(tasks: Rows, discounts: Floats) -> Floats:
            chances = probabilities(log_odds[tasks] / discounts[:, np.newaxis])
            return chances[np.arange(len(tasks)), votes.truth[tasks]]

        discounts = vote_discounts(votes, chance_of_truth)
        chances = with_truth(votes, probabilities(log_odds / discounts[:, np.newaxis]))
        has_vote = np.zeros(chances.shape, bool)
        has_vote[votes.tasks, votes.answers] = True
        likeliest_voted = np.where(has_vote, log_odds, -np.inf).argmax(axis=1)
        labels = np.where(votes.truth == UNKNOWN, likeliest_voted, votes.truth)
        each = np.arange(len(labels))
        confidences = chances[each, labels]
        chances[each, labels] = -1
        rivals = chances.argmax(axis=1)
        names = np.fromiter(votes.class_names, object, len(votes.class_names))
        return Verdicts(
            labels=names[labels].tolist(),
            confidences=confidences,
            rivals=names[rivals].tolist(),
            rival_chances=chances[each, rivals].clip(min=0),
            doubts=1 - self._found.chances[each, labels],
        )

    def doubts(self, scores: Floats, care: float) -> Floats:
        """For each task whose votes agree, the chance that they are wrong."""
        prior = np.log(self._found.class_shares) + self._modest(scores)
        chances = probabilities(prior + self._evidence(care))
        return 1 - chances[np.arange(len(chances)), self._votes.some_answer]

    def grades(self) -> Grades:
        """The chance that each vote is right, and that it would be by luck."""
        votes, found = self._votes, self._found
        right = found.chances[votes.tasks, votes.answers]
        return Grades(found.is_counted, right, found.class_shares[votes.answers])

    def _evidence(self, care: float) -> Floats:
        """A table of the log likelihood of each task's votes."""
        votes, people = self._votes, self._found.people
        likelihoods = (1 - abs(care)) * people.likelihoods()
        if care > 0:
            likelihoods[np.arange(len(likelihoods)), people.answer_classes] += care
        else:
            # A careless vote follows its worker's habit or hits any class, as both are common.
            likelihoods -= care * (people.habits[:, np.newaxis] + 1 / len(votes.class_names)) / 2
        by_task = tally(votes.tasks, people.answers, (len(votes.truth), len(likelihoods)))
        return np.asarray(by_task @ np.log(likelihoods))

    def _modest(self, scores: Floats) -> Floats:
        best = scores.max(axis=1, keepdims=True)
        return np.asarray(np.maximum(scores, best - most_against(self.table().sum(axis=0))))
