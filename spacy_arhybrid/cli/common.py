"""Options, error reporting and model loading that all commands share."""

import functools
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language

from ..corpora.files import DEFAULT_ENCODING as DEFAULT_ENCODING

DEFAULT_MODEL = "en_core_web_sm"
ModelOption = Annotated[
    str,
    typer.Option("--model", "-m", help="The spaCy pipeline that parses: a name or a directory."),
]


def validate_encoding(encoding: str | None) -> str | None:
    try:
        "".encode(DEFAULT_ENCODING if encoding is None else encoding)
    except LookupError as error:
        raise typer.BadParameter(
            f"{encoding!r} is not a text encoding. Try utf-8 or cp1252."
        ) from error
    return encoding


EncodingOption = Annotated[
    str,
    typer.Option(
        "--encoding",
        callback=validate_encoding,
        help="The encoding of inputs without a byte-order mark. Output is UTF-8.",
    ),
]


class OptionError(ValueError):
    """An option is invalid regardless of the input files."""


def check_choice(option: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise OptionError(f"{option} cannot be {value!r}. Choose from: {', '.join(choices)}.")


def print_notes(*messages: str) -> None:
    """Print each of `messages` as a line on standard error."""
    for message in messages:
        typer.echo(message, err=True)


def report_user_errors[**Options](command: Callable[Options, None]) -> Callable[Options, None]:
    """Wrap `command` to print an error and exit: status 2 for OptionError, 1 for bad input."""

    @functools.wraps(command)
    def run_command(*args: Options.args, **kwargs: Options.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except BrokenPipeError:
            raise  # The consumer, such as `head`, closed the pipe. Typer exits silently.
        except (ValueError, OSError, ImportError) as error:
            if isinstance(error, OSError) and error.filename is not None:
                print_notes(f"Error: {error.filename}: {error.strerror}")
            else:
                print_notes(f"Error: {error}")
            raise typer.Exit(2 if isinstance(error, OptionError) else 1) from error

    return run_command


def load_model(name: str = DEFAULT_MODEL) -> Language:
    """Load the spaCy pipeline `name`, or raise ValueError with its install command."""
    if not (name.startswith("blank:") or spacy.util.is_package(name) or Path(name).exists()):
        raise ValueError(
            f"The spaCy pipeline {name!r} is neither installed nor a directory. Install it with "
            f"`python -m spacy download {name}`, or specify another with --model."
        )
    return spacy.load(name)
