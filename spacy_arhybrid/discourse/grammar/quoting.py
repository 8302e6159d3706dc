"""Whether a token is in a direct quotation, and whether two tokens have one speaker."""

import re
from functools import cached_property

from spacy.tokens import Token

from ...structure.prose import Prose
from ...structure.turns import SPEAKERS_KEY
from ..lexicon import load_lexicon
from ..tokens import Tokens, read_tokens

_OPENING_MARK = re.compile(r"""["“”«‘]|``|'(?<!\w')""")
# A closing mark, or the apostrophe of an elision: "the '90s", "rock 'n' roll".
_FALSE_OPENING_MARK = re.compile(r"[”’»]|'(?:\d\ds?|n|em|till?|cause|bout|[Tt](?:is|was))\b")


class Quoting:
    """The quotations of one text. They are found on first use."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose

    def is_quoted(self, token: Token) -> bool:
        if token.idx < self._first_mark_offset or (row := self._get_speaker_key(token)[1]) < 0:
            return False
        return not _FALSE_OPENING_MARK.match(self._prose.text, self._tokens.start[row])

    def has_same_speaker(self, one: Token, other: Token) -> bool:
        """Return whether "my" is certain to mean the same person at `one` and at `other`."""
        prose = self._prose
        if not (prose.has_break_between(one, other) or SPEAKERS_KEY in prose.doc.spans):
            return True
        return self._get_speaker_key(one) == self._get_speaker_key(other)

    def _get_speaker_key(self, token: Token) -> tuple[int, ...]:
        """Return the paragraph, quotation and turn of `token`. Each may change the speaker."""
        tokens = self._tokens
        row = min(int(tokens.index.searchsorted(token.i)), len(tokens) - 1)
        columns = tokens.paragraph, tokens.quotation, tokens.turn
        return *(int(column[row]) for column in columns), self._prose.get_turn_index(token)

    @cached_property
    def _tokens(self) -> Tokens:
        return read_tokens([self._prose.doc], load_lexicon())

    @cached_property
    def _first_mark_offset(self) -> int:
        mark = _OPENING_MARK.search(self._prose.text)
        return mark.start() if mark else len(self._prose.text)
