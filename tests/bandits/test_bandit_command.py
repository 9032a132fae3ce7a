import csv

import pytest

from bandits import (
    GAME_LEARNERS,
    POLICIES,
    Bernoulli,
    exact_etc,
    read_outcomes,
    read_rewards,
    simulate,
)
from bandits.games import named_game

RUN = ("bandit", "run", "--policy", "ucb1")
SMALL = ("--means", "0.5,0.6", "--horizon", 300, "--runs", 5)
TABLE = [[0.25, 1.0], [0.5, 0.0], [0.75, 0.5]]


def test_json_has_the_library_s_numbers(cli):
    results = cli(*RUN, "--policy", "thompson,ETC(n=20)", *SMALL, "--json").json["results"]
    expected = simulate(["ucb1", "thompson", "etc(20)"], Bernoulli([0.5, 0.6]), 300, 5, rng=0)
    assert [(r["policy"], r["regret"], r["stderr"], r["bound"]) for r in results] == [
        (o.policy, o.regret, o.stderr, o.bound) for o in expected
    ]
    assert list(results[0]["bounds"]) == ["gap-dependent", "gap-free"]
    assert (results[1]["bound"], results[2]["tuning"]) == (None, {"n": 20})


def test_losses_mirror_rewards(cli):
    rewards, losses = (
        cli(*RUN, "--horizon", 300, "--json", "--means", *arms).json["results"]
        for arms in (["0.25,0.5"], ["0.75,0.5", "--losses"])
    )
    assert rewards == losses


@pytest.mark.parametrize("means", ["-1,0.5", "[-1, 1/2]", "-1 0.5", "-1;0,5", "−1,5e-1,"])
def test_means_as_people_type_them(cli, means):
    out = cli(*RUN, "--means", means, "--sigma", 2, "--horizon", "1,000", "--runs", 1).out
    assert "after 1,000 rounds" in out
    assert "2 Gaussian arms with means -1, 0.5 and σ = 2" in out


def test_plots_and_curves_are_saved(cli, tmp_path):
    plot, curves = tmp_path / "plot.svg", tmp_path / "curves.csv"
    arguments = (*RUN, "--policy", "moss", *SMALL, "--plot", plot, "--export", curves, "--json")
    results = cli(*arguments).json["results"]
    for label in ("Lai–Robbins", "ucb1: gap-free", "moss: minimax"):
        assert label in plot.read_text(encoding="utf-8")
    *_, last = rows = list(csv.reader(curves.read_text().splitlines()))
    assert (rows[0], len(rows)) == (["policy", "round", "regret", "stderr"], 401)
    assert last == ["moss", "300", str(results[1]["regret"]), str(results[1]["stderr"])]


def test_a_sweep_compares_graphs(cli, tmp_path):
    plot = tmp_path / "plot.svg"
    graphs = ("--graph", "bandit", "--graph", "full-information")
    options = ("--policy", "uniform", "--means", "0,1", "--horizons", "100,1e3", "--plot", plot)
    results = cli("bandit", "sweep", *options, *graphs, "--json").json["results"]
    assert [result["graph"] for result in results] == ["bandit", "full-information"]
    assert results[0]["exponent"] == pytest.approx(1, abs=4 * results[0]["stderr"])
    assert "full-information" in plot.read_text(encoding="utf-8")


def test_the_exact_command_saves_every_n(cli, tmp_path):
    plot, table = tmp_path / "plot.svg", tmp_path / "n.csv"
    cli("bandit", "etc", "--means", "0,1", "--horizon", 6, "--plot", plot, "--export", table)
    assert table.read_text().split() == ["n,regret", "0,3.0", "1,1.0", "2,2.0", "3,3.0"]
    assert "best: n = 1" in plot.read_text(encoding="utf-8")


def test_no_finished_run_is_unknown(cli):
    result = cli(*RUN, *SMALL, "--time-limit", 0, "--json")
    assert (result.status, result.json["results"][0]["regret"]) == (3, None)
    out = cli(*RUN, *SMALL, "--time-limit", 0).out
    assert "Stopped early" in out
    assert "5 runs" not in out


def test_the_help_lists_the_catalogue(cli):
    out = cli("bandit", "run", "--help").out
    assert all(name in out for name in POLICIES | GAME_LEARNERS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--policy mos --means 0,1 --horizon 9", "did you mean moss"),
        ("--policy etc(m=3) --means 0,1 --horizon 9", "etc takes n and sigma"),
        ("--policy etc(2.5) --means 0,1 --horizon 9", "must be a whole number"),
        ("--policy uniform(1) --means 0,1 --horizon 9", "has no settings"),
        ("--policy exp3(1e999) --means 0,1 --horizon 9", "eta must be"),
        ("--policy ucb1( --means 0,1 --horizon 9", "at character 6"),
        ("--policy epsilon-greedy(2) --means 0,1 --horizon 9", "from 0 to 1"),
        ("--policy exp3 --means 0,1 --sigma 1 --horizon 9", "Gaussian rewards are unbounded"),
        ("--policy ucb1 --means 0.5,1.2 --horizon 9", "the mean of arm 1"),
        ("--policy ucb1 --means 0.5,nan --horizon 9", "'nan' is not a finite number"),
        ("--policy ucb1 --means 0,1e-320 --horizon 9", "nearer 0"),
        ("--policy ucb1 --means 0.5 --horizon 9", "at least 2"),
        ("--policy ucb1 --means 0,1", "give the horizon"),
        ("--policy ucb1 --means 0,1 --horizon 0", "at least 1"),
        ("--policy ucb1 --means 0,1 --horizon 1.000", "takes a whole number"),
        ("--policy ucb1 --means 0,1 --horizon 1e20", "limited to"),
        ("--policy ucb1 --means 0,1 --horizon 9 --runs 0", "runs must be at least 1"),
        ("--policy ucb1 --means 0,1 --horizon 9 --sigma 0", "sigma must be"),
        ("--policy ucb1 --means 0,1 --horizon 9 --sigma 1 --distribution beta", "for Gaussian"),
        ("--policy ucb1 --means 0,1 --horizon 9 --self-loops", "need --graph"),
        ("--policy exp3-g --means 0,1 --horizon 9 --graph bandit:3", "3 vertices, but there are 2"),
        ("--policy ucb1 --horizon 9", "either --means"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    assert cause in cli("bandit", "run", *arguments.split()).refusal


@pytest.mark.parametrize(
    "text",
    [
        "0.25,1\n0.5,0\n0.75,0.5\n",
        "My experiment\n\nRound;A;B\n10;0,25;1\n20;0,5;0\n30;0,75;0,5\n",
        ",0,1\n0,0.25,1\n1,0.5,0\n2,0.75,0.5\n",
        "h,t,note,round\n0.25,1,ok,1\n0.5,0,ok,2\n0.75,0.5,late,3\n",
        "1 0.25 1\n2 0.5 0\n3 0.75 0.5\n",
        "when,a,b\nMon,0.25,1\nTue,0.5,0\nWed,0.75,0.5\n",
        "date,a,b\n2024-01-01,0.25,1\n2024-01-02,0.5,0\n2024-01-03,0.75,0.5\n",
    ],
)
def test_tables_as_people_save_them(file, text):
    assert read_rewards(file(text)).expected.tolist() == TABLE


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a,b\n0,1\n\n1,1.5\n", (), "gives arm b the reward 1.5 on line 4"),
        ("a,b\n0,1\n-2,1\n", ("--losses",), "gives arm a the loss -2 on line 3"),
        ("a,b\n0,1\n1,nan\n", (), "line 3, column 2"),
        ("a,b\n0,1\n", ("--horizon", 5), "has 1 row, too few"),
        ("0.5\n0.2\n", (), "at least 2 arms"),
    ],
)
def test_bad_tables(cli, file, text, options, cause):
    assert cause in cli(*RUN, "--table", file(text), *options).refusal


def test_a_graph_file_is_matched_to_the_arms_by_name_or_by_number(cli, file):
    table = read_rewards(file("skip,taste\n0,1\n1,1\n"))
    named = table.under(str(file("taste taste\ntaste skip\n", "named.edges")))
    assert (named.graph.sources.tolist(), named.names) == ([1, 1], ("skip", "taste"))
    numbered = file("10 10\n10 9\n", "numbered.edges")
    options = ("--policy", "exp3-g", *SMALL, "--graph", numbered, "--json")
    assert cli("bandit", "run", *options).json["arms"] == ["9", "10"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run --policy cbp --game spam --outcomes 0.5,0.6 --horizon 9", "add up to 1.1"),
        ("run --policy cbp --game spam --outcomes 1 --horizon 9", "2 outcomes (ham, spam), but 1"),
        ("run --policy cbp --game spam --outcomes -1,2 --horizon 9", "at least 0"),
        ("run --policy cbp --game spam --horizon 9", "give --outcomes"),
        ("run --policy cbp --game spam --outcomes 0,1 --sigma 1", "--sigma does not go with"),
        ("run --policy cbp --game matching-pennies --outcomes 0,1 --horizon 9", "{heads: 1}"),
        ("run --policy ucb1 --game spam --outcomes 0,1 --horizon 9", "only signals"),
        ("run --policy cbp --means 0,1 --horizon 9", "cbp plays a game"),
        ("run --policy oful --means 0,1 --horizon 9", "arms that are vectors"),
        ("run --policy kl-lucb --means 0,1 --horizon 9", "is for identify"),
        ("run --policy ucb1 --means 0,1 --theta 1 --horizon 9", "--theta does not go with"),
        ("run --policy ucb1 --means 0,1 --sigma 1,2,3 --horizon 9", "3 values of sigma"),
        ("run --policy ucb1 --means 0,1 --header --horizon 9", "--header is for a file"),
        ("run --policy oful --arms FILE --theta 1,2,3 --horizon 9", "2 coordinates, but θ has 3"),
        ("run --policy ucb1 --phases FILE --horizon 2", "too short for 3 phases"),
        ("identify --policy ucb1 --means 0,1 --delta 0.1", "never stops"),
        ("identify --policy kl-lucb --means 0,1", "give delta"),
        ("identify --policy kl-lucb --means 0,1 --budget 9", "give delta"),
        ("identify --policy kl-lucb --means 0,1 --delta 1", "below 1"),
        ("identify --policy kl-lucb --means 0.5,0.5 --delta 0.1", "tie for the best"),
        ("identify --policy kl-lucb(threshold=low) --means 0,1 --delta 0.1", "no threshold"),
        ("identify --policy sequential-halving --means 0,1,0 --budget 5", "at least 6"),
        ("sweep --policy ucb1 --gaps 0.1,0.2", "one --horizon"),
        ("sweep --policy ucb1 --means 0.5,0.4 --gaps 0.1,0.7 --horizon 9", "at gap 0.7"),
    ],
)
def test_what_does_not_fit_gets_one_line(cli, file, arguments, cause):
    path = file("0.1,0.2\n0.6,0.3\n0.5,0.9\n")
    assert cause in cli("bandit", *(path if x == "FILE" else x for x in arguments.split())).refusal


def test_a_sweep_over_the_gap_matches_the_exact_regret(cli, tmp_path):
    plot, table = tmp_path / "plot.svg", tmp_path / "gaps.csv"
    options = ("--policy", "etc(20)", "--sigma", 1, "--gaps", "0.2,0.5", "--horizon", 200)
    saving = ("--runs", 2000, "--plot", plot, "--export", table, "--json")
    for found in cli("bandit", "sweep", *options, *saving).json["results"][0]["outcomes"]:
        exact = exact_etc([0, found["gap"]], 200, sigma=1).regrets[20]
        assert found["regret"] == pytest.approx(exact, abs=4 * found["stderr"])
    assert table.read_text().startswith("policy,graph,gap,regret,stderr")
    assert "gap Δ" in plot.read_text(encoding="utf-8")


def test_identify_saves_its_runs(cli, tmp_path):
    plot, table = tmp_path / "plot.svg", tmp_path / "runs.csv"
    options = ("--policy", "kl-lucb", "--means", "0,1", "--delta", 0.01, "--runs", 2)
    found = cli("bandit", "identify", *options, "--plot", plot, "--export", table, "--json").json
    assert [found["results"][0][key] for key in ("samples", "stderr", "error")] == [22, 0, 0]
    assert table.read_text().split() == ["policy,samples,named", "kl-lucb,22,1", "kl-lucb,22,1"]
    assert "lower bound" in plot.read_text(encoding="utf-8")
    assert cli("bandit", "identify", *options, "--time-limit", 0).status == 3


@pytest.mark.parametrize(
    "text",
    [
        "value 1\nvalue 3\nvalue 3\nvalue 2\n",
        "outcome\nValue 1\nVALUE 3\n\nvalue 3\nvalue 2\n",
        "value 1, value 3, value 3, value 2\n",
        "round;buyer\n1;value 1\n2;value 3\n3;value 3\n4;value 2\n",
        "0\n2\n2\n1\n",
        "0 2 2 1\n",
        "value\n1\n3\n3\n2\n",
        ",0\n0,0.0\n1,2.0\n2,2.0\n3,1.0\n",
        "My customers\n\nvalue 1\nvalue 3\nvalue 3\nvalue 2\n",
    ],
)
def test_outcomes_as_people_save_them(file, text):
    found = read_outcomes(file(text), named_game("dynamic-pricing"))
    assert found.outcomes.tolist() == [0, 2, 2, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("value1\n2\n3\n", "nearly data"),
        ("0\n1.0\n0.0\n2.0\n", "--header or --no-header"),
        ("buyer,action\nvalue 1,0\nNA,1\nvalue 1,1\n", "several columns"),
        ("1\n2\n1\n", "may count from 0 or not"),
        ("value 1\nvalue 7\n", "line 2: 'value 7' is none of"),
        ("a,b\n0,1\n2,2\n1,0\n", "several columns"),
    ],
)
def test_unclear_outcomes_are_refused(cli, file, text, cause):
    game = ("--game", "dynamic-pricing", "--outcomes", file(text))
    assert cause in cli("bandit", "run", "--policy", "uniform", *game).refusal
