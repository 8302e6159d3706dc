"""A frozen pretrained encoder's attention and hidden states, word by word.

torch and the rest of the `encoder` extra are imported only when weights are loaded.
"""

from ...checkpoint import ROBERTA_BASE
from .encoder import Encoder
from .words import EncoderInput, WindowOutput

__all__ = ["ROBERTA_BASE", "Encoder", "EncoderInput", "WindowOutput"]
