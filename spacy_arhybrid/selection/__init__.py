"""Picks among the members' annotations: by vote, or by learned reliability tables.

ensemble     runs the members, aligns their mentions and calls the selector
presets      which members and tables each preset has
base         the selector's two steps: `nominal`, and then `hybrid`, `barbu` or `voting`
calibration  confidences for methods that compute none, from `link_factors`
"""

from .ensemble import Ensemble
from .presets import DEFAULT_PRESET, PRESETS, create_ensemble

__all__ = ["DEFAULT_PRESET", "PRESETS", "Ensemble", "create_ensemble"]
