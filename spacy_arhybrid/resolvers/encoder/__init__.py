"""`encoder_resolver`: the ranker with evidence from a frozen transformer."""
