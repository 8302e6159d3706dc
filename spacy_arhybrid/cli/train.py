"""`arhybrid train`: a selector for the user's own corpus, or the data that ships."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language

from .. import corpora
from ..extras import require_extra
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
from .output import ForceOption, check_output_directory, open_output_directory
from .user_code import CodeOption, import_code
lazy from ..resolvers import create_untrained_member
lazy from ..selection import DEFAULT_PRESET, PRESETS
lazy from ..training.custom_corpus import TrainingOptions, train_selector
lazy from ..training.export import find_selector, prepare_for_export
lazy from ..training.shipped import train_shipped
lazy from ..training.uncorrected import mark_corrected


def train(
    files: Annotated[
        list[Path], typer.Argument(help="Gold corpora: files or directories, in any format.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The directory for the trained pipeline.")
    ],
    model: ModelOption = DEFAULT_MODEL,
    code: CodeOption = None,
    preset: Annotated[
        str | None, typer.Option(help="Whose members and tables to start from. [default: balanced]")
    ] = None,
    encoder: shared.EncoderOption = None,
    external: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILE",
            help="Another system's chains for the same texts, as one more member. The trained "
            "pipeline reads them from the span groups NAME_N, or the extension NAME. Repeatable.",
        ),
    ] = None,
    member: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A registered member to add. Repeatable."),
    ] = None,
    tables_only: Annotated[
        bool, typer.Option("--tables-only", help="Learn the members' reliability and no more.")
    ] = False,
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", help="Do not start from the shipped weights."),
    ] = False,
    hold_out: Annotated[
        float,
        typer.Option(
            min=0, max=0.5, help="The share of documents that measure the gain. 0 trains on all."
        ),
    ] = 0.2,
    keep_uncorrected: Annotated[
        bool,
        typer.Option(
            "--keep-uncorrected", help="Also train on a resolver's output that has no edit."
        ),
    ] = False,
    partial_gold: shared.PartialGoldOption = False,
    complete_gold: shared.CompleteGoldOption = False,
    gold_prefix: shared.GoldPrefixOption = None,
    system_prefix: shared.SystemPrefixOption = None,
    encoding: EncodingOption = DEFAULT_ENCODING,
    system_encoding: shared.SystemEncodingOption = None,
    cache: shared.CacheOption = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same weights.")] = 0,
    shipped: Annotated[
        bool,
        typer.Option(
            "--shipped",
            help="Rebuild the package's data from the directory that `convert` wrote (needs the "
            "train extra).",
        ),
    ] = False,
    taught: Annotated[
        Path | None, typer.Option(help="With --shipped: the weights that the ranker starts from.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Train hybrid_selector on gold chains, and save a pipeline that spacy.load takes.

    If --model is a pipeline with a hybrid_selector or with external resolvers, they are trained.
    """
    import_code(code)
    check_choice("--preset", preset, PRESETS)
    if encoder is not None and preset != "accurate":
        raise OptionError("--encoder requires --preset accurate.")
    if shipped:
        if preset or external or member not in (None, ["encoder_resolver"]):
            raise OptionError(
                "--shipped takes no --preset or --external, and no --member but encoder_resolver. "
                "Drop them."
            )
        require_extra("train", "--shipped needs")
        if member:
            require_extra("encoder", "encoder_resolver needs")
        inputs = [*files, *filter(None, [taught]), *(code or ())]
        check_output_directory(output, inputs, force)
        nlp = load_model(model)
        with tempfile.TemporaryDirectory() as directory_name:
            directory = Path(directory_name)
            train_shipped(
                files[0],
                directory,
                nlp,
                with_encoder=bool(member),
                distilled_directory=taught,
                cache=cache,
                seed=seed,
            )
            _save_result(partial(shutil.copytree, directory, dirs_exist_ok=True), output, inputs)
        print_notes(f"Wrote the weights and tables to {output}.")
        return
    if taught:
        raise OptionError("--taught goes with --shipped. To start from your own, give --model.")
    if tables_only and from_scratch:
        raise OptionError(
            "--tables-only keeps the weights, and --from-scratch drops them. Give one."
        )
    systems = _parse_external_options(external or [])
    inputs = [*files, *systems.values(), *(code or ())]
    check_output_directory(output, [*inputs, Path(model)], force)
    nlp = load_model(model)
    if not tables_only:
        _require_training_extras(nlp, preset, member or [], from_scratch)
    gold = shared.read_gold(
        files, gold_prefix, partial_gold, complete=complete_gold, encoding=encoding
    )
    system_documents = {
        name: _read_system(path, name, gold, system_prefix, system_encoding or encoding)
        for name, path in systems.items()
    }
    # The copy that is saved never sees the corpus. It is loaded first, so that a failure to load
    # it cannot lose the trained weights.
    output_nlp = load_model(model)
    if encoder is not None:
        for pipeline in (nlp, output_nlp):
            _add_accurate_selector(pipeline, model, encoder)
        preset = None
    if not keep_uncorrected:
        is_corrected = mark_corrected(nlp, gold, preset, cache, print_notes)
        gold = list(compress(gold, is_corrected))
        for name, documents in system_documents.items():
            system_documents[name] = list(compress(documents, is_corrected))
    options = TrainingOptions(tables_only, from_scratch, cache, seed, hold_out)
    ensemble, report = train_selector(
        nlp, gold, preset, member or [], system_documents, options, print_notes
    )
    prepare_for_export(output_nlp, ensemble, preset)
    try:
        _save_result(output_nlp.to_disk, output, inputs)
        typer.echo(str(ensemble.tables))
    finally:
        # After the tables, which are longer than a terminal's screen.
        if report:
            print_notes(report)
    print_notes(
        f"Saved to {output}. Load it with spacy.load, or give it to the selector as `model`."
    )


def _add_accurate_selector(nlp: Language, model: str, encoder: str) -> None:
    if find_selector(nlp):
        raise ValueError(f"{model} has its own selector. Omit --preset and --encoder.")
    # The saved pipeline must find the directory from any working directory.
    path = Path(encoder).expanduser()
    encoder = str(path.resolve()) if path.exists() else encoder
    nlp.add_pipe("hybrid_selector", config={"preset": "accurate", "encoder": encoder})


def _save_result(write: Callable[[Path], object], output: Path, inputs: Sequence[Path]) -> None:
    """Call `write` for `output` or, if that fails, for a recovery directory that is kept."""
    try:
        with open_output_directory(output, inputs) as staging_directory:
            write(staging_directory)
    except (OSError, ValueError) as error:
        recovery_directory = Path(tempfile.mkdtemp(prefix="arhybrid-trained-"))
        write(recovery_directory)
        raise ValueError(
            f"Cannot save to {output} ({error}). The result is in {recovery_directory}: move it "
            "to a permanent location."
        ) from error


def _read_system(
    path: Path, name: str, gold: Sequence[corpora.Document], prefix: str | None, encoding: str
) -> list[corpora.Document]:
    """Return the documents of `--external name=path`, in the order of `gold`."""
    if prefix is None and path.name.lower().removesuffix(".gz").endswith(".spacy"):
        prefix = name
    pairs = corpora.read_system(path, gold, prefix, encoding=encoding)
    gold_notes = corpora.describe_repairs(gold)
    for line in corpora.pairing_notes(pairs):
        if line not in gold_notes:
            print_notes(f"--external {name}: {line}")
    return [system for _, system in pairs]


def _require_training_extras(
    nlp: Language, preset: str | None, added_methods: list[str], from_scratch: bool
) -> None:
    selector = find_selector(nlp)
    methods = [*added_methods, *(() if selector else PRESETS[preset or DEFAULT_PRESET])]
    members = [
        *map(create_untrained_member, methods),
        *(selector.members.values() if selector else ()),
    ]
    for member in members:
        if member.training_extra and (from_scratch or member.is_incremental):
            subject = "--from-scratch" if from_scratch else f"Training {member.method}"
            require_extra(member.training_extra, f"{subject} needs")


def _parse_external_options(options: list[str]) -> dict[str, Path]:
    systems = {}
    for option in options:
        name, _, path = option.partition("=")
        if not name.isidentifier() or not path or name in systems:
            raise OptionError(
                "--external takes NAME=FILE, each with a name of its own made of letters, digits "
                f"and underscores, such as coref_clusters=theirs.jsonl, and got {option!r}."
            )
        systems[name] = Path(path)
    return systems
