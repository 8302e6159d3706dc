"""A word-level coreference model: an encoder, then kind, antecedent and span scores.

Linking head words follows Dobrovolskii (2021), with the conjunction as the head of a
coordination (D'Oosterlinck et al. 2023).
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from spacy_arhybrid.resolvers.neural.pieces import TOKEN_TYPE_COUNT
from spacy_arhybrid.resolvers.neural.scorers import (
    DISTANCE_BUCKET_COUNT,
    LINK_WIDTH,
    MATCH_SHIFTS,
    MAX_SPAN_OFFSET,
    SPAN_WIDTH,
    WordKind,
)

from .batches import Batch

MASKED_SCORE = -1e4


class LoraLinear(nn.Module):
    """A frozen linear layer plus a trained update of low rank (Hu et al. 2021)."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.lora_a = nn.Linear(base.in_features, rank, bias=False)
        self.lora_b = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.lora_b.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.base(inputs) + self.lora_b(self.lora_a(inputs))


def build_projection(input_width: int, hidden_width: int, output_width: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(input_width, hidden_width), nn.ReLU(), nn.Linear(hidden_width, output_width)
    )


def gather_rows(vectors: Tensor, indices: Tensor) -> Tensor:
    """Return [documents, rows, width] from `vectors`; a padding index gives row 0."""
    return vectors.gather(1, indices.clamp(min=0)[:, :, None].expand(-1, -1, vectors.shape[2]))


class LinkScorer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_widths = [LINK_WIDTH, DISTANCE_BUCKET_COUNT, len(MATCH_SHIFTS)]
        self.anaphor = build_projection(width, 768, sum(self.query_widths))
        self.antecedent = build_projection(width, 768, LINK_WIDTH + 1)

    def forward(self, heads: Tensor, candidates: Tensor, forms: Tensor) -> Tensor:
        """Return scores [documents, anaphors, 1 + antecedents]; column 0 is "no antecedent"."""
        query, distance_weights, match_weights = self.anaphor(heads).split(self.query_widths, -1)
        key, prior = self.antecedent(heads).split([LINK_WIDTH, 1], -1)
        scores = (query @ key.mT).float() / LINK_WIDTH**0.5 + prior.mT.float()
        distance = candidates[:, :, None].int() - candidates[:, None, :].int()
        buckets = (3 * distance.clamp(min=1).float().log2() + 1e-3).long()
        buckets = buckets.clamp(max=DISTANCE_BUCKET_COUNT - 1)
        scores = scores + distance_weights.float().gather(2, buckets)
        shifted = [forms.gather(1, (candidates - shift).clamp(min=0)) for shift in (0, 1)]
        for index, (first, second) in enumerate(MATCH_SHIFTS):
            is_match = shifted[first][:, :, None] == shifted[second][:, None, :]
            scores = scores + match_weights[:, :, index, None].float() * is_match
        scores = scores.masked_fill((distance <= 0) | (candidates[:, None, :] < 0), MASKED_SCORE)
        return nn.functional.pad(scores, (1, 0))


class SpanScorer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = build_projection(width, 256, 2 * (SPAN_WIDTH + MAX_SPAN_OFFSET))
        self.key = nn.Linear(width, 2 * SPAN_WIDTH)

    def forward(self, words: Tensor, heads: Tensor, candidates: Tensor, forms: Tensor) -> Tensor:
        """Return scores [documents, heads, 2, offsets] for the first and the last word."""
        word_counts = (forms >= 0).sum(1)[:, None, None]
        offsets = torch.arange(MAX_SPAN_OFFSET, device=words.device)
        queries, keys, sides = self.query(heads).chunk(2, -1), self.key(words).chunk(2, -1), []
        for query, key, sign in zip(queries, keys, (-1, 1), strict=True):
            index = candidates[:, :, None] + sign * offsets
            similarity = query[..., :SPAN_WIDTH] @ key.mT
            similarity = similarity.gather(2, index.clamp(0, words.shape[1] - 1)).float()
            scores = similarity / SPAN_WIDTH**0.5 + query[..., SPAN_WIDTH:]
            sides.append(scores.masked_fill((index < 0) | (index >= word_counts), MASKED_SCORE))
        return torch.stack(sides, 2)


class CorefModel(nn.Module):
    """With `lora_rank`, the encoder is frozen but for its layer norms and a low-rank update."""

    def __init__(self, encoder_directory: Path, lora_rank: int = 0, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder_directory,
            add_pooling_layer=False,
            dtype=torch.float32,
            attn_implementation="sdpa",
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=0.0,
        )
        if lora_rank:
            self.encoder.requires_grad_(False)
            for name, module in list(self.encoder.encoder.named_modules()):
                if isinstance(module, nn.Linear):
                    self.encoder.encoder.set_submodule(name, LoraLinear(module, lora_rank))
                elif isinstance(module, nn.LayerNorm):
                    module.requires_grad_(True)
        else:
            embeddings = self.encoder.embeddings
            weight = embeddings.token_type_embeddings.weight.detach()[:1]
            embeddings.token_type_embeddings = nn.Embedding.from_pretrained(
                weight.repeat(TOKEN_TYPE_COUNT, 1), freeze=False
            )
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(dropout)
        self.kinds = build_projection(width, 128, len(WordKind))
        self.links = LinkScorer(width)
        self.spans = SpanScorer(width)

    def encode_words(self, batch: Batch, layer_count: int | None = None) -> Tensor:
        """Return [documents, words, width]: the mean of each word's first and last piece."""
        states = self.encoder.embeddings(batch["piece_ids"], token_type_ids=batch["token_types"])
        mask = batch["attention_mask"][:, None, None, :]
        for layer in self.encoder.encoder.layer[:layer_count]:
            states = layer(states, mask)
        pieces = nn.functional.embedding(batch["positions"], states.flatten(0, 1))
        return self.dropout(pieces.mean(2))

    def merge_lora(self) -> None:
        """Add each low-rank update to its layer, for inference."""
        for name, module in list(self.named_modules()):
            if isinstance(module, LoraLinear):
                module.base.weight.data += module.lora_b.weight @ module.lora_a.weight
                self.set_submodule(name, module.base)
