"""Replaces pronouns and descriptions, given the referent of each."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span, Token

from ..annotation import Offsets
from ..annotation.text import get_text
from ..discourse.grammar import slots
from ..discourse.grammar.definites import parse_description
from ..discourse.grammar.forms import is_plural, make_possessive
from ..discourse.grammar.phrases import is_possessive_mark
from ..discourse.grammar.verbs import get_contraction, inflect_verbs
from ..pronouns import (
    PARTICIPANTS,
    PERSONAL_FORMS,
    POSSESSIVE_FORMS,
    REFLEXIVE_FORMS,
    THIRD_PERSON_FORMS,
)
from .choices import Choice
from .coarguments import has_named_coargument, repeats_coargument
from .edits import Change, Rewriting, apply_changes
from .quotations import add_brackets, can_insert_brackets
from .source import Source
from .wording import Wording, WordingBuilder

REPLACEABLE = THIRD_PERSON_FORMS - REFLEXIVE_FORMS
_SPEAKER_AND_ADDRESSEE_FORMS = frozenset(PARTICIPANTS["i"] + PARTICIPANTS["you"]) - REFLEXIVE_FORMS


def replace_anaphors(doc: Doc, choices: Iterable[Choice]) -> Rewriting:
    """Rewrite the parsed `doc`. An anaphor is kept unless its replacement is grammatical."""
    if not (choices := list(choices)):
        return apply_changes(get_text(doc), [])
    replacer = Replacer(Source(doc), choices)
    changes = [change for choice in choices for change in replacer.replace_anaphor(choice.anaphor)]
    return apply_changes(replacer.source.text, changes)


class Replacer:
    """Computes the changes for one anaphor at a time. An empty list means that it is kept.

    Arguments and results are in the source's offsets, and the private methods work in its view's.
    All `choices` are also used inside replacements, to make "Rachel's brother" of "my brother".
    """

    def __init__(self, source: Source, choices: Iterable[Choice]) -> None:
        self.source, self._prose = source, source.prose
        self._choices = {
            choice.anaphor: mapped for choice in choices if (mapped := source.map_choice(choice))
        }
        self._builder = WordingBuilder(self._prose, {c.anaphor: c for c in self._choices.values()})

    def replace_anaphor(self, anaphor: Offsets) -> list[Change]:
        """Return the changes that replace a third-person pronoun or a definite description."""
        if (choice := self._choices.get(anaphor)) is None:
            return []
        word = self._prose.text[slice(*choice.anaphor)].lower()
        if word in PERSONAL_FORMS and word not in REPLACEABLE:
            return []
        if not (span := self._prose.doc.char_span(*choice.anaphor)):
            return []
        if word in REPLACEABLE:
            changes = self._replace_pronoun(span[0], choice) if len(span) == 1 else []
        else:
            changes = self._replace_description(span, choice)
        changes = self.source.map_changes(changes)
        if changes and self._is_quoted(span[0], anaphor):
            return add_brackets(self.source, changes)
        return changes

    def label_participant(self, anaphor: Offsets, speaker: str | None = None) -> list[Change]:
        """Return the changes that add a name after "I" or "you": "I [Anika] sent it".

        To replace the pronoun would make a later "I" read as another person. `speaker` is the name
        of the turn's speaker, for an "I" that has no referent in the text.
        """
        span, (start, end) = self.source.get_prose_span(anaphor), anaphor
        if not span or span.text.lower() not in _SPEAKER_AND_ADDRESSEE_FORMS:
            return []
        pronoun, choice = span[0], self._choices.get(anaphor)
        is_quoted, verbs = self._is_quoted(pronoun, anaphor), inflect_verbs(pronoun, plural=True)
        if verbs is None or (get_contraction(pronoun) and (is_quoted or not verbs)):
            return []
        if not (
            slots.admits_label(self._prose, pronoun)
            and can_insert_brackets(self.source.text, end, end)
        ):
            return []
        name, mention = None if is_quoted else speaker, None
        if choice is not None and not choice.parts:
            wording = self._builder.build_name(choice.name or choice.referent, pronoun)
            name, mention = (wording.text, wording.source) if wording else (name, None)
        if name is None:
            return []
        if pronoun.lower_ in POSSESSIVE_FORMS:
            name = make_possessive(self._prose, name, plural=False, coordinated=False)
        label = Change(span.start_char, span.end_char, name, mention)
        changes = self.source.map_changes([label, *_convert_to_changes(verbs)])
        if changes:
            old, bracket = self.source.text[start:end], self.source.opening_bracket
            changes[0] = changes[0]._replace(new=f"{old} {bracket}{changes[0].new}]")
        return changes

    def _is_quoted(self, token: Token, source_offsets: Offsets) -> bool:
        return self.source.is_in_block_quotation(
            source_offsets[0]
        ) or self._builder.quoting.is_quoted(token)

    def _replace_pronoun(self, pronoun: Token, choice: Choice) -> list[Change]:
        prose, builder = self._prose, self._builder
        if not slots.admits_noun(prose, pronoun):
            return []
        forms = [] if choice.parts else builder.get_forms(choice.referent, pronoun)
        referent = forms[0].head if forms else pronoun
        possessive = slots.is_possessive(pronoun, referent)
        if possessive is None or slots.is_bound(prose, pronoun, referent):
            return []
        wording = builder.build_wording(pronoun, pronoun, possessive=possessive)
        if wording is None or not (wording.plural or not slots.needs_plural(prose, pronoun)):
            return []
        verbs = inflect_verbs(pronoun, wording.plural)
        words = wording.text
        if verbs is None or (not possessive and slots.is_defined_as(pronoun, words)):
            return []
        if not possessive and repeats_coargument(builder, pronoun, words):
            return []
        if possessive:
            words = make_possessive(
                prose, words, plural=wording.plural, coordinated=wording.coordinated
            )
        elif slots.is_partitive(pronoun):
            if wording.coordinated:
                return []
            words = f"the {words}" if wording.bare else words
        return [self._create_change(pronoun, pronoun, words, wording), *_convert_to_changes(verbs)]

    def _replace_description(self, mention: Span, choice: Choice) -> list[Change]:
        form = parse_description(mention)
        if form is None:
            return []
        wording = self._builder.build_name(choice.name or choice.referent, form.head)
        if wording is None or (is_plural(form) and not wording.plural):
            return []
        words, last = wording.text, form.words[-1]
        if form.head.lower_ in words.lower().split() and len(words.split()) <= len(mention):
            return []
        if last.i + 1 < len(last.doc) and is_possessive_mark(last.nbor()):
            last = last.nbor()
            words = make_possessive(self._prose, words, plural=wording.plural, coordinated=False)
        elif has_named_coargument(form.head, words):
            return []
        return [self._create_change(mention[0], last, words, wording)]

    def _create_change(self, first: Token, last: Token, words: str, wording: Wording) -> Change:
        """Return the change of the tokens from `first` to `last` to `words`, in their case."""
        end = last.idx + len(last)
        if self._prose.text.startswith(".", end):
            words = words.removesuffix(".")
        if self._prose.is_in_uppercase_text(first):
            words = words.upper()
        elif first.is_title and not wording.fixed_case:
            words = words[0].upper() + words[1:]
        return Change(first.idx, end, words, wording.source)


def _convert_to_changes(verbs: dict[Token, str]) -> list[Change]:
    return [Change(token.idx, token.idx + len(token), verb) for token, verb in verbs.items()]
