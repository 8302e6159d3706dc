"""`arhybrid evaluate`: the paper's experiments, on every available corpus."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import scoring_options as shared
from .common import (
    DEFAULT_ENCODING,
    DEFAULT_MODEL,
    EncodingOption,
    ModelOption,
    OptionError,
    load_model,
    print_notes,
)
from .output import ForceOption, check_output_file, open_output_file
from .user_code import CodeOption, import_code
lazy from .. import corpora, resolvers
lazy from ..analysis.table import escape_markdown
lazy from ..evaluation import datasets, presets
lazy from ..evaluation import oracle as experiment


class Split(StrEnum):
    DEV = "dev"
    TEST = "test"


def evaluate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Custom gold corpora: files or directories, in any format."),
    ] = None,
    converted: Annotated[
        Path | None, typer.Option(help="The directory of public corpora that `convert` wrote.")
    ] = None,
    public: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DIRECTORY", help="A directory of public corpora as downloaded. Repeatable."
        ),
    ] = None,
    split: Annotated[Split, typer.Option(help="The split of the public corpora.")] = Split.TEST,
    model: ModelOption = DEFAULT_MODEL,
    code: CodeOption = None,
    accurate: Annotated[
        bool, typer.Option("--accurate", help="Add the accurate preset (downloads its encoder).")
    ] = False,
    encoder: shared.EncoderOption = None,
    oracle: Annotated[
        bool,
        typer.Option("--oracle", help="Rerun each resolver with parts of the gold trees instead."),
    ] = False,
    singletons: shared.SingletonsOption = True,
    partial_gold: shared.PartialGoldOption = False,
    complete_gold: shared.CompleteGoldOption = False,
    gold_prefix: shared.GoldPrefixOption = None,
    encoding: EncodingOption = DEFAULT_ENCODING,
    cache: shared.CacheOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the results as JSON too.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Score the members, voting and the presets from raw text, as in Barbu's Table 7.

    If --model is a pipeline with components of this package, they are scored too.
    """
    if encoder is not None and not accurate:
        raise OptionError("--encoder requires --accurate.")
    import_code(code)
    converted_files = converted.glob("*.jsonl") if converted else ()
    check_output_file(output, [*(files or ()), *converted_files, *(code or ())], force)
    gold = {
        str(path): shared.read_gold(
            path, gold_prefix, partial_gold, complete=complete_gold, encoding=encoding
        )
        for path in files or ()
    }
    missing_notes: list[str] = []
    if converted is not None or public is not None:
        names = ["gum"] if oracle else [*corpora.public.CORPORA, datasets.WINOBIAS]
        directories = [Path(directory) for directory in public or () if directory]
        public_corpora, missing_notes = datasets.read_public_corpora(
            names, split.value, converted, directories
        )
        gold |= public_corpora
    if not gold:
        message = "No corpus to evaluate on. Specify gold files, --converted or --public."
        error_type = ValueError if missing_notes else OptionError
        raise error_type("\n".join([message, *missing_notes]))
    if oracle and accurate:
        raise OptionError("--oracle tests the members that read the parse. Drop --accurate.")
    if oracle:
        experiment.require_trees([document for corpus in gold.values() for document in corpus])

    nlp = load_model(model)
    if oracle:
        members = {method: resolvers.create_member(method) for method in experiment.METHODS}
    else:
        systems = presets.build_systems(nlp, accurate=accurate, encoder=encoder)
    results = {}
    for name, documents in gold.items():
        print_notes(f"Evaluating on {name} (documents: {len(documents)})")
        if oracle:
            result = experiment.run_oracle(documents, nlp, members, cache)
        else:
            result = presets.evaluate_corpus(
                name, documents, nlp, systems, cache, singletons=singletons
            )
        result.notes.extend(corpora.describe_repairs(documents))
        print_notes(*result.notes)
        if str(output) != "-":
            typer.echo(
                "\n\n".join([f"## {escape_markdown(name)}", *map(str, result.tables)]) + "\n"
            )
        results[name] = result.to_json()
    print_notes(f"Used: {', '.join(results)}.", *missing_notes)
    if output is not None:
        with open_output_file(output) as stream:
            summary = {"model": model, "corpora": results, "missing": missing_notes}
            stream.write(json.dumps(summary, indent=2).encode() + b"\n")
