"""`auto`: pick the row that is close to the most uncertain rows that nothing covers yet.

The idea follows Bae et al., MaxHerding and Uncertainty Herding (arXiv 2407.12212, 2412.20644).
Picks come from a random working set, which grows with the rows taken. Eight rows to choose each
label from are about as good as any more, so a ranking's cost follows its depth and not the pool.
"""

from itertools import islice

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.memory import Memory
from ranked_batch.strategies.base import Strategy
from ranked_batch.strategies.coverage.doubt import fit_doubt
from ranked_batch.strategies.coverage.gain import WeightedCoverage
from ranked_batch.strategies.coverage.graph import Graph
from ranked_batch.strategies.greedy import Picks, greedy_picks
from ranked_batch.strategies.request import Request

# These trade time against choice. benchmarks/savings checks them on its bigger pools.
FIRST_WORKING_SET = 6_000  # The rows that the first picks come from.
GROWTH = 3  # Each later working set is this many times larger.
ROWS_PER_TAKEN = 8  # A set is outgrown when it has fewer rows than this for each one taken.


def picks(request: Request) -> Picks:
    """Yield rows by how much uncovered uncertainty lies near them, one working set at a time."""
    memory, length = request.memory, len(request.memory)
    doubt_of = fit_doubt(request)
    is_open = np.isin(np.arange(length), request.candidates, kind="table")
    taken, ceiling = request.chosen.tolist(), np.inf
    for size in _working_sets(length):
        used = length - int(is_open.sum())
        room = length - used if size == length else size // ROWS_PER_TAKEN - used
        if room <= 0:
            continue
        graph = _graph(memory, size, request.seed)
        inside = np.isin(graph.members, taken)
        # The graph cannot tell what a row outside it covers.
        outsiders = np.setdiff1d(request.chosen, graph.members[inside])
        distances = np.minimum(
            _distances(memory, graph, request.labelled, role="labelled"),
            _distances(memory, graph, outsiders, role=("outside", size)),
        )
        objective = WeightedCoverage(graph, doubt_of(graph.members), distances)
        for place in np.flatnonzero(inside).tolist():
            objective.take(place)
        # The members are in shuffled order, so true ties do not follow import order.
        places = np.flatnonzero(is_open[graph.members])
        for place, score in islice(greedy_picks(objective, places), room):
            if score == 0 and size < length:
                break  # Only copies are left here, and a larger set may hold something new.
            row = int(graph.members[place])
            ceiling = min(ceiling, score)  # Gains in a larger set are on another scale.
            yield row, ceiling
            taken.append(row)
            is_open[row] = False


def prepare(memory: Memory, seed: int) -> Graph:
    """Build the neighbour graph of the first working set."""
    return _graph(memory, _working_sets(len(memory))[0], seed)


def _distances(memory: Memory, graph: Graph, others: Rows, role: object) -> Floats:
    with memory.nearest(graph.space, others, role) as nearest:
        nearest.catch_up(graph.members)
    return nearest.distances[graph.members]


def _working_sets(length: int) -> list[int]:
    sizes = [FIRST_WORKING_SET]
    while 1.5 * sizes[-1] < length:
        sizes.append(GROWTH * sizes[-1])
    return [*sizes[:-1], length]


def _graph(memory: Memory, size: int, seed: int) -> Graph:
    return memory.once(
        (Graph, size, seed),
        lambda: Graph(memory.damped_space(), memory.shuffled(seed)[:size], seed),
    )


STRATEGY = Strategy(picks=picks, uses=("estimator", "score"), prepare=prepare, score="margin")
