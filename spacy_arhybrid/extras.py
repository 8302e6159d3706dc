"""Checks that an optional extra is installed."""

from importlib.util import find_spec

_MODULES = {
    "encoder": ("torch", "transformers"),
    "langchain": ("langchain_core", "langchain_text_splitters"),
    "llama-index": ("llama_index",),
    "plots": ("matplotlib",),
    "train": ("sklearn",),
}


def require_extra(extra: str, subject: str) -> None:
    """Raise ImportError unless `extra` is installed. `subject` is like "--shipped needs"."""
    if missing := [module for module in _MODULES[extra] if find_spec(module) is None]:
        raise ImportError(
            f"{subject} the `{extra}` extra (not installed: {', '.join(missing)}). "
            f'In the directory of spacy_arhybrid, run: pip install ".[{extra}]"'
        )
