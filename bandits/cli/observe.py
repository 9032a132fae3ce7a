"""`shatter observe`: what a feedback graph lets a learner achieve."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from bandits import graphs
from bandits.graphs.named import GRAPHS, load_graphs
from bandits.graphs.optimum import DEFAULT_TIME_LIMIT, Optimum, portion
from bandits.graphs.verdict import WORDS, Observability, observability
from shatter.cli import options
from shatter.cli.reply import Reply, reply, say
from shatter.errors import InputError, counted, listed
from shatter.io.graphs import FORMATS, GraphFile
from shatter.runtime import Deadline

if TYPE_CHECKING:
    from bandits.games import GraphEstimator

_GAME_CLASSES = {
    "trivial": "there is only one action",
    "easy": "locally observable",
    "hard": "globally but not locally observable",
    "hopeless": "not globally observable",
}
# Each number's JSON key, with its finder, its symbol and what its witness is.
_NUMBERS = {
    "independence": ("independence_number", " α", "no arc joins two of"),
    "weak_domination": ("weak_domination_number", " δ", "every weak vertex is revealed by"),
    "fractional_domination": ("fractional_domination_number", " δ*", "weight goes on"),
    "acyclic": ("largest_acyclic_subgraph", "", "no cycle runs among"),
}
_KEYS = ("lower", "upper", "witness", "weights")
_GRAPH_HELP = f"A graph file, - for standard input, or a named graph: {', '.join(GRAPHS)}."


def observe(
    graph: Annotated[options.InputFile, Parameter(help=_GRAPH_HELP)],
    /,
    *,
    self_loops: bool = False,
    undirected: bool = False,
    format: Annotated[str | None, Parameter(help=f"One of {', '.join(FORMATS)}.")] = None,
    k: int | None = None,
    fractional: bool = False,
    acyclic: bool = False,
    pair: tuple[str, str] | None = None,
    export: options.OutputFile = None,
    plot: options.Plot = None,
    time_limit: options.TimeLimit = DEFAULT_TIME_LIMIT,
    table: options.Table = options.AS_FOUND,
    json: options.Json = False,
) -> Reply:
    """Say what a feedback graph lets a learner achieve. An arc a → b means that playing a reveals
    the loss of b.

    Parameters
    ----------
    self_loops
        Add a loop at every vertex, so that each action reveals its own loss.
    undirected
        Add the reverse of every arc.
    k
        The number of actions of a named graph, which can also be written as in bandit:8.
    fractional
        Also find the fractional weak domination number.
    acyclic
        Also find the largest acyclic subgraph.
    pair
        Show how to estimate the difference between the losses of these two vertices.
    export
        Save the loss and feedback matrices as JSON, for `shatter game`.
    """
    feedback, *more = load_graphs(
        graph, size=k, format=format, undirected=undirected, self_loops=self_loops, **vars(table)
    )
    keys = ["weak_domination", *["fractional_domination"] * fractional, "independence"]
    keys += ["acyclic"] * acyclic
    if more and (pair or export or plot):
        raise InputError(f"--pair, --export and --plot take one graph, and {graph} has more")
    if more:
        return _line_for_each([feedback, *more], keys, Deadline(time_limit), json)
    if k not in (None, len(feedback.names)):
        raise InputError(f"--k is {k}, but {graph} has {counted(len(feedback.names), 'action')}")
    estimator = _estimator(feedback, pair) if pair else None
    if export:
        _export(feedback, export)
    verdict = observability(feedback)
    deadline = Deadline(time_limit)
    if not json:  # the searches may take a while
        say(_verdict_lines(feedback, verdict))

    numbers = _find(feedback, keys, deadline)
    if plot:
        from bandits.plots.graph import plot_graph
        from shatter.plots.style import save

        save(plot_graph(feedback, numbers["independence"], numbers["weak_domination"]), plot)

    data = _data(feedback, verdict, numbers)
    lines = [line for key, number in numbers.items() for line in _number_lines(key, number)]
    if not all(number.exact for number in numbers.values()):
        lines.append("The bounds are true. A longer --time-limit may bring them closer.")
    if estimator:
        data["pair"] = asdict(estimator)
        lines.append(f"{estimator}.")
    if export:
        lines.append(f"The game's matrices are in {export}.")
    origin = "standard input" if graph == "-" else graph
    lines.append(f"Read {origin} as {feedback.description}: {feedback.summary}.")
    return reply(json, data, lines)


def _line_for_each(
    all_graphs: list[GraphFile], keys: list[str], deadline: Deadline, json: bool
) -> Reply:
    data, lines = [], []
    for done, graph in enumerate(all_graphs):
        verdict = observability(graph)
        numbers = _find(graph, keys, portion(deadline, 1 / (len(all_graphs) - done)))
        data.append(_data(graph, verdict, numbers))
        ranges = ", ".join(f"{number.name} {number.range}" for number in numbers.values())
        lines.append(f"Graph {done + 1}: {WORDS[verdict.kind]}; {ranges}; {graph.summary}.")
    lines.append(f"Read {len(all_graphs):,} graphs as {all_graphs[0].description}.")
    return reply(json, {"graphs": data}, lines)


def _find(graph: GraphFile, keys: list[str], deadline: Deadline) -> dict[str, Optimum[Any]]:
    """Share out the time. Domination goes first, since it is often settled at once."""
    found = {}
    for done, key in enumerate(keys):
        find: Callable[..., Optimum[Any]] = getattr(graphs, _NUMBERS[key][0])
        found[key] = find(graph, time_limit=portion(deadline, 1 / (len(keys) - done)).remaining)
    return {key: found[key] for key in _NUMBERS if key in found}


def _estimator(graph: GraphFile, pair: tuple[str, str]) -> GraphEstimator:
    from bandits.games import graph_estimator

    by_text: dict[str, Hashable] = {str(name): name for name in graph.names}
    return graph_estimator(graph.to_networkx(), *(by_text.get(name, name) for name in pair))


def _export(graph: GraphFile, path: Path) -> None:
    from bandits.games.from_graph import check_exportable, graph_game

    check_exportable(len(graph.names))
    graph_game(graph.to_networkx()).save(path)


def _verdict_lines(graph: GraphFile, verdict: Observability) -> Iterator[str]:
    rate = verdict.rate + (", up to logarithms" if verdict.game in ("easy", "hard") else "")
    yield f"{WORDS[verdict.kind].capitalize()}: the minimax regret is {rate}."
    yield f"As a partial-monitoring game it is {verdict.game}: {_GAME_CLASSES[verdict.game]}."
    if verdict.unobserved:
        yield f"Nothing reveals {_vertices(verdict.unobserved)}."
    if verdict.weak:
        yield f"Weak, with no loop and no arc from some other vertex: {_vertices(verdict.weak)}."
    if verdict.blame:
        if verdict.unobserved and verdict.weak:
            yield "A loop at each unrevealed vertex would make the graph weakly observable."
        else:
            yield "A loop at each of these would make the graph strongly observable."
        if not len(graph.loops):
            yield "The graph has no loops. If each action reveals its own loss, add --self-loops."


def _vertices(names: tuple[Hashable, ...]) -> str:
    return f"{counted(len(names), 'vertex', 'vertices')} ({_short(names)})"


def _short(names: tuple[Hashable, ...]) -> str:
    return listed([name if len(name) <= 40 else name[:40] + "…" for name in map(str, names)])


def _number_lines(key: str, number: Optimum[Any]) -> Iterator[str]:
    _, symbol, role = _NUMBERS[key]
    sign = "=" if number.exact and not number.range.startswith("about") else "is"
    start = f"{number.name.capitalize()}{symbol} {sign} {number.range}"
    if not number.witness:
        yield f"{start}: no vertex is weak."
    else:
        yield f"{start}: {role} {{{_short(number.witness)}}}."


def _data(
    graph: GraphFile, verdict: Observability, numbers: dict[str, Optimum[Any]]
) -> dict[str, object]:
    return {
        "nodes": len(graph.names),
        "arcs": len(graph.sources),
        "self_loops": len(graph.loops),
        "observability": verdict.kind,
        "game": verdict.game,
        "rate": verdict.rate,
        "blame": verdict.blame,
        "unobserved": verdict.unobserved,
        "weak": verdict.weak,
        **{
            key: {field: value for field, value in vars(number).items() if field in _KEYS}
            for key, number in numbers.items()
        },
        "directed": graph.directed,
        "read_as": graph.description,
    }
