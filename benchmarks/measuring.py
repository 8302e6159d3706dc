"""Measurements of CPU time and memory."""

import multiprocessing
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any
lazy import resource

MEMORY_LIMIT_MB = 4000
CPU_LIMIT_SECONDS = 300


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    unit: str
    maximum: float | None = None
    minimum: float | None = None

    def __str__(self) -> str:
        line = f"{self.name:<62}{self.value:>10,.1f} {self.unit:<12}"
        if self.maximum is not None:
            return f"{line}<= {self.maximum:<5g}{_format_status(self.value <= self.maximum)}"
        if self.minimum is not None:
            return f"{line}>= {self.minimum:<5g}{_format_status(self.value >= self.minimum)}"
        return line.rstrip()


def _format_status(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def compare_to_parse(
    name: str, seconds: float, parse_seconds: float, maximum: float | None = None
) -> Measurement:
    """Return `seconds` as a percentage of `parse_seconds`."""
    return Measurement(name, 100 * seconds / parse_seconds, "% of parse", maximum)


def time_call[Result](
    function: Callable[..., Result], *args: Any, **kwargs: Any
) -> tuple[float, Result]:
    """Return the CPU seconds of a call to `function`, and its result."""
    start = time.process_time()
    result = function(*args, **kwargs)
    return time.process_time() - start, result


def time_iteration[Result](items: Iterable[Result]) -> tuple[float, list[Result]]:
    """Return the CPU seconds needed to exhaust `items`, and the items."""
    return time_call(lambda: list(items))


def measure_peak_megabytes(function: Callable[..., object], *args: Any) -> float:
    """Return the peak memory that Python, numpy and spaCy allocate during the call."""
    tracemalloc.start()
    try:
        function(*args)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def run_in_new_process[Result](function: Callable[..., Result], *args: Any) -> Result:
    """Call `function` in a new interpreter, under the memory and CPU limits."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_resource_limits) as pool:
        return pool.submit(function, *args).result()


def _set_resource_limits() -> None:
    if sys.platform == "win32":  # Windows has no `resource` module.
        return
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_MB * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS,) * 2)
