"""Fine-tune a teacher on gold documents, or distil a student from a teacher's targets."""

import gc
import os
import random
import time
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import torch
import typer
from torch import nn
from torch.utils.data import DataLoader

from spacy_arhybrid.resolvers.neural.pieces import PieceEncoder
from spacy_arhybrid.resolvers.neural.windows import WindowShape

from .augmentation import Augmenter
from .batches import load_piece_encoder, move_batch
from .checkpoints import (
    list_parameters,
    load_model,
    load_training_state,
    save_model,
    save_training_state,
)
from .documents import read_documents
from .loss import compute_link_loss, compute_losses
from .model import CorefModel, LinkScorer, LoraLinear, gather_rows
from .names import FirstNames
from .pruning import build_pruners
from .sampling import BatchStream, Example, collate_examples, group_examples
from .targets import build_gold_targets, read_targets

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WARMUP_SHARE = 0.03
BROAD_LOSS_WEIGHT = 0.4
EARLY_EXIT_PROBABILITY = 0.2
REPORT_COUNT = 8
CHECKPOINT_INTERVAL_SECONDS = 300
# Kernels are compiled in these steps, so the schedule starts after them.
UNTIMED_STEP_COUNT = 8


def read_gold_examples(path: Path) -> list[Example]:
    return [Example(document, build_gold_targets(document)) for document in read_documents(path)]


def enable_mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


@torch.no_grad()
@torch.compiler.set_stance("force_eager")
def evaluate_model(
    model: CorefModel, examples: list[Example], encoder: PieceEncoder, width: int
) -> str:
    """Return the link loss and the accuracy of pronouns' referents, given gold clusters."""
    corpora = defaultdict(list)
    for example in examples:
        corpora[example.document.id[:3]].append(example)
    model.eval()
    results = []
    for name, corpus in corpora.items():
        totals = torch.zeros(3, device=DEVICE)
        for group in group_examples(corpus, 8000):
            batch = collate_examples(group, encoder, WindowShape(width, width // 4, 16))
            batch = move_batch(batch, DEVICE)
            with enable_mixed_precision():
                losses, counts = compute_losses(model, model.encode_words(batch), batch)
            totals += torch.cat([losses[:1], counts])
        loss, correct_count, count = totals.tolist()
        results.append(f"{name} {100 * correct_count / count:.1f} (loss {loss / count:.2f})")
    model.train()
    return ", ".join(results)


def build_optimizer(
    model: CorefModel, auxiliary: nn.Module, learning_rate: float, head_learning_rate: float
) -> torch.optim.Optimizer:
    groups = defaultdict(list)
    for name, parameter in (*model.named_parameters(), *auxiliary.named_parameters()):
        if parameter.requires_grad:
            peak_rate = learning_rate if name.startswith("encoder.") else head_learning_rate
            groups[peak_rate, 0.05 if parameter.ndim > 1 else 0.0].append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak_rate": peak_rate, "weight_decay": weight_decay}
            for (peak_rate, weight_decay), parameters in groups.items()
        ],
        betas=(0.9, 0.98),
        eps=1e-7,
        fused=True,
    )


def train_model(
    encoder_directory: Path,
    data_directory: Path,
    output_path: Path,
    seconds: Annotated[float, typer.Option(help="The training time, which the schedule follows.")],
    learning_rate: Annotated[float, typer.Option(help="The encoder's peak learning rate.")],
    batch_words: Annotated[int, typer.Option(help="The padded size of a batch.")],
    window_width: Annotated[
        list[int], typer.Option(help="Each batch takes one of these at random.")
    ],
    head_learning_rate: float = 7e-4,
    lora_rank: int = 0,
    dropout: float = 0.1,
    initial_weights: Path | None = None,
    targets: Annotated[
        Path | None, typer.Option(help="A teacher's targets for text.jsonl.xz.")
    ] = None,
    temperature: float = 1.0,
    gold_pass_count: Annotated[
        float, typer.Option(help="Passes over the gold for each pass over the labelled text.")
    ] = 1,
    early_exit: Annotated[
        int | None, typer.Option(help="Also train this many layers alone.")
    ] = None,
    prune_to: Annotated[
        tuple[int, int] | None, typer.Option(help="Heads and units in a layer.")
    ] = None,
    quantize: bool = True,
    compile_layers: bool = False,
    worker_count: int = 1,
    seed: int = 0,
) -> None:
    """Train a model. If it is interrupted, the same command resumes from its last checkpoint."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    state_path = output_path.with_name(f"{output_path.name}.state")
    # A resumed run must not repeat the first batches.
    seed += state_path.stat().st_mtime_ns if state_path.exists() else 0
    torch.manual_seed(seed)
    random.seed(seed)
    # cuDNN builds a kernel for every new batch shape.
    torch.backends.cuda.enable_cudnn_sdp(False)
    encoder = load_piece_encoder(encoder_directory)
    gold = read_gold_examples(data_directory / "train.jsonl.xz")
    dev = read_gold_examples(data_directory / "dev.jsonl.xz")
    labelled = []
    if targets:
        documents = read_documents(data_directory / "text.jsonl.xz")
        labelled = list(
            map(Example._make, zip(documents, read_targets(targets, temperature), strict=True))
        )
    sample = gold + labelled[::5]
    augmenter = Augmenter(
        FirstNames(data_directory / "first_names.tsv"), (document for document, _ in sample)
    )
    stream = BatchStream(
        gold,
        labelled,
        gold_pass_count,
        augmenter,
        encoder,
        batch_words,
        window_width,
        not targets,
    )
    gc.freeze()
    batches = iter(
        DataLoader(
            stream,
            batch_size=None,
            num_workers=worker_count,
            pin_memory=DEVICE == "cuda",
            multiprocessing_context="fork",
            prefetch_factor=4,
        )
    )

    if initial_weights:
        model = load_model(encoder_directory, initial_weights, dropout)
    else:
        model = CorefModel(encoder_directory, lora_rank, dropout)
    # Predicting GUM's own scheme as well gives a teacher more supervision.
    broad_links = LinkScorer(model.encoder.config.hidden_size).to(DEVICE)
    model.to(DEVICE).train()
    for module in model.modules():
        if isinstance(module, LoraLinear) and DEVICE == "cuda":
            module.base.bfloat16()
    if compile_layers:
        for layer in model.encoder.encoder.layer:
            layer.compile(dynamic=True)
    optimizer = build_optimizer(model, broad_links, learning_rate, head_learning_rate)
    parameters = list_parameters(optimizer)
    pruners = build_pruners(model, *prune_to) if prune_to else []

    elapsed = load_training_state(state_path, optimizer) if state_path.exists() else 0.0
    saved_at, report_count = elapsed, int(elapsed / seconds * REPORT_COUNT)
    word_count, recent_losses = 0, []
    for step, batch in enumerate(batches):
        if step <= UNTIMED_STEP_COUNT:
            start_time = time.monotonic() - elapsed
        elapsed = time.monotonic() - start_time
        progress = min(elapsed / seconds, 1)
        for group in optimizer.param_groups:
            factor = min(progress / WARMUP_SHARE, (1 - progress) / (1 - WARMUP_SHARE))
            group["lr"] = group["peak_rate"] * factor
        word_count += int((batch["forms"] >= 0).sum())
        batch = move_batch(batch, DEVICE)
        layer_count = early_exit if random.random() < EARLY_EXIT_PROBABILITY else None
        with enable_mixed_precision():
            words = model.encode_words(batch, layer_count)
            losses, _ = compute_losses(model, words, batch)
            loss = losses.sum()
            if stream.has_broad_targets:
                candidates = batch["candidates"]
                scores = broad_links(gather_rows(words, candidates), candidates, batch["forms"])
                loss = loss + BROAD_LOSS_WEIGHT * compute_link_loss(scores, batch, "broad_")[0]
        (loss / batch_words).backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        for pruner in pruners:
            pruner.prune_columns(progress)
        optimizer.zero_grad()
        recent_losses.append(losses.detach() / batch_words)
        if int(progress * REPORT_COUNT) > report_count:
            report_count = int(progress * REPORT_COUNT)
            means = " ".join(f"{mean:.4f}" for mean in torch.stack(recent_losses).mean(0).tolist())
            results = evaluate_model(model, dev, encoder, max(window_width))
            print(
                f"{progress:.0%} step {step} words {word_count} loss {means}; {results}", flush=True
            )
            recent_losses.clear()
        if progress == 1:
            break
        if elapsed - saved_at > CHECKPOINT_INTERVAL_SECONDS:
            save_training_state(state_path, optimizer, elapsed)
            save_model(model, output_path, is_quantized=quantize)
            saved_at = elapsed
    save_model(model, output_path, is_quantized=quantize)
    state_path.unlink(missing_ok=True)


if __name__ == "__main__":
    typer.run(train_model)
