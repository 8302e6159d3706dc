"""Parses, resolves and renders a stream of documents in order, in this process or in several.

`nlp.pipe(n_process=...)` would send every Doc back with its tensor, and leave the rewriting to
one process. Here a worker returns only the rendered output.
"""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from multiprocessing.queues import Queue
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ...batches import split_into_batches
from ..user_code import import_code
from .documents import InputDocument
from .rendering import Fragment, Renderer
lazy from ...evaluation.runner import has_chains

# About a second of work: enough to amortize serialization, little enough to balance the load.
BATCH_CHARACTERS = 20_000
BATCH_DOCUMENTS = 256
# How far reading may run ahead of writing. This bounds the memory.
BATCHES_PER_WORKER = 4


class Task(NamedTuple):
    document: InputDocument
    renderer: Renderer
    target_index: int


class Result(NamedTuple):
    fragment: Fragment | None
    # Those of the job's `external_sources` that had chains on the Doc.
    external_sources: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Job:
    nlp: Language
    # The names under which the pipeline reads other systems' chains.
    external_sources: tuple[str, ...] = ()
    # The files of --code.
    code_paths: tuple[Path, ...] = ()

    def run_batch(self, batch: list[Task]) -> list[Result]:
        results = []
        # The memory zone frees the batch's strings, or the vocabulary would grow with the input.
        with self.nlp.memory_zone():
            texts = [
                task.document.create_input(self.nlp)
                for task in batch
                if task.document.is_resolvable
            ]
            docs = iter(list(self.nlp.pipe(texts)))
            for document, renderer, _ in batch:
                if not document.is_resolvable:
                    results.append(Result(renderer.render_unresolved(document)))
                    continue
                doc = next(docs)
                sources = frozenset(name for name in self.external_sources if has_chains(doc, name))
                results.append(Result(renderer.render_document(doc, document), sources))
        return results


def run_tasks(
    job: Job, tasks: Iterable[Task], process_count: int
) -> Generator[tuple[Task, Result]]:
    """Yield each task with its result. Closing the generator stops the workers."""
    task_batches = split_into_batches(
        tasks, lambda task: task.document.character_count, BATCH_CHARACTERS, BATCH_DOCUMENTS
    )
    if process_count > 1:
        yield from _run_in_workers(job, task_batches, process_count)
        return
    for batch in task_batches:
        yield from zip(batch, job.run_batch(batch), strict=True)


def _run_in_workers(
    job: Job, task_batches: Iterable[list[Task]], process_count: int
) -> Generator[tuple[Task, Result]]:
    pending: deque[tuple[list[Task], Future[list[Result]]]] = deque()
    # The default, forkserver, leaves its socket's directory behind if this process is killed.
    context = multiprocessing.get_context("spawn")
    # As an argument, the job would block `submit` until the worker has started, and a signal in
    # that interval would leave a worker that the pool cannot terminate.
    job_queue: Queue[bytes] = context.Queue()
    job_queue.cancel_join_thread()
    # A worker must import the files that define the pipeline's classes before it unpickles them.
    pickled_job = pickle.dumps(job)
    for _ in range(process_count):
        job_queue.put(pickled_job)
    worker_arguments = job.code_paths, job_queue
    pool = ProcessPoolExecutor(process_count, context, _initialize_worker, worker_arguments)
    try:
        for batch in task_batches:
            pending.append((batch, pool.submit(_run_batch, batch)))
            if len(pending) >= BATCHES_PER_WORKER * process_count:
                oldest_batch, future = pending.popleft()
                yield from zip(oldest_batch, future.result(), strict=True)
        for batch, future in pending:
            yield from zip(batch, future.result(), strict=True)
    except BrokenProcessPool as error:
        raise OSError(
            "A worker process was killed, most likely for lack of memory. Use a lower "
            "--n-process, or shorter texts."
        ) from error
    except BaseException:
        # `shutdown` would wait for the running batches, which can take minutes.
        pool.terminate_workers()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


# A worker's job, sent once rather than with every batch.
_job: Job


def _initialize_worker(code_paths: Iterable[Path], job_queue: Queue[bytes]) -> None:
    global _job
    # Ctrl-C signals the whole process group, and the parent handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import_code(code_paths)
    _job = pickle.loads(job_queue.get())  # noqa: S301 (the parent process sent it)


def _exit_with_parent() -> None:
    """Exit when the parent does, as it cannot stop its workers after SIGKILL."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_batch(batch: list[Task]) -> list[Result]:
    return _job.run_batch(batch)
