"""Makes each chunk of a resolved Doc stand alone, by naming its first mention of each entity."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import itemgetter

from spacy.tokens import Doc, Span

from ..annotation import MentionKind, Offsets
from ..annotation.mentions import get_text_order
from .choices import Choice, require_resolution
from .edits import Change, Rewriting, apply_changes
from .full_names import FullNames
from .replacing import Replacer
from .source import Source
from .speakers import find_stated_speakers
from .standalone import choose_standalone_referents


def rewrite_chunks(
    doc: Doc, chunks: Iterable[Span], threshold: float | None = None, *, descriptions: bool = False
) -> list[Rewriting]:
    """Return the text and edits of each of `chunks`, with the first mention of each entity named.

    `chunks` are spans of `doc`, in any order, and may overlap. An edit's `start`, `end` and
    `source` are offsets in `doc.text`. `threshold` and `descriptions` are as for `rewrite`.
    """
    rewriter = ChunkRewriter(doc, threshold, descriptions=descriptions)
    return [rewriter.rewrite_chunk(*_get_chunk_offsets(doc, chunk)) for chunk in chunks]


def _get_chunk_offsets(doc: Doc, chunk: Span) -> Offsets:
    if not isinstance(chunk, Span):
        raise TypeError(
            f"`chunks` must yield Spans, such as doc.sents or [doc[10:50]], and yielded a "
            f"{type(chunk).__name__}. For character offsets, use doc.char_span."
        )
    if chunk.doc is not doc:
        raise ValueError("`chunks` has a Span of another Doc. Slice each chunk from `doc`.")
    return chunk.start_char, chunk.end_char if len(chunk) else chunk.start_char


class ChunkRewriter:
    """Rewrites ranges of characters of one Doc, each in time proportional to its length."""

    def __init__(
        self,
        doc: Doc,
        threshold: float | None = None,
        *,
        descriptions: bool = False,
        participants: bool = True,
    ) -> None:
        """With `participants`, "I" and "you" get a name if the chunk has none for them."""
        resolution = require_resolution(doc, threshold)
        self._annotation = resolution.original
        self._participants = participants
        source = Source(doc)
        self._speakers = find_stated_speakers(source) if participants else {}
        self._mentions = sorted(self._annotation.kinds | self._speakers, key=get_text_order)
        choices = choose_standalone_referents(
            source, resolution, threshold, descriptions=descriptions
        )
        if not participants:
            # Otherwise "it" for "my laptop" would become "User's laptop".
            kinds = self._annotation.kinds
            choices = [c for c in choices if kinds[c.anaphor] != MentionKind.PARTICIPANT]
        choices = list(map(FullNames(source, self._annotation).expand_choice, choices))
        self._choices = {choice.anaphor: choice for choice in choices}
        self._replacer = Replacer(source, choices)

    def rewrite_chunk(self, start: int, end: int) -> Rewriting:
        kinds, entities = self._annotation.kinds, self._annotation.roots
        replacer, chunk = self._replacer, (start, end)
        changes: list[Change] = []
        # An entity is the root of its links, or the name of a speaker whom the text never names.
        introduced: set[Offsets | str] = set()
        participants: list[Offsets] = []
        for mention in self._get_mentions(start, end):
            kind, choice = kinds.get(mention, MentionKind.PARTICIPANT), self._choices.get(mention)
            if kind == MentionKind.PARTICIPANT:
                participants.append(mention)
                continue
            if (entity := entities[mention]) in introduced:
                continue
            if (
                choice is not None
                and not self._is_introduced(choice, chunk, introduced)
                and (new_changes := _restrict_changes(replacer.replace_anaphor(mention), chunk))
            ):
                changes += new_changes
                introduced.update([entity, *(entities[p.referent] for p in choice.parts)])
            if kind >= MentionKind.NOUN:
                introduced.add(entity)
        for mention in participants if self._participants else ():
            speaker = self._speakers.get(mention)
            key = entities[mention] if mention in self._choices else speaker
            if key is None or key in introduced:
                continue
            if new_changes := _restrict_changes(
                replacer.label_participant(mention, speaker), chunk
            ):
                changes += new_changes
                introduced.add(key)
        return apply_changes(replacer.source.text[start:end], changes, offset=start)

    def _get_mentions(self, start: int, end: int) -> list[Offsets]:
        """Return the mentions that start in the range `start:end`, in the order of the text."""
        low, high = (bisect_left(self._mentions, i, key=itemgetter(0)) for i in (start, end))
        return self._mentions[low:high]

    def _is_introduced(
        self, choice: Choice, chunk: Offsets, introduced: set[Offsets | str]
    ) -> bool:
        """Return whether the chunk has the referent of a cataphor, or each part of a plural."""
        if choice.parts:
            return all(self._annotation.roots[p.referent] in introduced for p in choice.parts)
        is_pronoun = self._annotation.kinds[choice.anaphor] < MentionKind.NOUN
        return is_pronoun and chunk[0] <= choice.referent[0] and choice.referent[1] <= chunk[1]


def _restrict_changes(changes: list[Change], chunk: Offsets) -> list[Change]:
    """Return the `changes` of one anaphor, or [] if one of them lies outside `chunk`."""
    return changes if all(chunk[0] <= c.start and c.end <= chunk[1] for c in changes) else []
