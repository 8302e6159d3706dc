"""Gradual removal of attention heads and feed-forward units during training.

A group's importance is the first-order change of the loss without it (Molchanov et al. 2019),
and the kept share falls on a polynomial schedule (Zhu and Gupta 2017).
"""

import torch
from torch import nn

from .model import CorefModel

PRUNING_SHARE_OF_TRAINING = 0.35
IMPORTANCE_DECAY = 0.98
# A removed group fades over some dozens of steps, so that the others can take over.
FADE_FACTOR = 0.93


class ColumnPruner:
    """Zeroes the least important groups of adjacent input columns of one linear layer."""

    def __init__(self, layer: nn.Linear, group_count: int, kept_count: int) -> None:
        self.weight = layer.weight
        self.group_count, self.kept_count = group_count, kept_count
        self.importance = torch.zeros(group_count, device=self.weight.device)
        self.is_kept = torch.ones(group_count, dtype=torch.bool, device=self.weight.device)
        self.current_count = group_count

    @torch.no_grad()
    def prune_columns(self, progress: float) -> None:
        """Call after each optimizer step, with the share of training that is done."""
        groups = self.weight.view(len(self.weight), self.group_count, -1)
        remaining = max(0.0, 1 - progress / PRUNING_SHARE_OF_TRAINING)
        if remaining and self.weight.grad is not None:
            change = (groups * self.weight.grad.view_as(groups)).sum((0, 2))
            self.importance.lerp_(change.square(), 1 - IMPORTANCE_DECAY)
        surplus = min(1.0, 1.3 * remaining**2) * (self.group_count - self.kept_count)
        if (count := self.kept_count + round(surplus)) < self.current_count:
            kept = self.importance.masked_fill(~self.is_kept, -1).topk(count).indices
            self.is_kept = torch.zeros_like(self.is_kept).index_fill(0, kept, True)
            self.current_count = count
        groups *= torch.where(self.is_kept, 1.0, FADE_FACTOR if remaining else 0.0)[:, None]


def build_pruners(model: CorefModel, head_count: int, unit_count: int) -> list[ColumnPruner]:
    """Return the pruners that leave each layer `head_count` heads and `unit_count` units."""
    config = model.encoder.config
    return [
        pruner
        for layer in model.encoder.encoder.layer
        for pruner in (
            ColumnPruner(layer.attention.output.dense, config.num_attention_heads, head_count),
            ColumnPruner(layer.output.dense, config.intermediate_size, unit_count),
        )
    ]
