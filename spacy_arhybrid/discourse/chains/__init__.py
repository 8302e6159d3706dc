"""The chains that users read from a Doc. They are described on first use, from its present tags.

chain     `Chain`, and the lookup of a token's or a span's
mentions  each chain's mentions, as spans with head words
naming    `Chain.name`, from the candidates of `name_forms`
kinds     `Chain.kind`
user_ids  `Chain.kb_id`
"""

from .chain import Chain, find_span_chain, find_token_chain, read_chains

__all__ = ["Chain", "find_span_chain", "find_token_chain", "read_chains"]
