"""The training objective: cross-entropy over clusters, kinds and span boundaries."""

import torch
from torch import Tensor, nn

from spacy_arhybrid.resolvers.neural.scorers import MAX_SPAN_OFFSET, WordKind

from .batches import Batch
from .documents import UNKNOWN
from .model import MASKED_SCORE, CorefModel, gather_rows

THIRD_PERSON_WEIGHT = 2.5
REFERENT_WEIGHT = 0.5
CHOICE_WEIGHT = 4.0
KIND_WEIGHT = 0.3
SPAN_WEIGHT = 0.15
MIN_PROBABILITY = 1e-20


def sum_by_cluster(probabilities: Tensor, clusters: Tensor) -> Tensor:
    """Sum the antecedent columns by cluster. Column 0 stays "no antecedent"."""
    columns = nn.functional.pad(clusters + 1, (1, 0))[:, None, :].expand_as(probabilities)
    return torch.zeros_like(probabilities).scatter_add(2, columns, probabilities)


def compute_link_loss(scores: Tensor, batch: Batch, prefix: str = "") -> tuple[Tensor, Tensor]:
    """Return the loss, and the numbers of correct and of all third-person pronouns' referents.

    Every earlier mention of the target cluster is a correct antecedent. A second term drops the
    pronouns from the antecedents, so that a pronoun cannot do well by linking to another alone.
    """
    candidates = batch["candidates"].clamp(min=0)
    clusters, weights = batch[f"{prefix}clusters"], batch[f"{prefix}cluster_weights"]
    columns = batch[f"{prefix}target_clusters"] + 1
    is_pronoun = batch["is_pronoun"].gather(1, candidates)
    is_third_person = batch["is_third_person"].gather(1, candidates)
    link_mass = sum_by_cluster(scores.softmax(-1), clusters).gather(2, columns)
    is_dropped = nn.functional.pad(is_pronoun, (1, 0))[:, None, :]
    referents = sum_by_cluster(scores.masked_fill(is_dropped, MASKED_SCORE).softmax(-1), clusters)
    referent_mass = referents.gather(2, columns)
    # A cluster of pronouns alone has no referent.
    referent_mass = torch.where(referent_mass > 0, referent_mass, referents[..., :1])
    link_loss = -link_mass.clamp(min=MIN_PROBABILITY).log()
    referent_loss = -referent_mass.clamp(min=MIN_PROBABILITY).log()
    linked_loss = link_loss + REFERENT_WEIGHT * is_third_person[..., None] * referent_loss
    pair_mass = referent_mass[..., :2].sum(-1, keepdim=True).clamp(min=MIN_PROBABILITY)
    choice_loss = CHOICE_WEIGHT * (referent_loss + pair_mass.log()) + 0.25 * referent_loss
    is_choice = batch["is_choice"][:, None]
    losses = (weights * torch.where(is_choice[..., None], choice_loss, linked_loss)).sum(-1)
    is_scored = is_third_person & (weights[..., 0] > 0.5)
    is_correct = referent_mass[..., 0] > torch.where(is_choice, pair_mass[..., 0] / 2, 0.5)
    loss = (losses * torch.where(is_third_person, THIRD_PERSON_WEIGHT, 1.0)).sum()
    return loss, torch.stack([(is_correct & is_scored).sum(), is_scored.sum()])


def compute_losses(model: CorefModel, words: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """Return the link, kind and span losses, and the counts of `compute_link_loss`."""
    candidates, forms = batch["candidates"], batch["forms"]
    heads = gather_rows(words, candidates)
    link_loss, counts = compute_link_loss(model.links(heads, candidates, forms), batch)

    kinds = model.kinds(words).float().log_softmax(-1)
    # A word that a teacher did not keep as a candidate heads no mention.
    is_kept = torch.zeros_like(forms).scatter_add(
        1, candidates.clamp(min=0), (candidates >= 0).long()
    )
    is_skipped = (is_kept == 0) & (forms >= 0)
    kind_loss = -(batch["kinds"] * gather_rows(kinds, candidates)).sum()
    kind_loss = kind_loss - (kinds[..., WordKind.NONE] * is_skipped).sum()

    offsets = batch["span_offsets"]
    span_loss = nn.functional.cross_entropy(
        model.spans(words, heads, candidates, forms).flatten(0, 2),
        offsets.masked_fill(offsets >= MAX_SPAN_OFFSET, UNKNOWN).flatten(),
        ignore_index=UNKNOWN,
        reduction="sum",
    )
    return torch.stack([link_loss, KIND_WEIGHT * kind_loss, SPAN_WEIGHT * span_loss]), counts
