"""Documents for tests, from text with its mentions marked: "[1 Ann] lost [2 [1 her] key]"."""

import io
import re

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora.chains import normalize_chains


def parse_markup(markup, id="story", links=None, heads=None, **fields):
    text, open_mentions, chains = "", [], {}
    for piece in re.split(r"(\[\d+ |\])", markup):
        if piece == "]":
            chain, start = open_mentions.pop()
            chains.setdefault(chain, []).append((start, len(text)))
        elif piece.startswith("["):
            open_mentions.append((piece, len(text)))
        else:
            text += piece
    document = corpora.Document(id, text, **fields)
    document.set_annotation(list(chains.values()), links, heads)
    return normalize_chains(document)


def add_gold(doc, markup, prefix="gold_clusters"):
    corpora.add_clusters(doc, parse_markup(markup), prefix)
    return doc


def list_edges(errors):
    return [(error.anaphor.text, error.antecedent and error.antecedent.text) for error in errors]


def get_chain_texts(document):
    return [[document.get_text(mention) for mention in chain] for chain in document.clusters]


def write_to_bytes(documents, format):
    stream = io.BytesIO()
    corpora.write(documents, stream, format)
    return stream.getvalue()


def build_conllu(*lines):
    """CoNLL-U from comments and short rows of "ID FORM [HEAD DEPREL] [MISC]"."""

    def expand_row(line):
        if not line or line.startswith("#"):
            return line
        number, form, *rest = line.split()
        head, dep = rest[:2] if len(rest) > 1 else "__"
        misc = rest[-1] if len(rest) % 2 else "_"
        return "\t".join([number, form, "_", "_", "_", "_", head, dep, "_", misc])

    return "\n".join(map(expand_row, lines)) + "\n\n"
