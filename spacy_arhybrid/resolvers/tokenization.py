"""Loads a tokenizer.json, with the same results on tokenizers 0.23 and 1.x."""

import json
from typing import Any

from tokenizers import Tokenizer

# Text is encoded whole, and a marker such as "<s>" in it is ordinary text.
_OVERRIDES: dict[str, Any] = {
    "added_tokens": [],
    "padding": None,
    "post_processor": None,
    "truncation": None,
}


def load_tokenizer(config_json: str | bytes) -> Any:
    tokenizer: Any = Tokenizer.from_str(json.dumps(json.loads(config_json) | _OVERRIDES))
    # From 1.0, only a compiled tokenizer encodes.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
