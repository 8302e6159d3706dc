"""Helpers for the tests of the components."""

import functools
import json
from collections import Counter

import pytest
from spacy.lang.en import English
from spacy.tokenizer import Tokenizer
from spacy.vocab import create_vocab

from spacy_arhybrid.pronouns import PERSONAL_FORMS
from spacy_arhybrid.resolvers import BUILT_IN_MEMBERS

SELECTORS = ["voting_selector", "hybrid_selector"]
FACTORIES = [*BUILT_IN_MEMBERS, *SELECTORS, "error_analyzer"]
# Those that run without the encoder extra.
LIGHT_FACTORIES = [factory for factory in FACTORIES if factory != "encoder_resolver"]


def create_empty_vocab():
    """Return an English vocabulary that is fast to save."""
    return create_vocab("en", English.Defaults)


def build_pipeline(vocab, *factories, **config):
    """Return a pipeline of only `factories`, for parsed Docs. `config` is the last one's."""
    # English's own tokenizer takes a while to build, and these Docs need none.
    nlp = English(vocab, create_tokenizer=lambda nlp: Tokenizer(nlp.vocab))
    for factory in factories:
        if factory == "encoder_resolver":
            pytest.importorskip("torch", reason="needs the encoder extra")
        nlp.add_pipe(factory, config=config if factory == factories[-1] else {})
    return nlp


@functools.cache
def get_shared_pipeline(vocab, factory):
    """Return a cached pipeline; do not modify it. The analyzer is preceded by a resolver."""
    if factory == "error_analyzer":
        return build_pipeline(vocab, "mitkov_resolver", factory)
    return build_pipeline(vocab, factory)


def add_chains(doc, *chains):
    """Store chains of token indices, or (start, end) pairs, as gold and as another system's."""
    for number, chain in enumerate(chains, 1):
        spans = [doc[m : m + 1] if isinstance(m, int) else doc[m[0] : m[1]] for m in chain]
        doc.spans[f"gold_clusters_{number}"] = doc.spans[f"coref_clusters_{number}"] = spans
    return doc


def get_offsets(span, shift=0):
    return None if span is None else (span.start_char + shift, span.end_char + shift)


def list_offset_pairs(links, shift=0):
    return [
        (get_offsets(link.anaphor, shift), get_offsets(link.antecedent, shift)) for link in links
    ]


def read_results(doc):
    """Return every extension's value as JSON data, with rounded confidences."""
    errors = doc._.errors
    values = {
        "links": [link.to_json() for link in doc._.antecedent_links],
        "members": {
            name: [link.to_json() for link in links] for name, links in doc._.resolver_links.items()
        },
        "chains": [
            {key: chain.to_json()[key] for key in ("main", "mentions")} for chain in doc._.chains
        ],
        "tokens": [
            [get_offsets(t._.antecedent), get_offsets(t._.referent), t._.anaphor_status]
            for t in doc
        ],
        "text": doc._.resolved_text,
        "errors": None if errors is None else errors.to_records(),
    }
    return json.loads(json.dumps(values), parse_float=lambda text: round(float(text), 3))


def assert_consistent(doc):
    """Assert that links form no cycle, and agree with the referents, statuses and chains."""
    links = doc._.antecedent_links
    pairs = list_offset_pairs(links)
    assert len(set(pairs)) == len(pairs)
    link_counts = Counter(anaphor for anaphor, _ in pairs)
    antecedents = {anaphor: other for anaphor, other in pairs if link_counts[anaphor] == 1}
    chain_indices = {}
    for number, chain in enumerate(doc._.chains):
        mentions = [get_offsets(mention) for mention in chain.mentions]
        assert get_offsets(chain.main) in mentions
        assert [start for start, _ in mentions] == sorted(start for start, _ in mentions)
        # Connected links with one root among their mentions form a tree.
        assert sum(mention not in antecedents for mention in mentions) == 1
        assert not any(mention in chain_indices for mention in mentions)
        chain_indices.update(dict.fromkeys(mentions, number))
    assert set(chain_indices) == {*antecedents, *antecedents.values()}
    length = len(doc.text)
    for anaphor, antecedent in antecedents.items():
        assert chain_indices[anaphor] == chain_indices[antecedent]
        assert all(0 <= start < end <= length for start, end in (anaphor, antecedent))
    assert all(link.confidence is None or 0 <= link.confidence <= 1 for link in links)
    for token in doc:
        antecedent, referent = token._.antecedent, token._.referent
        is_split = link_counts[token.idx, token.idx + len(token)] > 1
        assert (antecedent is not None or is_split) == (token._.anaphor_status == "resolved")
        assert referent is None or token._.referents == [referent]
        if antecedent is None:
            assert referent is None
            continue
        assert token.lower_ in PERSONAL_FORMS
        assert antecedents[token.idx, token.idx + len(token)] == get_offsets(antecedent)
        is_clause = referent is None and antecedent.root.pos_ in ("VERB", "AUX")
        if not is_clause and get_offsets(referent) != get_offsets(antecedent):
            assert antecedent.text.lower() in PERSONAL_FORMS
            assert get_offsets(antecedent[0]._.referent) == get_offsets(referent)
