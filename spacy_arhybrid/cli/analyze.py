"""`arhybrid analyze`: classify and compare the errors of systems."""

import json
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from .. import analysis, corpora
from ..analysis import Tree
from ..scoring import Matching
from . import scoring_options as shared
from .common import (
    DEFAULT_ENCODING,
    DEFAULT_MODEL,
    EncodingOption,
    ModelOption,
    OptionError,
    check_choice,
    load_model,
    print_notes,
)
from .output import ForceOption, check_output_file, open_output_file
from .user_code import CodeOption, import_code
lazy from ..analysis.corpus import collect_outputs, convert_to_docs
lazy from ..evaluation.runner import (
    COMPONENTS,
    check_external_chains,
    create_component,
    get_linking_components,
    parse_without_resolvers,
    run_components,
)
lazy from ..report import render_report
lazy from ..selection import DEFAULT_PRESET


class Grouping(StrEnum):
    DOCUMENT = "document"
    GENRE = "genre"


def analyze(
    gold: shared.GoldArgument,
    systems: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SYSTEM]...", help="Systems' output, each as FILE or NAME=FILE."),
    ] = None,
    resolver: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Run this preset or factory on the gold's text. Repeatable."
        ),
    ] = None,
    members: Annotated[
        bool, typer.Option("--members", help="Analyse each selector's members too.")
    ] = False,
    html: Annotated[Path | None, typer.Option(help="Write the report to this file.")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the scores, tables and error records as JSON.")
    ] = False,
    by: Annotated[
        Grouping | None,
        typer.Option(case_sensitive=False, help="Group the scores by document or genre."),
    ] = None,
    tree: Annotated[
        Tree, typer.Option(case_sensitive=False, help="The spanning tree of recall errors.")
    ] = Tree.ACCESSIBILITY,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The system that the paired tests compare with."),
    ] = None,
    matching: shared.MatchingOption = Matching.EXACT,
    singletons: shared.SingletonsOption = True,
    partial_gold: shared.PartialGoldOption = False,
    complete_gold: shared.CompleteGoldOption = False,
    allow_unpaired: shared.AllowUnpairedOption = False,
    gold_prefix: shared.GoldPrefixOption = None,
    system_prefix: shared.SystemPrefixOption = None,
    encoding: EncodingOption = DEFAULT_ENCODING,
    system_encoding: shared.SystemEncodingOption = None,
    model: ModelOption = DEFAULT_MODEL,
    encoder: shared.EncoderOption = None,
    code: CodeOption = None,
    cache: shared.CacheOption = None,
    force: ForceOption = False,
) -> None:
    """Find, count and compare the errors of one system or several.

    With no SYSTEM and no --resolver, it runs the resolvers in --model or, if there are none, the
    default preset.
    """
    if as_json and str(html) == "-":
        raise OptionError("--json and `--html -` both write to standard output. Specify a file.")
    import_code(code)
    for name in resolver or ():
        check_choice("--resolver", name, COMPONENTS)
    if encoder is not None and "accurate" not in (resolver or ()):
        raise OptionError("--encoder requires --resolver accurate.")
    files = _parse_system_arguments(systems or [])
    check_output_file(html, [gold, *files.values(), *(code or ())], force)
    documents = shared.read_gold(
        gold, gold_prefix, partial_gold, complete=complete_gold, encoding=encoding
    )
    notes, outputs = corpora.describe_repairs(documents), {}
    for name, path in files.items():
        pairs = corpora.read_system(
            path,
            documents,
            system_prefix,
            allow_unpaired=allow_unpaired,
            encoding=system_encoding or encoding,
        )
        outputs[name] = [system for _, system in pairs]
        notes += [f"{name}: {line}" for line in corpora.pairing_notes(pairs) if line not in notes]
    if resolver or not files:
        docs, alignment_notes = _resolve_documents(documents, resolver or [], model, encoder, cache)
    else:
        docs, alignment_notes = _parse_documents(documents, model, cache)
    responses = list(outputs.values())
    if resolver or not files:
        responses.append(list(map(_read_response, documents, docs, strict=True)))
    documents = shared.add_required_trees(documents, responses, matching, model)
    result = analysis.analyze(
        documents,
        outputs,
        docs,
        members=members,
        tree=tree,
        matching=matching,
        singletons=singletons,
        by=by and by.value,
        notes=notes + alignment_notes,
        baseline=baseline,
    )
    print_notes(*result.notes)
    if html is not None:
        with open_output_file(html) as stream:
            stream.write(render_report(result).encode())
    if str(html) != "-":
        typer.echo(json.dumps(result.to_json()) if as_json else str(result))


def _parse_system_arguments(arguments: list[str]) -> dict[str, Path]:
    """Map names to files. A name defaults to the file's stem or, if stems repeat, its path."""
    named_paths = []
    for argument in arguments:
        name, _, file = argument.partition("=")
        is_named = name and file and not Path(argument).exists()
        named_paths.append((name, Path(file)) if is_named else ("", Path(argument)))
    stem_counts = Counter(name or path.stem for name, path in named_paths)
    files: dict[str, Path] = {}
    for name, path in named_paths:
        name = name or (path.stem if path.stem and stem_counts[path.stem] == 1 else str(path))
        if name in files:
            raise OptionError(f"Two systems have the name {name!r}. Specify each as NAME=FILE.")
        files[name] = path
    return files


def _resolve_documents(
    documents: list[corpora.Document],
    names: list[str],
    model: str,
    encoder: str | None,
    cache: Path | None,
) -> tuple[list[Doc], list[str]]:
    """Return the Docs that the resolvers in `model` and `names` annotated, and any notes."""
    nlp = load_model(model)
    components = get_linking_components(nlp)
    names = names if names or components else [DEFAULT_PRESET]
    components += [create_component(nlp, name, encoder) for name in dict.fromkeys(names)]
    docs, notes = parse_without_resolvers(documents, nlp, cache)
    return run_components(docs, components), notes + check_external_chains(nlp, docs)


def _read_response(gold: corpora.Document, doc: Doc) -> corpora.Document:
    """Return the chains of the component on `doc` that outranks the others."""
    return next(iter(collect_outputs(gold, doc, {}).values())).document


def _parse_documents(
    documents: list[corpora.Document], model: str, cache: Path | None
) -> tuple[list[Doc], list[str]]:
    """Return Docs with the gold trees, and any notes. `model` parses only if trees are missing."""
    if all(document.syntax is not None for document in documents):
        return convert_to_docs(documents), []
    return parse_without_resolvers(documents, load_model(model), cache, own_tokens=True)
