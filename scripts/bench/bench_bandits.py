"""The simulator beside plain C loops, a step from Python beside river, and the commands."""

import importlib.util
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import Row, Setting, best_time, command_row, process, skipped

import bandits
from bandits import POLICIES, Bernoulli, simulate
from bandits.catalogue import build, policy_maker

# The rounds that each C loop plays in a timing: about a quarter of a second's worth with 10 arms.
C_ROUNDS = {"ucb1": 8_000_000, "kl-ucb": 100_000, "thompson": 500_000, "exp3": 8_000_000}
NOTES = {"exp3": "a round; the C loop is the variant that mixes in uniform exploration"}
ROUNDS = 10_000_000
STEPS = 20_000


def rows(setting: Setting) -> Iterator[Row]:
    program = setting.baseline("bandit_loops")
    if program is None:
        yield skipped("the comparisons with C", "--baselines")
    for arms, horizon in ((10, 10**5), (100, 10**5), (10, 10**3)):
        yield from (simulator_row(name, arms, horizon, program) for name in POLICIES)
    yield from other_environment_rows()
    yield cores_row()
    yield from step_rows()
    yield from exact_rows()
    yield from command_rows(setting)


def spread(arms: int) -> np.ndarray:
    """The means that the C loops use."""
    return np.linspace(0.1, 0.9, arms)


def round_time(policy, environment, horizon: int, rounds: int = ROUNDS) -> float:
    """Seconds a round, for the whole of `simulate`."""
    runs = max(1, rounds // horizon)
    simulate(policy, environment, 10, 1)
    return best_time(lambda: simulate(policy, environment, horizon, runs, rng=0)) / (runs * horizon)


def simulator_row(name: str, arms: int, horizon: int, program: Path | None) -> Row:
    case = f"{name}, K = {arms}, T = {horizon:,}"
    rounds = ROUNDS if name in ("ucb1", "exp3") else ROUNDS * 3 // arms
    seconds = round_time(name, Bernoulli(spread(arms)), horizon, rounds)
    if program is None or name not in C_ROUNDS:
        return Row(case, seconds, note="a round")
    runs = max(1, C_ROUNDS[name] * 10 // arms // horizon)
    repeats = 1 if name == "kl-ucb" else 3
    rates = [
        process([program, name, arms, horizon, runs]).output.split()[1] for _ in range(repeats)
    ]
    return Row(case, seconds, "C loop", 1 / max(map(float, rates)), NOTES.get(name, "a round"))


class RoundRobin:
    """The least that a policy in Python can do, so that the row times the simulator."""

    def __init__(self, arms):
        self.arms, self.turn = arms, 0

    def select(self):
        self.turn += 1
        return self.turn % self.arms

    def update(self, arm, reward):
        pass


def other_environment_rows() -> Iterator[Row]:
    means, rng = spread(10), np.random.default_rng(0)
    cases = {
        "ucb1, Gaussian arms": ("ucb1", bandits.Gaussian(means)),
        "ucb1, Beta arms": ("ucb1", bandits.Beta(means)),
        "exp3, a table": ("exp3", bandits.RewardTable(rng.random((10**5, 10)) * means)),
        "exp3-g, revealing action": ("exp3-g", Bernoulli(means).under("revealing-action")),
        "exp3-g, loopless clique": ("exp3-g", Bernoulli(means).under("loopless-clique")),
        "a policy in plain Python": (RoundRobin, Bernoulli(means)),
    }
    for case, (policy, environment) in cases.items():
        seconds = round_time(policy, environment, 10**5, 10**5 if policy is RoundRobin else 10**6)
        yield Row(f"{case}, K = 10, T = 100,000", seconds, note="a round")


def cores_row() -> Row:
    case = "thompson, 200 runs of 100,000 rounds, two cores"
    if (os.process_cpu_count() or 1) < 2:
        return skipped(case, "two cores")
    play = partial(simulate, "thompson", Bernoulli(spread(10)), 10**5, 200, rng=0)
    one, two = (best_time(partial(play, jobs=jobs), wall=True) for jobs in (1, 2))
    return Row(case, two, "one core", one, "wall time")


def step_time(make, select) -> float:
    """Seconds to select among 10 arms and update, from Python."""
    table = (np.random.default_rng(0).random((STEPS, 10)) < spread(10)).astype(float).tolist()

    def play():
        policy = make()
        choose, update = select(policy), policy.update
        for rewards in table:
            arm = choose()
            update(arm, rewards[arm])

    return best_time(play) / STEPS


def river_policies() -> dict:
    from river import bandit, proba

    return {
        "ucb1": lambda: bandit.UCB(delta=1, seed=0),
        "thompson": lambda: bandit.ThompsonSampling(proba.Beta(), seed=0),
        "epsilon-greedy": lambda: bandit.EpsilonGreedy(epsilon=0.1, seed=0),
        "exp3": lambda: bandit.Exp3(gamma=0.02, seed=0),
    }


def step_rows() -> Iterator[Row]:
    peers = river_policies() if importlib.util.find_spec("river") else {}
    if not peers:
        yield skipped("the comparisons with river", "the `bench` extra")
    for name in POLICIES:
        make = partial(build, policy_maker(name), 10, horizon=STEPS, rng=0)
        case, seconds = f"a step from Python: {name}", step_time(make, lambda ours: ours.select)
        if name in peers:
            theirs = step_time(peers[name], lambda peer: partial(peer.pull, list(range(10))))
            yield Row(case, seconds, "river", theirs)
        else:
            yield Row(case, seconds)


def exact_rows() -> Iterator[Row]:
    for horizon in (10**5, 10**6):
        for function in (bandits.exact_etc, bandits.exact_interval_intersection):
            seconds = best_time(partial(function, [0.5, 0.52], horizon), repeat=2)
            yield Row(f"{function.__name__}, gap 0.02, T = {horizon:,}", seconds)


def command_rows(setting: Setting) -> Iterator[Row]:
    run, arms = ("bandit", "run", "--policy"), ("--means", "0.3,0.7,0.3,0.3,0.3")
    yield command_row("a small run", *run, "ucb1", *arms, "--horizon", 1000, cold=True)
    plot = ("--plot", setting.scratch / "regret.png")
    yield command_row("a small run, plotted", *run, "ucb1", *arms, "--horizon", 1000, *plot)
    yield command_row("every policy, T = 10,000", *run, ",".join(POLICIES), *arms, "--horizon", 1e4)
    yield command_row("100 runs, T = 1,000,000", *run, "ucb1", *arms, "--horizon", 1e6)
    table = setting.scratch / "rewards.csv"
    np.savetxt(table, np.random.default_rng(0).random((10**5, 10)), "%.4f", ",")
    yield command_row("a table of 100,000 rows", *run, "exp3", "--table", table)
    sweep = ("bandit", "sweep", "--policy", "exp3-g", "--graph", "revealing-action")
    yield command_row("a sweep under a graph", *sweep, *arms)
    exact = ("bandit", "etc", "--means", "0.5,0.6", "--horizon", 10**4)
    yield command_row("exact regrets", *exact, cold=True)
