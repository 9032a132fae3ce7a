import json
import math
import pickle
import tracemalloc
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import bandits
from bandits import Bernoulli, Beta, Gaussian, RewardTable, simulate, sweep
from bandits.bounds import lai_robbins
from shatter import InputError, reporting

CASES = json.loads((Path(__file__).parent / "cases/regret.json").read_text())
ARMS = Bernoulli([0.4, 0.6, 0.5])


class Cycle:
    """Pulls the arms in turn, and shows the test what it is told."""

    def __init__(self, arms, told=None):
        self.arms, self.turn, self.told = arms, -1, [] if told is None else told

    def select(self):
        self.turn += 1
        return self.turn % self.arms

    def update(self, arm, reward):
        self.told.append((arm, reward))


def numbers(comparison):
    return [
        np.concatenate([o.curve, o.curve_stderr, o.pulls, o.regrets]).tolist() for o in comparison
    ]


@pytest.mark.parametrize("case", CASES)
def test_regret_measured_with_other_libraries(case):
    runs = 2_000_000 // case["horizon"] // 4
    (outcome,) = simulate(case["policy"], Bernoulli(case["means"]), case["horizon"], runs, rng=0)
    error = math.hypot(case["stderr"], outcome.stderr)
    assert outcome.regret == pytest.approx(case["regret"], abs=3 * error)


def test_the_summary_is_that_of_the_runs():
    comparison = simulate("ucb1", ARMS, 777, 101, rng=0)
    outcome = pickle.loads(pickle.dumps(comparison))["ucb1"]
    assert (outcome.runs, comparison.rounds[-1], outcome.pulls.sum()) == (
        101,
        777,
        pytest.approx(777),
    )
    assert outcome.regret == pytest.approx(outcome.regrets.mean())
    assert outcome.stderr == pytest.approx(stats.sem(outcome.regrets))
    assert len(set(outcome.regrets)) > 80


def test_numbers_depend_on_neither_workers_nor_company_nor_later_runs():
    play = partial(simulate, environment=ARMS, horizon=50_000, runs=70, rng=3)
    together = numbers(play(["ucb1", "thompson"]))
    assert numbers(play(["ucb1", "thompson"], jobs=3)) == together
    assert numbers(play("thompson")) == together[1:]
    assert play("ucb1", runs=5)[0].regrets.tolist() == together[0][-70:-65]


def test_a_dask_cluster_gives_the_same_numbers():
    distributed = pytest.importorskip("distributed")

    class Coin:
        def __init__(self, arms, rng):
            self.select, self.update = lambda: int(rng.integers(arms)), lambda arm, reward: None

    play = partial(simulate, ["ucb1", Coin], ARMS, 200, 5, rng=3)
    alone = numbers(play())
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        assert numbers(play(cluster=cluster.scheduler_address)) == alone
        assert cluster.scheduler.n_tasks > 0


def test_memory_does_not_grow_with_runs_times_horizon():
    def peak(horizon, runs):
        tracemalloc.start()
        simulate("etc(1)", ARMS, horizon, runs, rng=0)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10, 1)
    assert peak(10**7, 10) < 10**6
    assert peak(200, 200_000) < 12 * 10**6


def test_a_time_limit_keeps_the_finished_runs_and_cuts_a_long_one_short():
    simulate("uniform", ARMS, 10, 1)
    progress = []
    with reporting(progress.append):
        cut = simulate("uniform", ARMS, 10**5, 10**6, rng=0, time_limit=0.5)
    assert cut.stopped == "the time limit was reached"
    assert 0 < cut[0].runs < 10**6
    assert cut[0].pulls.sum() == pytest.approx(10**5)
    assert progress[-1].startswith("uniform: ")
    (endless,) = simulate("uniform", ARMS, 10**12, 1, time_limit=0.1)
    assert endless.runs == 0
    assert "unknown" in repr(endless)


@pytest.mark.parametrize(
    ("environment", "law"),
    [
        (Gaussian([-2, 3], 0.5), stats.norm(3, 0.5)),
        (Gaussian([-2, 3], 2, losses=True), stats.norm(-2, 2)),
        (Beta([0.9, 0.1]), stats.beta(0.4, 3.6)),
        (Beta([0, 0.25], 8, losses=True), stats.beta(6, 2)),
    ],
)
def test_arms_pay_by_their_law(environment, law):
    told = []
    simulate(partial(Cycle, told=told), environment, 4000, 1, rng=0)
    assert stats.kstest([reward for arm, reward in told if arm == 1], law.cdf).pvalue > 1e-3


def test_a_plain_policy_meets_the_same_rewards_as_a_compiled_one():
    class Stepped(bandits.UCB1):
        def select(self):
            return super().select()

    # With continuous rewards no tie arises, and both arms are tried whatever the order.
    table = RewardTable([[0.5, 0.4]] * 2 + np.random.default_rng(0).random((300, 2)).tolist())
    plain, compiled = simulate([Stepped, "ucb1"], table, runs=1, rng=0)
    assert plain.pulls.tolist() == compiled.pulls.tolist()
    assert plain.policy == "Stepped"


def test_a_policy_may_be_annotated_with_names_that_only_a_type_checker_imports():
    class Typed(Cycle):
        def __init__(self, arms: Count):  # noqa: F821
            super().__init__(arms)

        def select(self) -> Arm:  # noqa: F821
            return super().select()

    assert simulate(Typed, ARMS, 9, 2)[0].pulls.tolist() == [3, 3, 3]


def test_a_plain_policy_is_checked():
    class Wild(Cycle):
        def select(self):
            return -1

    class Bounded(Cycle):
        reward_range = (0, 1)

    with pytest.raises(InputError, match="the arm that Wild selects"):
        simulate(Wild, ARMS, 10)
    with pytest.raises(InputError, match=r"Bounded assumes rewards in \[0, 1\]"):
        simulate(Bounded, Gaussian([0, 1]), 10)
    with pytest.raises(InputError, match="fresh policy"):
        simulate(bandits.UCB1(3), ARMS, 10)


def test_regret_on_a_table_is_against_the_best_arm_so_far():
    losses = RewardTable([[0, 1], [0, 1], [1, 0], [1, 0], [1, 0], [1, 0]], losses=True)
    assert simulate(Cycle, losses, runs=1)[0].curve.tolist() == [0, 1, 1, 0, 1, 1]
    assert simulate(Cycle, RewardTable([[1, 0], [0, 1]] * 2), runs=1)[0].regret == -2


def test_a_table_gets_only_the_adversarial_bounds_and_they_hold():
    switch = RewardTable([[1, 0.5, 0]] * 1500 + [[0, 0.5, 1]] * 3500)
    for outcome in simulate(list(bandits.POLICIES), switch, runs=10, rng=0):
        adversarial = outcome.policy.startswith(("exp3", "tsallis"))
        assert (outcome.bound is not None) == adversarial
        assert not adversarial or outcome.regret < outcome.bound


def test_bounds_have_their_constants():
    names = ["ucb1", "etc(50)", "interval-intersection", "moss", "exp3", "exp3-ix", "tsallis-inf"]
    comparison = simulate(names, Bernoulli([0.9, 0.6]), 1000, 1)
    log, tail = math.log(1000), 1 + math.pi**2 / 3
    assert [bound.value for outcome in comparison for bound in outcome.bounds] == pytest.approx(
        [
            8 * log / 0.3 + 0.3 * tail,
            math.sqrt(1000 * (8 * log + tail)),
            50 * 0.3 + 900 * 0.3 * math.exp(-50 * 0.09),
            32 * log / 0.3 + 0.3 + 0.6 / 1000**2,
            19.5 * math.sqrt(2000) + 0.3,
            math.sqrt(4000 * math.log(2)),
            1.5 * math.sqrt(4000 * math.log(2)),
            4 * math.sqrt(2000) + 1,
        ]
    )


def test_a_policy_tuned_for_another_problem_gets_no_bound_or_is_refused():
    assert simulate(partial(bandits.MOSS, horizon=50), ARMS, 100, 1)[0].bound is None
    with pytest.raises(InputError, match=r"assumes σ ≤ 0.5, but these rewards need σ = 1"):
        simulate("ucb1(sigma=0.5)", Gaussian([0, 1]), 10)
    with pytest.raises(InputError, match="made for 2 arms"):
        simulate(lambda arms: bandits.UCB1(2), ARMS, 10)
    with pytest.raises(InputError, match="another feedback graph"):
        simulate(partial(bandits.Exp3G, graph="full-information"), ARMS, 10)


def test_the_lai_robbins_rate():
    assert lai_robbins(Bernoulli([0.9, 0.6, 0, 0.9])) == pytest.approx(
        0.3 / stats.entropy([0.6, 0.4], [0.9, 0.1]) + 0.9 / math.log(10)
    )
    assert lai_robbins(Bernoulli([0.5, 0.5 + 1e-9])) == pytest.approx(5e8, rel=1e-6)
    assert lai_robbins(Bernoulli([0.5, 1])) == 0
    assert lai_robbins(ARMS.under("bandit")) == lai_robbins(ARMS)
    assert lai_robbins(ARMS.under("full-information")) is lai_robbins(Beta([0.1, 0.2])) is None


def test_a_graph_decides_what_a_policy_is_told():
    told, graph = [], nx.DiGraph([(2, 0), (2, 1), (0, 0)])
    simulate(partial(Cycle, told=told), RewardTable([[0.1, 0.2, 0.3]] * 3).under(graph), runs=1)
    assert told == [(0, 0.1), (0, 0.1), (1, 0.2)]


def test_side_observations_help_those_who_can_use_them_and_missing_loops_are_refused():
    blind, seeing = (
        simulate(["ucb1", "exp3"], arms, 2000, 20, rng=0)
        for arms in (ARMS, ARMS.under("full-information"))
    )
    assert seeing["ucb1"].regret < blind["ucb1"].regret / 3
    assert seeing["exp3"].regret == blind["exp3"].regret
    with pytest.raises(InputError, match="no loop at 1"):
        simulate("ucb1", ARMS.under("revealing-action"), 10)


@pytest.mark.parametrize("graph", ["loopless-clique", "total-order", "ring", "cycle", "loopy-star"])
def test_the_bound_of_exp3g_holds_and_says_something(graph):
    arms = Bernoulli([0, 0, 1, 0]).under(graph)
    (outcome,) = simulate("exp3-g", arms, 50_000, 4, rng=0)
    assert outcome.regret < outcome.bound < 50_000 / 3


@pytest.mark.parametrize(
    ("graph", "exponent"), [("bandit", 1 / 2), ("revealing-action", 2 / 3), ("hidden-action", 1)]
)
def test_exp3g_grows_at_the_rate_of_its_graph_and_uniform_play_does_not(graph, exponent):
    arms = Bernoulli([0.3, 0.7, 0.3, 0.3, 0.3]).under(graph)
    learner, uniform = sweep(["exp3-g", "uniform"], arms, [10**3, 10**4, 10**5], 20, rng=0)
    assert learner.exponent == pytest.approx(exponent, abs=0.05)
    assert uniform.exponent == pytest.approx(1, abs=0.01)
    assert (learner.outcomes[0].bound is None) == (exponent == 1)


def test_no_exponent_is_fitted_to_no_regret():
    assert math.isnan(sweep("ucb1", Bernoulli([0.5, 0.5]), [10, 100], 2)[0].exponent)
