"""Exp3.G: exponential weights under a feedback graph, tuned from the graph's α or δ."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandits import bounds, graphs
from bandits.bounds import Bound
from bandits.checks import round_count
from bandits.environments.base import Environment, Feedback
from bandits.feedback import numbered_graph
from bandits.graphs.optimum import DEFAULT_TIME_LIMIT
from bandits.policies.base import WeightedPolicy
from bandits.protocols import Floats, Ints, Source
from online.weights import Weights, draw, equal_weights, probabilities, probability, shift
from shatter.compiled.dispatch import compiled_methods
from shatter.compiled.random import Stream, below, uniform
from shatter.io.graphs import GraphFile, GraphLike
from shatter.runtime import Seed


@compiled_methods
class GraphWeights(NamedTuple):
    """Arm a reveals `seen[starts[a] : starts[a + 1]]`, and `observers` lists arcs the other way."""

    rate: float
    exploration: float
    explorers: Ints
    floors: Floats
    """The probability that exploration gives each arm."""
    starts: Ints
    seen: Ints
    observer_starts: Ints
    observers: Ints
    weights: Weights
    chances: Floats

    def select(self, stream: Stream) -> int:
        if uniform(stream) < self.exploration:
            arm: int = self.explorers[below(stream, len(self.explorers))]
        else:
            arm = draw(self.weights, stream)
        for arc in range(self.starts[arm], self.starts[arm + 1]):
            self.chances[self.seen[arc]] = self.chance_of_seeing(self.seen[arc])
        return arm

    def update(self, arm: int, reward: float, stream: Stream) -> None:
        if reward < 1:
            shift(self.weights, arm, -self.rate * (1 - reward) / self.chances[arm])

    def streak(self, source: Source, limit: int, nature: Stream) -> int:
        return 0

    def chance_of_seeing(self, arm: int) -> float:
        first, last = self.observer_starts[arm], self.observer_starts[arm + 1]
        if last - first == len(self.chances):
            return 1.0
        weighted, explored = 0.0, 0.0
        for arc in range(first, last):
            weighted += probability(self.weights, self.observers[arc])
            explored += self.floors[self.observers[arc]]
        return (1 - self.exploration) * weighted + explored


class _Tuning(NamedTuple):
    rate: float
    exploration: float
    explorers: Sequence[int]
    variance: float
    """What bounds the second-order term of a round: V in `bounds.exp3g`."""
    measure: dict[str, float]


class Exp3G(WeightedPolicy):
    """Play (1 − γ)·q + γ·uniform(U), and divide each loss seen by the probability of seeing it.

    On a strongly observable graph U is every arm, γ = min((αT)^(−½), ½) and η = γ/2. On a weakly
    observable one U is a smallest set that reveals every arm with no loop,
    γ = min((|U| ln K/T)^(1/3), ½) and η = γ²/|U|. A graph that is not observable has no guarantee,
    and is tuned for its observable part. After `select`, call `update` for each arm in `reveals`.
    `time_limit` bounds the search for α or U, whose upper bound then serves.

    >>> policy = Exp3G(5, horizon=1000, graph="revealing-action")
    >>> policy, policy.reveals(0), policy.reveals(1)
    (<Exp3G: 5 arms, explorers = 1, gamma = 0.1172, eta = 0.01373>, [0, 1, 2, 3, 4], [])

    Alon, Cesa-Bianchi, Dekel and Koren, Online learning with feedback graphs: beyond bandits, 2015.
    """

    feedback = Feedback.ANY
    rule: GraphWeights

    def __init__(
        self,
        arms: int,
        horizon: int,
        graph: GraphLike | str | None = None,
        *,
        rng: Seed = None,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
    ) -> None:
        super().__init__(arms, rng)
        self.graph = numbered_graph(graph, self.arms)
        verdict = graphs.observability(self.graph)
        self._kind = verdict.kind
        tune = _tune_weak if verdict.weak else _tune_strong
        rate, exploration, explorers, self._variance, measure = tune(
            self.graph, round_count(horizon), time_limit
        )
        self.tuning = {**measure, "gamma": exploration, "eta": rate}
        floors = np.zeros(self.arms)
        floors[list(explorers)] = exploration / len(explorers)
        reverse = GraphFile.from_arcs(self.graph.names, self.graph.targets, self.graph.sources)
        self.rule = GraphWeights(
            rate,
            exploration,
            np.array(explorers),
            floors,
            self.graph.starts(),
            self.graph.targets.copy(),
            reverse.starts(),
            reverse.targets.copy(),
            equal_weights(self.arms),
            np.zeros(self.arms),
        )

    def reveals(self, arm: int) -> Sequence[int]:
        rule = self.rule
        seen: list[int] = rule.seen[rule.starts.item(arm) : rule.starts.item(arm + 1)].tolist()
        return seen

    @property
    def probabilities(self) -> Floats:
        """The distribution of the next selection."""
        return (1 - self.rule.exploration) * probabilities(self.rule.weights) + self.rule.floors

    def objection(self, environment: Environment) -> str | None:
        graph = numbered_graph(environment.graph, environment.arms)
        if not np.array_equal(
            [graph.sources, graph.targets], [self.graph.sources, self.graph.targets]
        ):
            return "was made for another feedback graph"
        return super().objection(environment)

    def bounds(self, environment: Environment, horizon: int) -> list[Bound]:
        if self._kind == "none" or not environment.static:
            return []
        rule = self.rule
        value = bounds.exp3g(self.arms, horizon, rule.rate, rule.exploration, self._variance)
        return [Bound(f"{self._kind}ly observable", value)]


def _tune_strong(graph: GraphFile, horizon: int, time_limit: float | None) -> _Tuning:
    arms, loops = len(graph.names), len(graph.loops)
    # Any upper bound on α keeps the guarantee, so a search that ran out of time does no harm.
    alpha = arms
    if loops < len(graph.sources):
        alpha = graphs.independence_number(graph, time_limit=time_limit).upper
    exploration = min((alpha * horizon) ** -0.5, 0.5)
    symmetric = len(graph.undirected().sources) == len(graph.sources)
    variance = ((min(alpha, loops) if symmetric else loops) + (loops < arms)) / (1 - exploration)
    return _Tuning(exploration / 2, exploration, range(arms), variance, {"alpha": alpha})


def _tune_weak(graph: GraphFile, horizon: int, time_limit: float | None) -> _Tuning:
    loopless = np.setdiff1d(graph.targets, graph.loops).tolist()
    cover = graphs.smallest_cover(graph, loopless, time_limit=time_limit)
    explorers = list(map(graph.names.index, cover.witness))
    size = len(explorers)
    exploration = min((size * math.log(len(graph.names)) / horizon) ** (1 / 3), 0.5)
    variance = (size / exploration + len(graph.loops) / (1 - exploration)) / 2
    return _Tuning(exploration**2 / size, exploration, explorers, variance, {"explorers": size})
