"""The Typer application that registers all commands."""

import re
import signal
from collections.abc import Callable
from itertools import pairwise
from types import FrameType
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from .analyze import analyze
from .common import report_user_errors
from .convert import convert
from .evaluate import evaluate
from .resolve.command import resolve
from .score import score
from .train import train

COMMANDS: list[Callable[..., None]] = [
    resolve,
    score,
    analyze,
    convert,
    train,
    evaluate,
]


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        self._check_option_values(ctx, args)
        try:
            return super().parse_args(ctx, args)
        except typer.BadParameter as error:
            # Typer validates values with pydantic, and keeps its message prefix.
            error.message = error.message.removeprefix("Value error, ")
            raise

    def _check_option_values(self, ctx: Any, args: list[str]) -> None:
        """Reject `-o --force`, in which the parser would take "--force" for the path."""
        options = [p for p in self.params if isinstance(p, TyperOption) and not p.is_flag]
        names = {name for option in options for name in option.opts}
        for name, value in pairwise(args):
            if name == "--":
                break
            if name in names and re.match("-[-a-zA-Z]", value):
                ctx.fail(
                    f"Option {name!r} requires a value, and is followed by the option {value!r}. "
                    f"For a file of that name, write ./{value}"
                )


app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # An internal error prints a plain traceback, without locals that contain the user's text.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in COMMANDS:
    app.command(cls=Command)(report_user_errors(command))


@app.callback()
def describe_program() -> None:
    """Resolve pronouns, score coreference, and find out why a resolver fails."""


def _exit_on_signal(signal_number: int, frame: FrameType | None) -> None:
    """Unwind the stack, which stops worker processes and removes temporary files."""
    signal.signal(signal_number, signal.SIG_DFL)
    raise SystemExit(128 + signal_number)


def main() -> None:
    signal.signal(signal.SIGTERM, _exit_on_signal)
    app(prog_name="arhybrid")
