"""Whether a feedback graph is strongly, weakly or not observable, and what follows from that."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from shatter.io.graphs import GraphFile, GraphLike, as_graph

type Kind = Literal["strong", "weak", "none"]

UNOBSERVED, WEAK, STRONG = range(3)
KINDS: tuple[Kind, ...] = ("none", "weak", "strong")
WORDS = {"strong": "strongly observable", "weak": "weakly observable", "none": "not observable"}
_GAMES = {"strong": "easy", "weak": "hard", "none": "hopeless"}
_RATES = {"trivial": "0", "easy": "√(αT)", "hard": "δ^(1/3) T^(2/3)", "hopeless": "T"}


@dataclass(frozen=True, repr=False)
class Observability:
    """A graph's verdict, and its vertices by how well each is observed."""

    kind: Kind
    strong: tuple[Hashable, ...]
    weak: tuple[Hashable, ...]
    unobserved: tuple[Hashable, ...]

    @property
    def game(self) -> str:
        """The class of the partial-monitoring game. With one action there is nothing to learn."""
        size = len(self.strong) + len(self.weak) + len(self.unobserved)
        return "trivial" if size == 1 else _GAMES[self.kind]

    @property
    def rate(self) -> str:
        """The minimax regret over T rounds, up to logarithmic factors."""
        return _RATES[self.game]

    @property
    def blame(self) -> tuple[Hashable, ...]:
        """The vertices that decide the verdict: with a loop at each, it would be a better one."""
        return self.unobserved or self.weak

    def __repr__(self) -> str:
        return f"<{WORDS[self.kind]}: {self.game} game, regret {self.rate}>"


def observability(graph: GraphLike) -> Observability:
    """Classify a feedback graph, in time linear in its size.

    A vertex is *observable* if it has an in-neighbour, and *strongly observable* if it has a loop
    or an arc from every other vertex. A graph is strongly observable if every vertex is, and
    weakly observable if every vertex is observable but not every one strongly.

    >>> import networkx as nx
    >>> verdict = observability(nx.DiGraph([(0, 0), (0, 1), (0, 2), (1, 2)]))
    >>> verdict, verdict.blame
    (<weakly observable: hard game, regret δ^(1/3) T^(2/3)>, (1,))

    Alon, Cesa-Bianchi, Dekel and Koren, Online learning with feedback graphs: beyond bandits, 2015.
    """
    graph = as_graph(graph)
    status = statuses(graph)
    groups = (graph.named(np.flatnonzero(status == s)) for s in (STRONG, WEAK, UNOBSERVED))
    return Observability(KINDS[status.min()], *groups)


def statuses(graph: GraphFile) -> NDArray[np.int64]:
    """UNOBSERVED, WEAK or STRONG for each vertex."""
    size = len(graph.names)
    observers = np.bincount(graph.targets, minlength=size)
    status = np.where(observers == size - 1, STRONG, WEAK)
    status[graph.loops] = STRONG
    status[observers == 0] = UNOBSERVED
    return status
