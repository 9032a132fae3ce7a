"""Cutting the runs of a simulation into batches, and playing those on any workers."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

import numpy as np

from bandits.environments.own import PlainWorld
from bandits.loop import Log, play, play_runs
from bandits.players import Player
from bandits.protocols import Ints
from shatter.compiled.dispatch import specialised
from shatter.compiled.random import Stream, streams
from shatter.errors import counted, of_kind, whole_number
from shatter.runtime import Deadline, Seed, StopFlag, generator, parallel_map, report

MAX_RUNS = 10**7
# A job is cut into _SHARES batches for the workers, within these limits on a batch's time and
# memory. Starting one costs about as much as 100,000 of the fastest rounds.
_SHARES = 16
_FEWEST_ROUNDS, _MOST_ROUNDS, _MOST_CELLS = 1_000_000, 4_000_000, 250_000


@dataclass(frozen=True)
class Plan:
    """How often every player is to play, and where."""

    marks: Ints
    runs: int
    rng: Seed
    jobs: int
    cluster: str | None
    deadline: Deadline

    def __post_init__(self) -> None:
        whole_number(self.runs, "the number of runs", 1, MAX_RUNS)
        of_kind(self.cluster, str | None, "the address of a Dask scheduler")

    def play(self, players: Sequence[Player], length: int) -> Iterator[tuple[int, Log]]:
        """Each batch's player, by place, and its finished runs, of about `length` rounds each."""
        compiled, done = all(player.compiled for player in players), [0] * len(players)
        batches = self._batches(players, length)
        for place, log in parallel_map(
            Batch.play, batches, jobs=self.jobs, cluster=self.cluster, compiled=compiled
        ):
            done[place] += len(log.pulls)
            report(self._progress(players[place], done[place]))
            yield place, log

    def _batches(self, players: Sequence[Player], length: int) -> Iterator[Batch]:
        """The players take turns, so that a time limit leaves each about as many runs.

        A player's cuts depend on the problem alone, so that its sums are rounded alike on any
        number of workers. Plain Python may be slow, so even a small job in it is cut up.
        """
        rng, share = generator(self.rng), self.runs // _SHARES + 1
        cells = len(self.marks) + players[0].arms
        size = max(share, _FEWEST_ROUNDS // length)
        size = max(1, min(size, _MOST_ROUNDS // length, _MOST_CELLS // cells))
        for first in range(0, self.runs, size):
            seeds = streams(rng, 2 * min(size, self.runs - first))
            for place, player in enumerate(players):
                step = 2 * (size if player.compiled else share)
                for start in range(0, len(seeds), step):
                    if self.deadline.expired:
                        return
                    part = seeds[start : start + step]
                    progress = self._progress(player, first + start // 2)
                    yield Batch(place, player, self.marks, part, self.deadline, progress)

    def _progress(self, player: Player, done: int) -> str:
        return f"{player.label}: {done:,} of {counted(self.runs, 'run')}"


@dataclass(frozen=True)
class Batch:
    """Some runs of one player: all that a thread, process or other machine needs to play them."""

    place: int
    """The player's place in the comparison."""
    player: Player
    marks: Ints
    seeds: Stream
    deadline: Deadline
    progress: str

    def play(self) -> tuple[int, Log]:
        """The player's place, and the log of the runs that were finished in time."""
        runs = len(self.seeds) // 2
        shortfalls = np.zeros((runs, len(self.marks)))
        pulls, named = np.zeros((runs, self.player.arms), np.int64), np.full(runs, -1)
        log = Log(self.marks, self.seeds.copy(), shortfalls, pulls, named, np.zeros(2, np.int64))
        done = self.deadline.run(
            partial(_play_compiled if self.player.compiled else _play_plainly, self.player, log),
            lambda: f"{self.progress}, round {pulls.sum() % self.marks[-1]:,}",
        )
        finished = {"shortfalls": shortfalls[:done], "pulls": pulls[:done], "named": named[:done]}
        return self.place, log._replace(**finished)


def _play_compiled(player: Player, log: Log, stop: StopFlag) -> int:
    """The compiled loop comes back early when it is stopped, or its rule waits for a solver."""
    assert player.model is not None
    rule, fresh = deepcopy(player.model.rule), deepcopy(player.model.rule)
    resume = specialised(play_runs, rule, fresh, player.world, log, 0, stop)
    done = resume(rule, fresh, player.world, log, 0, stop)
    while done < len(log.pulls) and not stop[0]:
        player.model.supply([rule, fresh])
        done = resume(rule, fresh, player.world, log, done, stop)
    return done


def _play_plainly(player: Player, log: Log, stop: StopFlag) -> int:
    for run in range(len(log.pulls)):
        rule, world = player.plain_rule(log.seeds[2 * run]), player.world
        if isinstance(world, PlainWorld):
            world = world.copy(log.seeds[2 * run + 1])
        if not play.py_func(rule, world, log, run, stop):  # type: ignore[attr-defined]
            return run
    return len(log.pulls)
