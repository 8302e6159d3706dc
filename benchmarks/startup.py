"""Time and memory before the first result.

Fresh interpreters import this module to run its probes, so it must import nothing of the plugin.
"""

from collections.abc import Iterator
from importlib import import_module

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .measuring import Measurement, measure_peak_megabytes, run_in_new_process, time_call
lazy from .workload import Workload


def measure_startup(workload: Workload) -> Iterator[Measurement]:
    """The entry point's import, and add_pipe with the first Doc, which includes lazy loading."""
    text = workload.articles[0].text[:200]
    yield Measurement(
        "importing the entry point", 1000 * run_in_new_process(_time_import), "ms", 50
    )
    name = 'add_pipe("hybrid_selector") and a first Doc'
    load_seconds, seconds = run_in_new_process(_time_load_and_resolve, workload.model, text)
    yield Measurement(name, 100 * seconds / load_seconds, "% of load")
    yield Measurement(name, 1000 * seconds, "ms", 1000)
    yield Measurement(name, run_in_new_process(_measure_megabytes, workload.model, text), "MB", 50)


def _time_import() -> float:
    return time_call(import_module, "spacy_arhybrid.factories")[0]


def _add_and_resolve(nlp: Language, doc: Doc) -> None:
    nlp.add_pipe("hybrid_selector")(doc)


def _time_load_and_resolve(model: str, text: str) -> tuple[float, float]:
    load_seconds, nlp = time_call(spacy.load, model)
    return load_seconds, time_call(_add_and_resolve, nlp, nlp(text))[0]


def _measure_megabytes(model: str, text: str) -> float:
    nlp = spacy.load(model)
    return measure_peak_megabytes(_add_and_resolve, nlp, nlp(text))
