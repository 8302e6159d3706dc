"""`arhybrid convert`: any format to any other, and the public corpora to their splits."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from .. import corpora
from ..corpora import CorpusError, Document, Format, public
from ..corpora.docbin import SYSTEM_PREFIX
from ..corpora.projection import project_onto_gold
from ..corpora.roles import check_roles
from .common import DEFAULT_ENCODING, EncodingOption, OptionError, print_notes
from .output import (
    ForceOption,
    check_output_directory,
    check_output_file,
    check_output_files,
    open_output_directory,
    open_output_file,
)
from .scoring_options import SystemEncodingOption, parse_completeness_options


def convert(
    inputs: Annotated[
        list[Path] | None, typer.Argument(help="Files or directories, in any formats.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="The file to write (default: standard output). "
            "With --to brat or --public, a directory (default for --public: corpus).",
        ),
    ] = None,
    to: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="The format. By default the output's suffix."),
    ] = None,
    system: Annotated[
        bool, typer.Option("--system", help="The inputs are a system's output, not gold.")
    ] = False,
    gold: Annotated[
        Path | None,
        typer.Option(help="Write a system's chains on this gold file's documents and tokens."),
    ] = None,
    prefix: Annotated[
        str | None,
        typer.Option(help="The span-group prefix (.spacy) or the key (JSON Lines) to read."),
    ] = None,
    output_prefix: Annotated[
        str | None, typer.Option(help="The span-group prefix to write in a .spacy file.")
    ] = None,
    partial_gold: Annotated[
        bool, typer.Option("--partial-gold", help="Record that only some entities are marked.")
    ] = False,
    complete_gold: Annotated[
        bool, typer.Option("--complete-gold", help="Record that every entity is marked.")
    ] = False,
    rebuild: Annotated[
        bool,
        typer.Option(
            "--rebuild",
            help="Write CoNLL lines in the standard layout, with heads, and not the input's own.",
        ),
    ] = False,
    encoding: EncodingOption = DEFAULT_ENCODING,
    system_encoding: SystemEncodingOption = None,
    public_directories: Annotated[
        list[str] | None,
        typer.Option(
            "--public",
            metavar="DIRECTORY",
            help="Split the public corpora (gum/, litbank/, gap/) in this directory. Repeatable.",
        ),
    ] = None,
    litbank_splits: Annotated[
        Path, typer.Option(help="With --public: a TSV file with each book's name and split.")
    ] = public.LITBANK_SPLITS,
    force: ForceOption = False,
) -> None:
    """Convert coreference files, or split the public corpora into train, dev and test files."""
    if bool(inputs) == bool(public_directories):
        raise OptionError("Specify either input files or --public DIRECTORY.")
    if not inputs:
        # project.yml passes an empty value when its variable is not set.
        search_paths = [Path(directory) for directory in public_directories or () if directory]
        _convert_public_corpora(search_paths, output or Path("corpus"), litbank_splits, force)
        return
    try:
        to = to or (Format.JSONL if output in (None, Path("-")) else Format.from_path(output))
    except CorpusError as error:
        raise OptionError(str(error)) from error
    system = system or gold is not None
    if system and to is Format.GAP:
        to = Format.GAP_ANSWERS
    input_paths = [*inputs, gold] if gold else inputs
    if to is not Format.BRAT:
        check_output_file(output, input_paths, force)
    elif output is None or output == Path("-") or output.suffix == ".ann":
        raise OptionError("brat has several files. Specify --to brat and a directory as --output.")
    else:
        check_output_directory(output, input_paths, force)
    complete = parse_completeness_options(partial_gold, complete_gold)
    input_encoding = system_encoding if system and system_encoding else encoding
    documents = corpora.read(
        inputs, prefix, system=system, encoding=input_encoding, complete=complete
    )
    if gold is not None:
        gold_documents = corpora.read(gold, encoding=encoding)
        print_notes(*corpora.describe_repairs(gold_documents))
        pairs = corpora.pair_documents(gold_documents, documents)
        check_roles(pairs)
        documents = [project_onto_gold(key, response, to) for key, response in pairs]
    elif system:
        _check_system_chains(documents)
    elif prefix is None:
        print_notes(*_describe_omitted_chains(documents, to))
    print_notes(*corpora.describe_repairs(documents))
    if not any(document.clusters for document in documents):
        print_notes("The input marks no mentions.")
    if to is Format.BRAT and output:
        with open_output_directory(output, input_paths) as directory:
            marked = map(corpora.mark_as_prediction, documents) if system else documents
            corpora.write_brat(marked, directory)
        return
    if rebuild and to in (Format.CONLL, Format.CONLLU):
        documents = [replace(document, original=None) for document in documents]
    with open_output_file(output) as stream:
        corpora.write(documents, stream, to, output_prefix or (SYSTEM_PREFIX if system else None))


def _check_system_chains(documents: list[Document]) -> None:
    """Raise CorpusError if the system's chains could be "clusters" or another key."""
    for source in filter(None, dict.fromkeys(document.chain_source for document in documents)):
        candidates = [name for name in source.other_names if "gold" not in name]
        if candidates and source.name == "clusters" and not source.is_explicit:
            raise CorpusError(
                f"{source.file} has chains in 'clusters', which may be a copy of the gold, and in "
                f"{', '.join(map(repr, candidates))}. Select the system's with --prefix."
            )


def _describe_omitted_chains(documents: list[Document], to: Format) -> Iterator[str]:
    """Yield a note for each file that has other chains, which only its own format keeps."""
    for source, original in {d.chain_source: d.original for d in documents}.items():
        is_json = isinstance(original, dict)
        lossless_formats = (Format.JSONL, Format.JSONL_TOKENS) if is_json else (Format.SPACY,)
        if source and source.other_names and to not in lossless_formats:
            yield (
                f"{source.file}: converted the chains in {source.name!r}, and left out those in "
                f"{', '.join(map(repr, source.other_names))}. To convert a system's chains, pass "
                "--system, or name them with --prefix."
            )


def _convert_public_corpora(
    public_directories: list[Path], output: Path, litbank_splits: Path, force: bool
) -> None:
    corpus_directories = public.find_corpora(public_directories)
    missing_notes = [
        public.describe_missing_corpus(name)
        for name in public.CORPORA
        if name not in corpus_directories
    ]
    if not corpus_directories:
        searched_paths = ", ".join(map(str, public_directories)) or "the empty --public"
        raise ValueError("\n".join([f"There is no corpus in {searched_paths}.", *missing_notes]))
    output_paths = {
        (name, split): output / f"{name}-{split}.jsonl"
        for name in corpus_directories
        for split in public.CORPORA[name].splits
    }
    check_output_files(output_paths.values(), [litbank_splits], force)
    for (name, split), path in output_paths.items():
        documents = public.read_split(name, split, corpus_directories[name], litbank_splits)
        with open_output_file(path) as stream:
            corpora.write(documents, stream, Format.JSONL)
        typer.echo(f"{path}: {len(documents)} documents, from {corpus_directories[name]}")
        print_notes(*corpora.describe_repairs(documents))
    print_notes(*missing_notes)
