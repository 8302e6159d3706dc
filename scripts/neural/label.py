"""Write the mean predictions of one or more teachers, as targets for the students."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import typer
from torch import Tensor
from torch.utils.data import DataLoader

from spacy_arhybrid.resolvers.neural.scorers import WordKind
from spacy_arhybrid.resolvers.neural.windows import WindowShape

from .batches import Batch, collate_inputs, group_by_length, load_piece_encoder, move_batch
from .checkpoints import load_model
from .documents import UNKNOWN, read_documents
from .loss import sum_by_cluster
from .model import CorefModel, gather_rows
from .targets import NO_ANTECEDENT, TARGET_COUNT, Targets, write_targets
from .train import DEVICE

WINDOW_SHAPE = WindowShape(512, 128, 24)
BATCH_WORDS = 40_000
MIN_MENTION_PROBABILITY = 0.02
# Some other words are kept too, as a student's own candidates will include such words.
RANDOM_CANDIDATE_SHARE = 0.02


def select_candidates(kinds: Tensor, batch: Batch) -> Tensor:
    """Return [documents, candidates]: ascending word indices, padded with `UNKNOWN`."""
    is_kept = (kinds[..., WordKind.NONE] < 1 - MIN_MENTION_PROBABILITY) | batch["is_pronoun"]
    is_kept |= torch.rand(is_kept.shape, device=DEVICE) < RANDOM_CANDIDATE_SHARE
    is_kept[:, 0] = True
    is_kept &= batch["forms"] >= 0
    row_count = max(int(is_kept.sum(1).max()), TARGET_COUNT)
    is_sorted_kept, indices = is_kept.byte().sort(dim=1, descending=True, stable=True)
    return indices.masked_fill(is_sorted_kept == 0, UNKNOWN)[:, :row_count]


def find_clusters(links: Tensor) -> Tensor:
    """Return each candidate's first mention, following the most probable antecedents."""
    rows = torch.arange(links.shape[1], device=DEVICE)
    clusters = torch.where(links[..., 0] < 0.5, links[..., 1:].argmax(-1), rows)
    for _ in range(len(rows).bit_length()):
        clusters = clusters.gather(1, clusters)
    return clusters


def label_batch(encoded: Sequence[tuple[CorefModel, Tensor]], batch: Batch) -> Iterator[Targets]:
    """`encoded` holds each teacher, with its word vectors for `batch`."""
    kinds = torch.stack([model.kinds(words).float().softmax(-1) for model, words in encoded]).mean(
        0
    )
    candidates, forms = select_candidates(kinds, batch), batch["forms"]
    links, spans = [], []
    for model, words in encoded:
        heads = gather_rows(words, candidates)
        links.append(model.links(heads, candidates, forms).softmax(-1))
        spans.append(model.spans(words, heads, candidates, forms).softmax(-1))
    mean_links, kinds = torch.stack(links).mean(0), gather_rows(kinds, candidates)
    clusters = find_clusters(mean_links)
    weights, columns = sum_by_cluster(mean_links, clusters).topk(TARGET_COUNT)
    offsets = torch.stack(spans).mean(0).argmax(-1)
    offsets = offsets.masked_fill(kinds[..., WordKind.NONE, None] > 0.5, UNKNOWN)
    tensors = candidates, clusters, columns + NO_ANTECEDENT, weights, kinds, offsets
    for arrays in zip(*(tensor.cpu().numpy() for tensor in tensors), strict=True):
        is_candidate = arrays[0] != UNKNOWN
        yield Targets(*(array[is_candidate] for array in arrays))


@torch.no_grad()
def label_documents(
    encoder_directory: Path,
    documents_path: Path,
    output_path: Path,
    teacher_paths: list[Path],
    worker_count: int = 1,
) -> None:
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.manual_seed(0)
    torch.backends.cuda.enable_cudnn_sdp(False)
    encoder, documents = load_piece_encoder(encoder_directory), read_documents(documents_path)
    groups = group_by_length(documents, BATCH_WORDS)
    loader = DataLoader(
        documents,  # type: ignore[arg-type]
        batch_sampler=groups,
        collate_fn=lambda group: collate_inputs(group, encoder, WINDOW_SHAPE),
        num_workers=worker_count,
        multiprocessing_context="fork",
    )
    batches = iter(loader)
    teachers = [load_model(encoder_directory, path).to(DEVICE) for path in teacher_paths]
    for teacher in teachers:
        teacher.merge_lora()
        teacher.to(torch.float16 if DEVICE == "cuda" else torch.float32)
    targets: dict[int, Targets] = {}
    for group, inputs in zip(groups, batches, strict=True):
        batch = move_batch(inputs, DEVICE)
        encoded = [(teacher, teacher.encode_words(batch)) for teacher in teachers]
        targets.update(zip(group, label_batch(encoded, batch), strict=True))
    write_targets(output_path, [targets[index] for index in range(len(documents))])


if __name__ == "__main__":
    typer.run(label_documents)
