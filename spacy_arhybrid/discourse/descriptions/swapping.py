"""Swaps the masculine and the feminine words of a text, for data augmentation."""

from itertools import cycle

import numpy as np
from spacy.tokens import Doc

from ...arrays import build_mask
from ..labels import IS_PROPER
from ..lexicon import Gender
from ..names import get_name_gender
from ..table import Discourse

_MASCULINE = """he him himself man men boy boys father dad son sons brother brothers husband uncle
    nephew king prince lord sir mr mr. grandfather boyfriend actor""".split()
_FEMININE = """she her herself woman women girl girls mother mom daughter daughters sister sisters
    wife aunt niece queen princess lady madam mrs mrs. grandmother girlfriend actress""".split()
_OPPOSITES = {
    **dict(zip(_MASCULINE, _FEMININE, strict=True)),
    **dict(zip(_FEMININE, _MASCULINE, strict=True)),
} | {"his": "her", "hers": "his", "ms.": "mr.", "gentleman": "lady"}
_OTHER_NAMES = {
    Gender.MASCULINE: "Mary Susan Laura Helen Anna Emma Sarah Alice Julia Clara Rachel Martha",
    Gender.FEMININE: "John David Peter Thomas Paul Henry Mark George Frank Robert Edward Simon",
}


def swap_genders(discourse: Discourse) -> Discourse:
    """Return the same table over Docs with swapped words, which only the encoder reads."""
    tokens, mentions, given = discourse.tokens, discourse.mentions, discourse.names.given
    is_possessive = build_mask(len(tokens), mentions.head[mentions.is_possessive])
    gender = np.zeros(len(tokens), dtype=np.intp)
    gender[given] = (
        get_name_gender(tokens.lexicon, tokens.word[given]) * IS_PROPER[tokens.tag[given]]
    )
    unused = {int(sex): cycle(names.split()) for sex, names in _OTHER_NAMES.items()}
    renamed: dict[tuple[int, str], str] = {}
    words = [[token.text for token in doc] for doc in discourse.docs]
    for row, doc, index in zip(tokens.rows, tokens.doc, tokens.index, strict=True):
        word = words[doc][index]
        if other := _OPPOSITES.get(word.lower()):
            other = "his" if other == "him" and is_possessive[row] else other
            words[doc][index] = other.capitalize() if word[0].isupper() else other
        elif gender[row]:
            if (doc, word) not in renamed:
                renamed[doc, word] = next(unused[gender[row]])
            words[doc][index] = renamed[doc, word]
    docs = [
        _replace_words(doc, doc_words) for doc, doc_words in zip(discourse.docs, words, strict=True)
    ]
    return Discourse(docs, tokens, mentions, discourse.genders)


def _replace_words(doc: Doc, words: list[str]) -> Doc:
    spaces = [bool(token.whitespace_) for token in doc]
    return Doc(doc.vocab, words, spaces, sent_starts=[token.is_sent_start for token in doc])
