"""The entry point, and the list of commands.

It imports nothing until it can catch Ctrl-C, which would otherwise end in a traceback.
"""

import os
import sys

# Named by import string, so that only the command that runs is loaded.
COMMANDS = {
    "search": ("shatter.cli.search:search", "Find the largest set that a class shatters."),
    "check": ("shatter.cli.check:check", "Is this set shattered, or this labelling realised?"),
    "count": ("shatter.cli.count:count", "Count the labellings that a class realises on points."),
    "growth": ("shatter.cli.growth:growth", "The most labellings of n points, for each n."),
    "verify": ("shatter.cli.verify:verify", "Check a certificate in exact arithmetic."),
    "atlas": ("shatter.cli.atlas:atlas", "List the bounds known for classes, with their basis."),
    "dims": ("shatter.cli.dims:dims", "VC, Littlestone and other dimensions of a finite class."),
    "extremal": ("shatter.cli.extremal:extremal", "Find a largest or smallest set family."),
    "hunt": ("shatter.cli.hunt:hunt", "Seek a counterexample to a claim about finite classes."),
    "bound": ("shatter.cli.bound:bound", "Sample sizes and error bounds from a dimension."),
    "observe": ("bandits.cli.observe:observe", "What a feedback graph lets a learner achieve."),
    "game": ("bandits.cli.game:game", "Classify a partial-monitoring game."),
    "bandit": ("bandits.cli.bandit:app", "Run bandit policies beside their bounds."),
    "online": ("online.cli.app:app", "Run online learners beside their bounds."),
}


def main(arguments: list[str] | None = None) -> int:
    """Run a command and give its exit status. With no arguments, it is the process's own."""
    os.environ["MPLBACKEND"] = "agg"
    try:
        from shatter.cli.running import leave, run

        status = run(COMMANDS, arguments)
        return leave(status) if arguments is None else status
    except KeyboardInterrupt:
        print("shatter: interrupted", file=sys.stderr)
        return 130
