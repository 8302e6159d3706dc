import re

import pytest
import spacy

from spacy_arhybrid.annotation import Annotation, LinkRow, MentionKind, get_span, write_layers
from spacy_arhybrid.pronouns import PERSONAL_FORMS, THIRD_PERSON_FORMS
from spacy_arhybrid.rewriting import Choice, replace_anaphors


def read_marks(marked):
    """The text and choices of "[Daniel] parked {his} van".

    More entities are numbered: "[2:the van] ... {2:it}". Brackets can be nested, and "<<" and ">>"
    stand for the text's own square brackets.
    """
    text, opened, referents, pronouns = "", [], {}, []
    for piece in re.split(r"([\[{](?:\d:)?|[\]}])", marked):
        if piece[:1] in ("[", "{"):
            opened.append((piece[1:], len(text)))
        elif piece in ("]", "}"):
            entity, start = opened.pop()
            if piece == "]":
                referents[entity] = start, len(text)
            else:
                pronouns.append(((start, len(text)), entity))
        else:
            text += piece.replace("<<", "[").replace(">>", "]")
    return text, [Choice(pronoun, referents[entity]) for pronoun, entity in pronouns]


@pytest.fixture(scope="session")
def parse_marks():
    return read_marks


@pytest.fixture(scope="session")
def rewrite_marked_text(parse):
    def rewrite_marked(marked):
        text, choices = read_marks(marked)
        return replace_anaphors(parse(text), choices).text

    return rewrite_marked


def read_chain_marks(marked):
    """Return the text of "[1:Ann] met [2:Bo]. [1+2:They] left", and each mention's marks.

    A question mark, as in "[1?:she]", gives the mention's link a confidence of 0.5.
    """
    text, open_mentions, mentions = "", [], []
    for piece in re.split(r"(\[[\d+]+\??:|\])", marked):
        if piece.startswith("[") and piece.endswith(":"):
            open_mentions.append((piece[1:-1], len(text)))
        elif piece == "]":
            label, start = open_mentions.pop()
            mentions.append(((start, len(text)), label.rstrip("?"), 0.5 if "?" in label else 1.0))
        else:
            text += piece.replace("<<", "[").replace(">>", "]")
    return text, sorted(mentions)


def classify_mention(span):
    if span.text.lower() in PERSONAL_FORMS:
        is_third_person = span.text.lower() in THIRD_PERSON_FORMS
        return MentionKind.THIRD_PERSON if is_third_person else MentionKind.PARTICIPANT
    return MentionKind.NAME if span.root.text[0].isupper() else MentionKind.NOUN


@pytest.fixture(scope="session")
def resolve_marks(base_nlp, parse):
    """Return a Doc on which each marked mention links to the previous one with its label."""
    component = base_nlp.create_pipe("hobbs_resolver")

    def resolve_marked_text(marked):
        text, mentions = read_chain_marks(marked)
        doc, links, last_mentions = parse(text), [], {}
        for offsets, label, confidence in mentions:
            labels = [label] if label in last_mentions else label.split("+")
            antecedents = [last_mentions[key] for key in labels if key in last_mentions]
            links += [LinkRow(offsets, antecedent, confidence) for antecedent in antecedents]
            last_mentions[label] = offsets
        annotation = Annotation.from_offsets(links=links)
        spans = [get_span(doc, offsets) for offsets in annotation.mentions.spans]
        annotation.mentions.kind[:] = list(map(classify_mention, spans))
        write_layers([doc], "marks", [(component.build_header("marks", "resolver"), annotation)])
        return doc

    return resolve_marked_text


@pytest.fixture(scope="session")
def fast_nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("hybrid_selector", config={"preset": "fast", "rewrite_threshold": 0.5})
    return nlp
