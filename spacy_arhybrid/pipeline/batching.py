"""`__call__` and `pipe` for a component that works on a batch of Docs at once."""

from collections.abc import Iterable, Iterator

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..batches import split_into_batches

# Large enough to amortize numpy's overhead, and small enough to bound the memory use.
BATCH_TOKENS = 10_000


class BatchedPipe(Pipe):
    """Subclasses implement `annotate`, and raise a ValueError for a Doc that is invalid."""

    name: str

    def annotate(self, docs: list[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream of Docs lazily. Failures go to the pipeline's error handler."""
        for batch in split_into_batches(stream, len, BATCH_TOKENS, batch_size):
            yield from self._annotate_or_report(batch)

    def _annotate_or_report(self, docs: list[Doc]) -> Iterator[Doc]:
        try:
            self.annotate(docs)
        except Exception as error:  # noqa: BLE001 (the pipeline's handler decides)
            if len(docs) == 1 or not isinstance(error, ValueError):
                self.get_error_handler()(self.name, self, docs, error)
                return
        else:
            yield from docs
            return
        # Retry each Doc alone, so that a handler that skips the invalid ones loses no others.
        for doc in docs:
            yield from self._annotate_or_report([doc])
