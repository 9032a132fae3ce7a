"""The options that describe a bandit problem and its trial, and what they stand for."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import bandits
from bandits.catalogue import GAME_LEARNERS, LINEAR_POLICIES, POLICIES
from bandits.cli.numbers import parse_numbers
from shatter.cli.options import AS_FOUND, Cluster, InputFile, Jobs, Seed, Table, several
from shatter.errors import InputError, quoted

if TYPE_CHECKING:
    from bandits.environments.arms import Arms
    from bandits.environments.base import Environment
    from bandits.games.files import GameFile
    from bandits.games.game import Game

Policies = Annotated[
    list[str],
    several(
        f"For arms: {', '.join(POLICIES)}. For linear arms also: {', '.join(LINEAR_POLICIES)}."
        f" For games: {', '.join(GAME_LEARNERS)}. Settings go in brackets, as in 'etc(n=50)'."
    ),
]
NumberList = Annotated[str, Parameter(allow_leading_hyphen=True, show_default=False)]
Means = Annotated[NumberList, Parameter(help="The arms' means, such as 0.5,0.6.")]

# The options that go with each way of giving a problem.
_GRAPH = ("graph", "self_loops", "undirected")
_GOES_WITH = {
    "means": ("distribution", "sigma", "losses", *_GRAPH),
    "table": ("losses", *_GRAPH),
    "phases": ("distribution", "sigma", "losses", *_GRAPH),
    "arms": ("theta", "sigma", *_GRAPH),
    "game": ("feedback", "k", "cost", "outcomes"),
}


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Trial:
    """How often to play, and where."""

    runs: Annotated[int, Parameter(help="Independent runs to average over.")] = 100
    seed: Seed = 0
    jobs: Jobs = 1
    cluster: Cluster = None

    @property
    def arguments(self) -> dict[str, Any]:
        """The same, as `simulate` and `sweep` take it."""
        return {"runs": self.runs, "rng": self.seed, "jobs": self.jobs, "cluster": self.cluster}


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class RandomArms:
    """Arms with fixed means.

    Parameters
    ----------
    distribution
        The law of each arm: bernoulli unless --sigma is given. beta is continuous in [0, 1].
    sigma
        The standard deviation of Gaussian arms, or one for each; 1 if not given.
    losses
        Read the means or the table as losses.
    """

    means: Means = ""
    distribution: Literal["bernoulli", "gaussian", "beta"] | None = None
    sigma: NumberList = ""
    losses: bool = False

    def with_means(self, means: list[Fraction]) -> Arms:
        if (sigmas := self.sigmas) is not None:
            return bandits.Gaussian(means, sigmas, losses=self.losses)
        law = bandits.Beta if self.distribution == "beta" else bandits.Bernoulli
        return law(means, losses=self.losses)

    def at_gap(self, gap: float) -> Arms:
        """The best mean stays, and the others move in step until the nearest is `gap` from it."""
        sign, width = -1 if self.losses else 1, Fraction(repr(gap))
        if gap < 0:
            raise InputError(f"a gap is at least 0, not {gap:g}")
        if not self.means:
            best = Fraction(0) if self.sigmas else (1 + sign * width) / 2
            return self.with_means([best, best - sign * width])
        means = parse_numbers(self.means, "--means")
        best = min(means) if self.losses else max(means)
        nearest = min((abs(mean - best) for mean in means if mean != best), default=None)
        if nearest is None:
            raise InputError("--gaps scales the gaps of --means, so those must not all be equal")
        try:
            return self.with_means([best + (mean - best) * width / nearest for mean in means])
        except InputError as error:
            raise InputError(f"at gap {gap:g}, {error}") from None

    @property
    def sigmas(self) -> list[Fraction] | None:
        """None unless the arms are Gaussian."""
        if self.sigma and self.distribution not in (None, "gaussian"):
            raise InputError(f"--sigma is for Gaussian arms, not {self.distribution} ones")
        if not self.sigma and self.distribution != "gaussian":
            return None
        sigmas = parse_numbers(self.sigma or "1", "--sigma")
        if len(sigmas) == 2 and sigmas[0] == 0:
            raise InputError(f"--sigma {quoted(self.sigma)} may have a decimal comma: use a point")
        return sigmas


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Problem(RandomArms):
    """A bandit problem or a game.

    Parameters
    ----------
    table
        A file with a row of rewards for each round and a column for each arm, instead of --means.
    phases
        A file with a row of means for each equal phase, instead of --means.
    arms
        A file with a row of coordinates for each arm of a linear bandit, instead of --means.
    theta
        The parameter of a linear bandit: arm x has mean x·θ.
    outcomes
        A game's outcomes: their probabilities, such as 0.3,0.7, or a file with one for each round.
    feedback
        A game's table of feedback, where --game is its table of losses.
    k
        The number of prices, labels or arms of a named game.
    cost
        The cost of asking, or of a lost sale, in a named game.
    self_loops
        Add a loop at every vertex of the feedback graph.
    undirected
        Let every arc of the feedback graph run both ways.
    """

    table: InputFile | None = None
    phases: InputFile | None = None
    arms: InputFile | None = None
    theta: NumberList = ""
    outcomes: NumberList = ""
    feedback: InputFile | None = None
    k: int | None = None
    cost: str | None = None
    self_loops: bool = False
    undirected: bool = False
    layout: Table = AS_FOUND

    def environment(self, graph: str | None, game: str | None) -> Environment:
        self.check(graph, game)
        if not game:
            return self.under(self._arms(), graph)
        loaded = self.game(game)
        outcomes = self.on_outcomes(loaded.game)
        outcomes.reading = "; and ".join(filter(None, [loaded.description, outcomes.reading]))
        return outcomes

    def check(self, graph: str | None, game: str | None, usual: str = "") -> None:
        """Refuse all but one way of giving the problem, and the options that do not go with it."""
        options = {**vars(self), "graph": graph, "game": game}
        given = [
            name for name, x in options.items() if x is not None and x is not False and x != ""
        ]
        ways = [way for way in _GOES_WITH if way in given] or usual.split()
        if len(ways) != 1:
            raise InputError(
                "give either --means 0.5,0.6, or one of --table, --phases, --arms, --game"
            )
        for name in given:
            if name not in (ways[0], "layout", *_GOES_WITH[ways[0]]):
                raise InputError(f"--{name.replace('_', '-')} does not go with --{ways[0]}")
        if graph is None and (self.self_loops or self.undirected):
            raise InputError("--self-loops and --undirected change a graph, so they need --graph")
        if not (self._has_table or graph or game):
            self.layout.refuse("is for a file")

    def game(self, source: str) -> GameFile:
        from bandits.cli.game import load_game

        layout = AS_FOUND if self._has_table else self.layout
        return load_game(source, self.feedback, self.k, self.cost, layout)

    def on_outcomes(self, game: Game) -> Environment:
        if not self.outcomes:
            raise InputError("give --outcomes: a probability for each outcome, or a file of them")
        if self._has_table:
            return bandits.read_outcomes(self.outcomes, game, **vars(self.layout))
        return bandits.RandomOutcomes(game, parse_numbers(self.outcomes, "--outcomes"))

    def under(self, arms: Arms, graph: str | None) -> Arms:
        if graph is None:
            return arms
        layout = AS_FOUND if self._has_table else self.layout
        changes = {"undirected": self.undirected, "self_loops": self.self_loops}
        return arms.under(
            bandits.graphs.load_graph(graph, size=arms.arms, **changes, **vars(layout))
        )

    @property
    def _has_table(self) -> bool:
        """Whether there is a table for the layout to describe, before any game or graph."""
        text = self.outcomes
        is_file = text == "-" or any(c.isalpha() and c not in "eE" for c in text)
        is_file = is_file or (0 < len(text) < 250 and Path(text).is_file())
        return bool(self.table or self.phases or self.arms or is_file)

    def _arms(self) -> Arms:
        from bandits.checks import noise_scale

        layout = vars(self.layout)
        if self.table:
            return bandits.read_rewards(self.table, losses=self.losses, **layout)
        if self.phases:
            if self.distribution == "beta":
                raise InputError("--phases has Bernoulli or Gaussian arms")
            return bandits.read_phases(self.phases, self.sigmas, losses=self.losses, **layout)
        if not self.arms:
            return self.with_means(parse_numbers(self.means, "--means"))
        if not self.theta:
            raise InputError("--arms needs --theta: a number for each coordinate")
        sigma, *others = self.sigmas or [Fraction(1)]
        if others:
            raise InputError("linear arms share one --sigma")
        return bandits.read_arms(
            self.arms, parse_numbers(self.theta, "--theta"), noise_scale(sigma), **layout
        )
