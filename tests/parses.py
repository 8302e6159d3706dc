"""Docs from parses that are written out, so that a test of a rule depends on no model.

    build_doc("(nsubj Marta) lost (dobj (poss her) badge) .", "(nsubj It) broke .")

Each string is a sentence. A bracket holds a dependency label, one head word and that word's
dependents. Articles and punctuation need no bracket, and "¶" is a blank line. The tag is guessed
from the word and its label; `word/TAG` states it, and `word/TAG/ENTITY` adds an entity type.
"""

import random
import re

import spacy
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.pronouns import PERSONAL_FORMS

VOCAB = spacy.blank("en").vocab

_BARE = {
    **dict.fromkeys(["the", "a", "an"], ("DT", "det")),
    **dict.fromkeys(".?!", (".", "punct")),
    **dict.fromkeys("“”:#-[]", (":", "punct")),
    ",": (",", "punct"),
    "'s": ("POS", "case"),
    "¶": ("_SP", "dep"),
}
_LABELS_BY_TAG = {
    "NN": "nsubj nsubjpass dobj dative pobj poss attr appos compound npadvmod obj iobj obl nmod "
    "nsubj:pass nmod:poss",
    "IN": "prep agent mark case",
    "JJ": "amod acomp oprd",
    "RB": "advmod neg",
    "CC": "cc",
    "DT": "det",
    "CD": "nummod",
    "EX": "expl",
}
_TAGS = {label: tag for tag, labels in _LABELS_BY_TAG.items() for label in labels.split()}
_NO_SPACE_BEFORE = {*".?!,:”]", "'s", "¶"}
_NO_SPACE_AFTER = {*"“[", "¶"}
_ANY_WORD = """he/PRP his/PRP$ himself/PRP she/PRP her/PRP$ it/PRP It/PRP they/PRP Mary/NNP Mr./NNP
    Peter/NNP pump/NN pump/NN team/NN keys/NNS the/DT that/DT and/CC to/TO after/IN is/VBZ show/VB
    rained/VBD seems/VBZ easy/JJ there/EX 's/POS ,/, "/`` ¶/_SP #/:"""
_ANY_LABEL = """nsubj nsubj dobj dobj poss prep pobj conj cc det appos relcl advcl ccomp xcomp attr
    acomp compound aux mark expl punct cop case obl flat"""


def build_doc(*sentences):
    rows = []
    for sentence in sentences:
        _read_sentence(sentence, rows)
    words, tags, deps, heads, entities = map(list, zip(*rows, strict=True))
    spaces = [
        word not in _NO_SPACE_AFTER and following not in _NO_SPACE_BEFORE
        for word, following in zip(words, [*words[1:], "."], strict=True)
    ]
    iob = [
        f"{'I' if entity == before else 'B'}-{entity}" if entity else "O"
        for before, entity in zip(["", *entities], entities, strict=False)
    ]
    words = [word.replace("¶", "\n\n") for word in words]
    return Doc(VOCAB, words, spaces, tags=tags, deps=deps, heads=heads, ents=iob)


def _read_sentence(sentence, rows):
    """Append the word, tag, label, head and entity type of each token to `rows`."""
    brackets = [{"label": "ROOT", "dependents": []}]
    for piece in [*re.findall(r"\([^\s()]+|\)|[^\s()]+", sentence), ")"]:
        bracket = brackets[-1]
        if piece.startswith("("):
            brackets.append({"label": piece[1:], "dependents": []})
        elif piece == ")":
            for dependent in brackets.pop()["dependents"]:
                rows[dependent][3] = bracket["head"]
            if brackets:
                brackets[-1]["dependents"].append(bracket["head"])
        elif piece.lower() in _BARE:
            bracket["dependents"].append(len(rows))
            rows.append([piece, *_BARE[piece.lower()], None, ""])
        else:
            assert "head" not in bracket, f"'{piece}' is a second head in: {sentence}"
            word, tag, entity = [*piece.split("/"), "", ""][:3]
            label, bracket["head"] = bracket["label"], len(rows)
            rows.append([word, tag or _guess_tag(word, label), label, len(rows), entity])
    assert not brackets, f"a bracket is not closed in: {sentence}"


def _guess_tag(word, label):
    if word.lower() in PERSONAL_FORMS:
        return "PRP$" if "poss" in label else "PRP"
    if word.lower() == "to" and label in ("aux", "mark"):
        return "TO"
    tag = _TAGS.get(label, "VBD")
    is_name = word[0].isupper() and (tag == "NN" or label in ("conj", "flat"))
    return "NNP" if is_name else tag


@st.composite
def draw_docs(draw):
    """Any trees at all, over the words, tags and labels that the rules look at."""
    generator = random.Random(draw(st.integers()))
    rows = []
    for _ in range(generator.randint(1, 6)):
        start, length = len(rows), generator.randint(1, 12)
        order = generator.sample(range(start, start + length), length)
        heads = {row: generator.choice(order[:index] or [row]) for index, row in enumerate(order)}
        for row in sorted(order):
            word, tag = generator.choice(_ANY_WORD.split()).replace("¶", "\n\n").split("/")
            label = "ROOT" if heads[row] == row else generator.choice(_ANY_LABEL.split())
            rows.append((word, tag, label, heads[row]))
    words, tags, deps, heads = map(list, zip(*rows, strict=True))
    return Doc(VOCAB, words, tags=tags, deps=deps, heads=heads)


def build_table(*sentences, genders=None):
    return Discourse.from_docs([build_doc(*sentences)], genders)


def get_mention_text(discourse, mention):
    """The text of a mention row, or None for -1."""
    if mention < 0:
        return None
    mentions = discourse.mentions
    text = discourse.docs[mentions.doc[mention]].text
    return text[mentions.start[mention] : mentions.end[mention]]


def get_mention_texts(discourse, rows=None):
    """The texts of some mentions, given as rows or as a column of truth values; or of all."""
    all_rows = discourse.mentions.rows
    return [
        get_mention_text(discourse, row) for row in (all_rows if rows is None else all_rows[rows])
    ]


def find_mention(discourse, text):
    """The row of the last mention with this text."""
    return max(
        row for row, mention_text in enumerate(get_mention_texts(discourse)) if mention_text == text
    )


def get_candidates(discourse, mask):
    """The candidates of the last pronoun for which `mask`, a column over the pairs, is true."""
    pairs = discourse.pairs
    return get_mention_texts(
        discourse, pairs.candidate[mask & (pairs.pronoun == discourse.pronouns[-1])]
    )


def get_last_link(resolver, *sentences):
    """The last pronoun's antecedent, as text, and its explanation; or None and None."""
    discourse = build_table(*sentences)
    proposals = get_coreferent_links(resolver.resolve(discourse))
    if discourse.pronouns[-1] not in proposals.anaphor:
        return None, None
    return get_mention_text(discourse, proposals.antecedent[-1]), proposals.explanation[-1]


def get_coreferent_links(annotation):
    return annotation.links.take(annotation.links.is_coreferent)
