"""The command that runs the benchmarks."""

import json
import os
import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from spacy_arhybrid.cli.common import (
    DEFAULT_MODEL,
    ModelOption,
    report_user_errors,
)
from spacy_arhybrid.cli.output import ForceOption, check_output_file, open_output_file

from . import annotation, commands, components, growth, rewriting, startup
from .workload import HELD_OUT_PATH, SAMPLE_PATH, Workload

SECTIONS = {
    section.__name__.removeprefix("measure_"): section
    for section in (
        components.measure_balanced,
        components.measure_fast,
        components.measure_factories,
        components.measure_extensions,
        rewriting.measure_chunks,
        rewriting.measure_messages,
        annotation.measure_analysis,
        annotation.measure_analysis_growth,
        annotation.measure_formats,
        startup.measure_startup,
        growth.measure_length,
        growth.measure_shapes,
        growth.measure_stream,
        commands.measure_commands,
        commands.measure_processes,
        commands.measure_training,
        components.measure_accurate,
        components.measure_encoder,
    )
}


def run_benchmarks(
    sections: Annotated[
        list[str] | None, typer.Argument(help=f"Some of: {', '.join(SECTIONS)}. All by default.")
    ] = None,
    texts: Annotated[
        list[Path] | None,
        typer.Option(
            help="A .txt file, or a corpus file or directory; may be repeated. By default "
            "corpus/gum-test.jsonl or, without it, the sample manuals."
        ),
    ] = None,
    scale: Annotated[
        float, typer.Option(min=0.001, help="Multiplies every size. The targets are for 1.")
    ] = 1.0,
    model: ModelOption = DEFAULT_MODEL,
    output: Annotated[
        Path | None, typer.Option(help="Also write the measurements as JSON.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Time spacy_arhybrid against the base model in the same run, in CPU time on one thread."""
    if unknown := set(sections or ()) - set(SECTIONS):
        raise ValueError(f"No section {min(unknown)!r}. Choose from: {', '.join(SECTIONS)}.")
    if Path(model).is_dir():
        model = str(Path(model).resolve())  # The commands run in another directory.
    workload = Workload(
        model, texts or [HELD_OUT_PATH if HELD_OUT_PATH.exists() else SAMPLE_PATH], scale
    )
    check_output_file(output, workload.paths, force)
    environment = {
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "python": platform.python_version(),
        "spacy": version("spacy"),
        "model": model,
        "texts": ", ".join(path.name for path in workload.paths),
        "words": sum(len(article.text.split()) for article in workload.articles),
        "scale": scale,
    }
    print("; ".join(f"{key}: {value}" for key, value in environment.items()))
    measurements: dict[str, list[dict]] = {}
    for name in sections or SECTIONS:
        print(f"\n{name}: {SECTIONS[name].__doc__}", flush=True)
        measurements[name] = []
        for measurement in SECTIONS[name](workload):
            print(f"  {measurement}", flush=True)
            measurements[name].append(asdict(measurement))
        if output:  # After each section, so that an interrupted run keeps its results.
            with open_output_file(output) as stream:
                stream.write(
                    json.dumps({**environment, "figures": measurements}, indent=2).encode()
                )


if __name__ == "__main__":
    typer.run(report_user_errors(run_benchmarks))
