"""Splits a stream into batches by the size of its items."""

from collections.abc import Callable, Iterable, Iterator


def split_into_batches[Item](
    stream: Iterable[Item],
    get_size: Callable[[Item], int],
    target_size: int,
    max_items: int | None = None,
) -> Iterator[list[Item]]:
    """Yield lists of at most `max_items`, each ending with the item that reaches `target_size`.

    Unlike spaCy's `minibatch_by_words`, it never reads past the end of the batch that it yields.
    """
    batch, batch_size = [], 0
    for item in stream:
        batch.append(item)
        batch_size += get_size(item)
        if batch_size >= target_size or (max_items is not None and len(batch) >= max_items):
            yield batch
            batch, batch_size = [], 0
    if batch:
        yield batch
