"""The stream of training batches."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch.utils.data import IterableDataset

from spacy_arhybrid.resolvers.neural.pieces import PieceEncoder
from spacy_arhybrid.resolvers.neural.windows import WindowShape

from .augmentation import Augmenter
from .batches import Batch, collate_inputs, collate_targets, group_by_length
from .documents import Document
from .targets import Targets, build_gold_targets


class Example(NamedTuple):
    document: Document
    targets: Targets


def collate_examples(
    examples: Sequence[Example], encoder: PieceEncoder, shape: WindowShape
) -> Batch:
    documents, targets = zip(*examples, strict=True)
    batch = collate_inputs(documents, encoder, shape)
    is_choice = torch.tensor([document.choice is not None for document in documents])
    return batch | collate_targets(targets) | {"is_choice": is_choice}


def group_examples(examples: Sequence[Example], word_limit: int) -> list[list[Example]]:
    groups = group_by_length([example.document for example in examples], word_limit)
    return [[examples[index] for index in group] for group in groups]


@dataclass(eq=False)
class BatchStream(IterableDataset[Batch]):
    """Endless passes, each over `labelled` once and over `gold` `gold_pass_count` times."""

    gold: list[Example]
    labelled: list[Example]
    gold_pass_count: float
    augmenter: Augmenter
    encoder: PieceEncoder
    batch_words: int
    window_widths: list[int]
    has_broad_targets: bool

    def __iter__(self) -> Iterator[Batch]:
        while True:
            groups = group_examples(self.labelled, self.batch_words)
            repeated = self.gold * math.ceil(self.gold_pass_count)
            gold = random.sample(repeated, round(len(self.gold) * self.gold_pass_count))
            groups += group_examples(gold, self.batch_words)
            random.shuffle(groups)
            yield from map(self.build_batch, groups)

    def build_batch(self, examples: list[Example]) -> Batch:
        width = random.choice(self.window_widths)
        shape = WindowShape(width, random.randint(width // 8, width // 3), random.randint(8, 16))
        augmented = [
            Example(self.augmenter.augment_document(*example), example.targets)
            for example in examples
        ]
        batch = collate_examples(augmented, self.encoder, shape)
        if self.has_broad_targets:
            targets = [build_gold_targets(document, is_broad=True) for document, _ in examples]
            batch |= collate_targets(targets, "broad_")
        return batch
