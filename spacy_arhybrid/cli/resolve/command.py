"""`arhybrid resolve`: text in; rewritten text, links or chains out."""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language
lazy from tqdm import tqdm

from ...corpora.files import is_compressed
from ..common import (
    DEFAULT_ENCODING,
    DEFAULT_MODEL,
    EncodingOption,
    ModelOption,
    OptionError,
    check_choice,
    load_model,
    print_notes,
)
from ..output import (
    ForceOption,
    check_output_directory,
    check_output_files,
    get_file_id,
    open_output_file,
)
from ..user_code import CodeOption, import_code
from .chunks import ChunkRenderer
from .collection import CollectionRenderer, write_collection
from .documents import Reader
from .rendering import JSON_FORMATS, Fragment, OutputFormat, Renderer, write_fragments
from .sources import (
    DEFAULT_TEXT_FIELD,
    STANDARD_INPUT,
    TABLE_DELIMITERS,
    InputFormat,
    Source,
    SourceFinder,
)
from .targets import (
    Target,
    create_collision_error,
    get_output_format,
    is_output_directory,
    plan_output_directory,
    plan_output_file,
)
from .workers import Job, Result, Task, run_tasks
lazy from ...evaluation.runner import describe_missing_sources, get_external_sources
lazy from ...pipeline.component import LinkingComponent
lazy from ...selection import PRESETS


@dataclass
class FailureLog:
    """Prints and counts the files and records that could not be resolved."""

    count: int = 0

    def report_failure(self, message: str) -> None:
        self.count += 1
        print_notes(f"Error: {message}")


def resolve(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Text, Markdown, HTML, JSON, CSV or TSV files, or directories. By default -, "
            "standard input.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, or a directory/ for one file per input. By default standard output.",
        ),
    ] = None,
    format: Annotated[
        OutputFormat | None,
        typer.Option("--format", "-f", help="By default the output's suffix, or else the input's."),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Add each pronoun's proposals, reasons and confidence."),
    ] = False,
    model: ModelOption = DEFAULT_MODEL,
    code: CodeOption = None,
    preset: Annotated[
        str | None, typer.Option(help="balanced (the default), fast, accurate or barbu2002.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A directory that contains the accurate preset's encoder.")
    ] = None,
    rewrite_threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The minimum confidence for a replacement.")
    ] = None,
    descriptions: Annotated[
        bool,
        typer.Option("--descriptions", help='Also replace descriptions, such as "the retailer".'),
    ] = False,
    chunk_words: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Write chunks of at most N words that each stand alone."
        ),
    ] = None,
    input_format: Annotated[
        InputFormat | None,
        typer.Option(help="One document in each file, on each line, or in each record."),
    ] = None,
    text_field: Annotated[
        str, typer.Option(help="The field or column that contains the text.")
    ] = DEFAULT_TEXT_FIELD,
    field_prefix: Annotated[
        str, typer.Option(help="A prefix for the fields that are added.", show_default=False)
    ] = "",
    encoding: EncodingOption = DEFAULT_ENCODING,
    max_length: Annotated[
        int | None,
        typer.Option(
            min=1, help="The maximum characters in a document. By default nlp.max_length."
        ),
    ] = None,
    n_process: Annotated[
        int, typer.Option("--n-process", "-n", min=1, help="The number of worker processes.")
    ] = 1,
    force: ForceOption = False,
) -> None:
    """Resolve the pronouns of a text, and write it rewritten, or its links and chains."""
    import_code(code)
    check_choice("--preset", preset, PRESETS)
    paths, failures = files or [STANDARD_INPUT], FailureLog()
    output_path = None if output is None or output == "-" else Path(output)
    output_directory = (
        output_path if output_path and output and is_output_directory(output, paths) else None
    )
    is_collection = format is OutputFormat.BRAT
    if is_collection and (output_directory := output_path) is None:
        raise OptionError("--format brat writes a directory. Name it with --output.")
    finder = SourceFinder(
        input_format, encoding, text_field, failures.report_failure, output_directory
    )
    all_sources = finder.find_sources(paths)
    if not (sources := finder.detect_formats(all_sources)):
        raise typer.Exit(1)
    if input_format is None:
        _check_text_field(text_field, sources)
    if chunk_words is not None:
        format = _choose_chunk_format(format, None if output_directory else output_path, explain)
    if output_directory is None or is_collection:
        targets = [plan_output_file(sources, output_path, format)]
    else:
        targets = plan_output_directory(sources, output_directory, format)
    for target in targets:
        if explain and target.format not in (OutputFormat.TEXT, *JSON_FORMATS):
            raise OptionError(f"--explain needs --format text, jsonl or json, not {target.format}.")
        if descriptions and target.format not in (
            OutputFormat.TEXT,
            *JSON_FORMATS,
            *TABLE_DELIMITERS,
        ):
            raise OptionError(
                f"--descriptions needs a format with rewritten text, not {target.format}."
            )
    output_paths = [target.path for target in targets if target.path is not None]
    input_paths = [*(source.path for source in all_sources), *(code or ())]
    if is_collection:
        check_output_directory(output_paths[0], [*paths, *input_paths], force)
    else:
        check_output_files(output_paths, input_paths, force)

    nlp = _load_pipeline(model, preset, encoder, rewrite_threshold, chunk_words is not None)
    nlp.max_length = max_length or nlp.max_length
    renderer = Renderer(OutputFormat.TEXT, explain, field_prefix, descriptions=descriptions)
    if chunk_words is not None:
        renderer = ChunkRenderer(**vars(renderer), max_words=chunk_words, text_field=text_field)
    elif is_collection:
        renderer = CollectionRenderer(**vars(renderer))
    renderers = [_configure_renderer(renderer, target) for target in targets]
    tasks = _create_tasks(targets, renderers, text_field, nlp.max_length)
    # A progress bar would interleave with results that go to the same terminal.
    show_progress = sys.stderr.isatty() and not (output_path is None and sys.stdout.isatty())
    job = Job(nlp, tuple(get_external_sources(nlp)), tuple(code or ()))
    total_size = _compute_total_size(sources)
    with (
        tqdm(
            total=total_size, unit="B", unit_scale=True, disable=not show_progress
        ) as progress_bar,
        closing(_resolve_tasks(job, tasks, n_process, failures, progress_bar)) as results,
    ):
        if is_collection:
            documents = (result.fragment for _, result in results if result.fragment is not None)
            write_collection(documents, output_paths[0], input_paths)
        else:
            _write_targets(results, targets, renderers)
    if failures.count:
        print_notes(
            f"{failures.count} file(s) or record(s) failed. Any others were resolved and written."
        )
        raise typer.Exit(1)


def _check_text_field(text_field: str, sources: Sequence[Source]) -> None:
    """Reject --text-field without records: a table would be rewritten as one text."""
    if text_field != DEFAULT_TEXT_FIELD and all(s.format is InputFormat.TEXT for s in sources):
        raise ValueError(
            f"{sources[0]} is neither JSON nor a table with a column {text_field!r}. Correct or "
            "omit --text-field, or specify --input-format."
        )


def _choose_chunk_format(
    format: OutputFormat | None, path: Path | None, explain: bool
) -> OutputFormat:
    format = format or (path and get_output_format(path)) or OutputFormat.JSONL
    if format not in JSON_FORMATS:
        raise OptionError(f"--chunk-words needs --format jsonl or json, not {format}.")
    if explain:
        raise OptionError("--explain cannot be combined with --chunk-words. Omit one of them.")
    return format


def _load_pipeline(
    model: str,
    preset: str | None,
    encoder: str | None,
    rewrite_threshold: float | None,
    singletons: bool,
) -> Language:
    """Load `model`, and add a selector unless it was saved with a component of this package."""
    nlp = load_model(model)
    options = {"preset": preset, "encoder": encoder}
    config = {name: value for name, value in options.items() if value is not None}
    if not any(isinstance(pipe, LinkingComponent) for _, pipe in nlp.pipeline):
        if encoder is not None and preset != "accurate":
            raise OptionError("--encoder requires --preset accurate.")
        nlp.add_pipe("hybrid_selector", config=config)
    elif config:
        raise ValueError(f"{model} has its own resolver. Omit --preset and --encoder.")
    for _, pipe in nlp.pipeline:
        if not isinstance(pipe, LinkingComponent):
            continue
        if rewrite_threshold is not None:
            pipe.settings = replace(pipe.settings, rewrite_threshold=rewrite_threshold)
        if singletons:
            pipe.settings = replace(pipe.settings, singletons=True)
    return nlp


def _configure_renderer(renderer: Renderer, target: Target) -> Renderer:
    """Return the renderer of the target's header, which is that of its first table."""
    layout = next((source.layout for source in target.sources if source.layout), None)
    return replace(renderer, format=target.format, input_layout=layout, output_layout=layout)


def _create_tasks(
    targets: Sequence[Target], renderers: Sequence[Renderer], text_field: str, max_length: int
) -> Iterator[Task]:
    for target_index, (target, renderer) in enumerate(zip(targets, renderers, strict=True)):
        reader = Reader(
            text_field, max_length, renderer.added_fields, target.format in TABLE_DELIMITERS
        )
        for source in target.sources:
            source_renderer = replace(renderer, input_layout=source.layout)
            for document in reader.read_documents(source):
                yield Task(document, source_renderer, target_index)


def _compute_total_size(sources: Sequence[Source]) -> int | None:
    if any(is_compressed(source.path) or not source.path.is_file() for source in sources):
        return None
    return sum(source.path.stat().st_size for source in sources)


def _resolve_tasks(
    job: Job,
    tasks: Iterable[Task],
    process_count: int,
    failures: FailureLog,
    progress_bar: tqdm,
) -> Generator[tuple[Task, Result]]:
    """Yield each task with its result, reporting progress, failures and missing external chains."""
    missing_sources, has_resolved_document = set(job.external_sources), False
    with closing(run_tasks(job, tasks, process_count)) as results:
        for task, result in results:
            if task.document.error is not None:
                with progress_bar.external_write_mode(sys.stderr):
                    failures.report_failure(task.document.error)
            missing_sources -= result.external_sources
            has_resolved_document |= task.document.is_resolvable
            yield task, result
            progress_bar.update(task.document.character_count)
    print_notes(*describe_missing_sources(missing_sources if has_resolved_document else ()))


def _write_targets(
    results: Iterable[tuple[Task, Result]], targets: Sequence[Target], renderers: Sequence[Renderer]
) -> None:
    written_targets: dict[tuple[int, int], Target] = {}

    def write_target(index: int, fragments: Iterable[Fragment]) -> None:
        path = targets[index].path
        # On a case-insensitive file system, A.txt and a.txt collide only once one exists.
        if path and path.exists() and (other := written_targets.get(get_file_id(path))):
            raise create_collision_error(other, targets[index])
        with open_output_file(path) as stream:
            write_fragments(fragments, stream, renderers[index])
        if path:
            written_targets[get_file_id(path)] = targets[index]

    empty_target_indices = set(range(len(targets)))
    for index, group in groupby(results, key=lambda item: item[0].target_index):
        empty_target_indices.remove(index)
        fragments = (result.fragment for _, result in group if result.fragment is not None)
        # If every input of a target failed, an existing output file is kept.
        if (first_fragment := next(fragments, None)) is not None:
            write_target(index, chain([first_fragment], fragments))
    for index in sorted(empty_target_indices):
        write_target(index, ())
