"""A model's trained parameters, and the state that resumes its training, as safetensors."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from .model import CorefModel

MIN_QUANTIZED_SIZE = 10_000


def save_model(model: CorefModel, path: Path, *, is_quantized: bool) -> None:
    """Write the trained parameters; `is_quantized` stores matrices as int8 with row scales."""
    tensors = {}
    for name, parameter in model.named_parameters():
        if not parameter.requires_grad:
            continue
        weight = tensors[name] = parameter.detach().float().cpu()
        if is_quantized and weight.ndim == 2 and weight.numel() > MIN_QUANTIZED_SIZE:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
            tensors[name], tensors[f"{name}.scale"] = (weight / scale).round().to(torch.int8), scale
    _save_atomically(tensors, path)


def load_model(encoder_directory: Path, path: Path, dropout: float = 0.0) -> CorefModel:
    tensors = load_file(path)
    weights = {
        name: tensor.float() * tensors.get(f"{name}.scale", 1)
        for name, tensor in tensors.items()
        if not name.endswith(".scale")
    }
    lora_rank = next((len(weight) for name, weight in weights.items() if "lora_a" in name), 0)
    model = CorefModel(encoder_directory, lora_rank, dropout)
    trained = {name for name, parameter in model.named_parameters() if parameter.requires_grad}
    if weights.keys() != trained:
        raise ValueError(f"{path} does not fit the encoder in {encoder_directory}.")
    model.load_state_dict(weights, strict=False)
    return model.eval()


def save_training_state(path: Path, optimizer: torch.optim.Optimizer, seconds: float) -> None:
    """Write the exact parameters and their moments, and the training time so far."""
    tensors = {"seconds": torch.tensor(seconds)}
    for index, parameter in enumerate(list_parameters(optimizer)):
        for name, tensor in (optimizer.state[parameter] | {"value": parameter.detach()}).items():
            tensors[f"{index}.{name}"] = tensor.cpu()
    _save_atomically(tensors, path)


@torch.no_grad()
def load_training_state(path: Path, optimizer: torch.optim.Optimizer) -> float:
    """Restore what `save_training_state` wrote, and return the training time so far."""
    tensors = load_file(path, device=str(list_parameters(optimizer)[0].device))
    seconds = float(tensors.pop("seconds"))
    for key, tensor in tensors.items():
        index, name = key.split(".")
        parameter = list_parameters(optimizer)[int(index)]
        if name == "value":
            parameter.copy_(tensor)
        else:
            optimizer.state[parameter][name] = tensor.clone()
    return seconds


def list_parameters(optimizer: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]


def _save_atomically(tensors: dict[str, torch.Tensor], path: Path) -> None:
    partial_path = path.with_name(f"{path.name}.partial")
    save_file(tensors, partial_path)
    partial_path.replace(path)
