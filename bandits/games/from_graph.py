"""A feedback graph as a partial-monitoring game.

The actions are the K vertices and the outcomes are the loss vectors y in {0, 1}^K. Playing a
costs y_a, and shows y_b for each arc a → b. Every two actions are neighbours, and their
neighbourhood holds no third.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bandits.games.game import Game, Observability
from shatter.errors import InputError, of_kind, quoted

if TYPE_CHECKING:
    import networkx as nx

MAX_VERTICES = 10


def check_exportable(vertices: int) -> None:
    """Refuse a graph whose matrices are too large to write out."""
    if not 1 <= vertices <= MAX_VERTICES:
        raise InputError(
            f"a graph's game has 2^K outcomes, so it is written out for 1 to {MAX_VERTICES} "
            f"vertices, not {vertices:,}"
        )


def graph_game(graph: "nx.Graph[Any]") -> Game:  # noqa: UP037
    """The loss and feedback matrices of a feedback graph; an undirected edge is two arcs.

    An outcome is named by its losses, in the order of the vertices. A signal is the outcome
    with a ? for each loss that stays hidden.

    >>> import networkx as nx
    >>> game = graph_game(nx.DiGraph([("a", "a"), ("a", "b"), ("b", "b")]))
    >>> game.outcomes, game.feedback[1]
    (('00', '10', '01', '11'), ('?0', '?0', '?1', '?1'))

    Reference: Alon, Cesa-Bianchi, Dekel and Koren, "Online learning with feedback graphs:
    beyond bandits", 2015.
    """
    graph = _as_networkx(graph)
    check_exportable(len(graph))
    return observation_game(list(graph), graph.has_edge)


def observation_game(actions: Sequence[Hashable], shows: Callable[[Any, Any], bool]) -> Game:
    """The game in which playing a shows the loss of b just when `shows(a, b)`."""
    size = len(actions)
    outcomes = [f"{bits:0{size}b}"[::-1] for bits in range(2**size)]
    loss = [[int(outcome[a]) for outcome in outcomes] for a in range(size)]
    shown = [[shows(a, b) for b in actions] for a in actions]
    feedback = [[_signal(outcome, row) for outcome in outcomes] for row in shown]
    return Game(loss, feedback, actions, outcomes)


def _signal(outcome: str, shown: list[bool]) -> str:
    return "".join(bit if seen else "?" for bit, seen in zip(outcome, shown))


@dataclass(frozen=True)
class GraphEstimator:
    """Where to read the losses of two actions, and so their difference."""

    pair: tuple[Hashable, Hashable]
    observability: Observability
    observers: tuple[Hashable | None, Hashable | None]
    """For each of the pair, an action that shows its loss, or None if there is no such action."""

    @property
    def unobserved(self) -> tuple[Hashable, ...]:
        return tuple(v for v, observer in zip(self.pair, self.observers) if observer is None)

    def __str__(self) -> str:
        (a, b), (u, v) = self.pair, self.observers
        if self.observability == "none":
            hidden = " or ".join(map(str, self.unobserved))
            return f"{a} and {b} have no estimator: no action shows the loss of {hidden}"
        return (
            f"{a} and {b} are {self.observability}ly observable: loss({a}) − loss({b}) = "
            f"(loss of {a} seen by playing {u}) − (loss of {b} seen by playing {v})"
        )


def graph_estimator(graph: "nx.Graph[Any]", a: Hashable, b: Hashable) -> GraphEstimator:  # noqa: UP037
    """The estimator of y_a − y_b, for a graph of any size: local if there is a local one.

    A sum of functions of the signals depends on y_a only if some signal in it holds y_a. So the
    pair is locally observable exactly when a and b each have an in-neighbour among the two, and
    globally observable exactly when each has one at all.

    >>> import networkx as nx
    >>> revealing = nx.DiGraph([(0, 0), (0, 1), (0, 2)])
    >>> graph_estimator(revealing, 1, 2)
    GraphEstimator(pair=(1, 2), observability='global', observers=(0, 0))
    """
    graph = _as_networkx(graph)
    for vertex in (a, b):
        if vertex not in graph:
            raise InputError(f"the graph has no vertex {quoted(vertex)}")
    if a == b:
        raise InputError(f"a pair is two different vertices, not {quoted(a)} twice")
    observers = _observer(graph, a, b), _observer(graph, b, a)
    if None in observers:
        return GraphEstimator((a, b), "none", observers)
    return GraphEstimator((a, b), "local" if set(observers) <= {a, b} else "global", observers)


def _as_networkx(graph: nx.Graph[Any]) -> nx.Graph[Any]:
    import networkx as nx

    return of_kind(graph, nx.Graph, "a networkx graph")


def _observer(graph: Any, vertex: Hashable, partner: Hashable) -> Hashable | None:
    sources = graph.pred[vertex] if graph.is_directed() else graph.adj[vertex]
    return next((v for v in (vertex, partner) if v in sources), next(iter(sources), None))
