"""Runs transformers' RoBERTa on windows, and pools its outputs from pieces to words."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import RobertaConfig, RobertaModel, logging

from ...checkpoint import Checkpoint, create_corrupt_file_error
from .tokenizer import PieceTokenizer
from .windows import Window
from .words import WindowOutput

# These include padding. A CPU gains nothing from a batch that exceeds its cache.
CPU_BATCH_PIECES = 384
GPU_BATCH_PIECES = 16_384


class EncoderModel:
    """The first `layer_count` layers of a checkpoint. Threads can share an instance."""

    def __init__(self, checkpoint: Checkpoint, layer_count: int, device: torch.device) -> None:
        self.tokenizer = PieceTokenizer(checkpoint.tokenizer)
        self._model = _load_model(checkpoint, layer_count).to(device)
        # torch's threads do not survive a fork, so a worker of `nlp.pipe(n_process=2)` would
        # deadlock on them.
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))

    def encode_windows(self, windows: Iterable[Window]) -> Iterator[WindowOutput]:
        """Yield the output for each window, in order, with one batch in memory at a time."""
        limit = CPU_BATCH_PIECES if self._model.device.type == "cpu" else GPU_BATCH_PIECES
        batch: list[Window] = []
        padded_length = 0
        for window in windows:
            padded_length = max(padded_length, len(window.pieces))
            if batch and padded_length * (len(batch) + 1) > limit:
                yield from self._encode_batch(batch)
                batch, padded_length = [], len(window.pieces)
            batch.append(window)
        if batch:
            yield from self._encode_batch(batch)

    @torch.inference_mode()
    def _encode_batch(self, windows: list[Window]) -> list[WindowOutput]:
        pad_id = self._model.config.pad_token_id
        sequences = [torch.from_numpy(window.pieces) for window in windows]
        piece_ids = pad_sequence(sequences, batch_first=True, padding_value=pad_id)
        piece_ids = piece_ids.to(self._model.device)
        output = self._model(
            piece_ids, piece_ids != pad_id, output_attentions=True, output_hidden_states=True
        )
        # `hidden_states[n]` is the input of layer n.
        layer_count = len(output.attentions)
        layer_inputs = [output.hidden_states[n] for n in (layer_count * 2 // 3, layer_count - 1)]
        states = torch.stack(layer_inputs, dim=2)
        return [
            _pool_words(window, [layer[index] for layer in output.attentions], states[index])
            for index, window in enumerate(windows)
        ]


def _load_model(checkpoint: Checkpoint, layer_count: int) -> RobertaModel:
    try:
        config = RobertaConfig.from_json_file(checkpoint.config)
        if config.model_type != "roberta":
            raise ValueError(f"`model_type` is {config.model_type!r}")
    except (ValueError, TypeError) as error:
        raise create_corrupt_file_error(checkpoint.config, error) from error
    if not 1 <= layer_count <= config.num_hidden_layers:
        raise ValueError(
            f"`layers` must be from 1 to {config.num_hidden_layers}, not {layer_count}."
        )
    config.num_hidden_layers = layer_count
    with _suppress_load_report():
        return RobertaModel.from_pretrained(
            None,
            config=config,
            # Given a directory, transformers would let config.json select another weights file.
            state_dict=load_file(checkpoint.weights),
            dtype=torch.float32,
            add_pooling_layer=False,
            attn_implementation="eager",  # The others do not return attention weights.
        )


@contextmanager
def _suppress_load_report() -> Iterator[None]:
    """Hide transformers' progress bar, and its list of the layers that are left out."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    previous_hook = logging.set_tqdm_hook(
        lambda create_bar, args, kwargs: create_bar(*args, **kwargs | {"disable": True})
    )
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous_hook)
        logging.set_verbosity(verbosity)


def _pool_words(window: Window, attentions: list[Tensor], states: Tensor) -> WindowOutput:
    """Pool each layer's attention (head, piece, piece) and the `states` (piece, 2, width)."""
    pieces = np.arange(len(states))
    is_in_word = (window.piece_starts[:, None] <= pieces) & (pieces < window.piece_stops[:, None])
    # (word, piece): multiplying by these sums, or averages, over each word's pieces.
    word_sum = torch.from_numpy(is_in_word).to(states)
    word_mean = word_sum / word_sum.sum(1, keepdim=True)
    focus = torch.from_numpy(window.focus - window.start)
    # (head, focus word, piece)
    outgoing = torch.cat([word_mean[focus] @ attention for attention in attentions])
    incoming = torch.cat([word_sum[focus] @ attention.mT for attention in attentions])
    word_states = (word_mean @ states.flatten(1)).unflatten(1, states.shape[1:])
    return WindowOutput(
        window.start,
        window.first_owned,
        window.stop,
        window.focus,
        outgoing=_compress_attention(outgoing @ word_sum.T),
        incoming=_compress_attention(incoming @ word_mean.T),
        start_attention=_compress_attention(outgoing[:, :, 0]),
        states=word_states.half().cpu().numpy(),
    )


def _compress_attention(attention: Tensor) -> NDArray[np.uint8]:
    """Return `255 * sqrt(attention)`, with the heads moved from the first axis to the last."""
    levels = attention.sqrt().mul_(255).round_().to(torch.uint8)
    return levels.movedim(0, -1).contiguous().cpu().numpy()
