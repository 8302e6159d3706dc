"""Label shards of text on a CPU, with the teacher's encoder in 8-bit arithmetic."""

import json
from pathlib import Path

import numpy as np
import torch
import typer

from spacy_arhybrid.resolvers.neural.conversion import convert_encoder
from spacy_arhybrid.resolvers.neural.runtime import TOKENIZER_FILE, encode_words, get_session
from spacy_arhybrid.resolvers.neural.windows import WindowShape

from .batches import collate_inputs
from .checkpoints import load_model
from .documents import read_documents, write_documents
from .export import describe_architecture
from .label import label_batch
from .targets import Targets, read_targets, write_targets

WINDOW_SHAPE = WindowShape(300, 56, 12)


@torch.no_grad()
def label_shards(
    encoder_directory: Path,
    teacher_path: Path,
    shard_directory: Path,
    data_directory: Path,
    pattern: str = "*.jsonl.xz",
) -> None:
    """Join the shards as text.jsonl.xz and targets.npz in DATA_DIRECTORY.

    Each shard's targets are kept beside it, so an interrupted run resumes.
    """
    if not (paths := sorted(shard_directory.glob(pattern))):
        raise typer.BadParameter(
            f"{shard_directory} has no {pattern}. Run scripts.neural.passages."
        )
    teacher = load_model(encoder_directory, teacher_path)
    teacher.merge_lora()
    weights = {name: weight.numpy() for name, weight in teacher.encoder.state_dict().items()}
    config = json.loads((encoder_directory / "config.json").read_bytes())
    files = convert_encoder(weights, describe_architecture(config))
    files[TOKENIZER_FILE] = (encoder_directory / TOKENIZER_FILE).read_bytes()
    session = get_session(str(teacher_path), lambda: files)
    all_documents, all_targets = [], []
    for path in paths:
        documents = read_documents(path)
        targets_path = path.with_suffix("").with_suffix(".npz")
        if not targets_path.exists():
            targets: list[Targets] = []
            for document in documents:
                text = session.piece_encoder.encode_text(document.words, document.separators)
                words = np.concatenate(list(encode_words(session, [text], WINDOW_SHAPE)))
                batch = collate_inputs([document], session.piece_encoder, WINDOW_SHAPE)
                targets += label_batch([(teacher, torch.from_numpy(words)[None])], batch)
            write_targets(targets_path, targets)
        all_documents += documents
        all_targets += read_targets(targets_path)
    data_directory.mkdir(parents=True, exist_ok=True)
    write_documents(data_directory / "text.jsonl.xz", all_documents)
    write_targets(data_directory / "targets.npz", all_targets)


if __name__ == "__main__":
    typer.run(label_shards)
