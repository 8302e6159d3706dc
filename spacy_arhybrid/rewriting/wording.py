"""The words that replace a pronoun, built from the short form of a mention."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Token

from ..annotation import Offsets
from ..discourse.grammar.determiners import Scope, ShortForm
from ..discourse.grammar.forms import (
    agrees_with_pronoun,
    get_subject_form,
    has_fixed_lowercase,
    has_sentence_capital,
    is_plural,
    make_possessive,
)
from ..discourse.grammar.phrases import is_common_word, is_person_noun, is_pronoun, is_proper
from ..discourse.grammar.quoting import Quoting
from ..discourse.grammar.shortening import shorten_mention
from ..pronouns import PARTICIPANT_FORMS
from ..structure.prose import Prose, clean_words
from .choices import Choice

MAX_WORDS = 12
# "His mother's dog" takes one step to "Daniel", and deeper nesting is too long.
MAX_NESTING = 2


class Wording(NamedTuple):
    """A mention as it is written inside a sentence, and not yet as a possessive."""

    text: str
    source: Offsets
    head: Token
    plural: bool | None
    coordinated: bool
    # Whether it is a plural or a mass noun with no determiner.
    bare: bool
    # Whether its first letter stays lower-case at the start of a sentence, as in "eBay".
    fixed_case: bool


class WordingBuilder:
    """Builds the replacements for one text's pronouns. Each mention is shortened once."""

    def __init__(self, prose: Prose, choices: Mapping[Offsets, Choice]) -> None:
        self.prose = prose
        self.quoting = Quoting(prose)
        self._choices = choices
        self._forms: dict[tuple[Offsets, str], list[ShortForm]] = {}
        self._composed: dict[tuple[Offsets, str, bool], Wording | None] = {}

    def get_choice(self, pronoun: Token) -> Choice | None:
        return self._choices.get((pronoun.idx, pronoun.idx + len(pronoun)))

    def get_forms(self, mention: Offsets, pronoun: Token) -> list[ShortForm]:
        return self._get_forms(mention, get_subject_form(pronoun))

    def _get_forms(self, mention: Offsets, subject_form: str) -> list[ShortForm]:
        key = mention, subject_form
        if key not in self._forms:
            span = self.prose.doc.char_span(*mention, alignment_mode="expand")
            self._forms[key] = shorten_mention(span, subject_form) if span else []
        return self._forms[key]

    def build_wording(
        self, pronoun: Token, target: Token, *, possessive: bool, depth: int = 0
    ) -> Wording | None:
        """Return the words for the referent of `pronoun` that are correct at the token `target`."""
        choice = self.get_choice(pronoun)
        if choice is None or depth > MAX_NESTING:
            return None
        if choice.parts:
            forms = self._collect_part_forms(choice.parts, pronoun)
            if not forms:
                return None
            return self._compose_wording(forms, choice.referent, pronoun, target, possessive, depth)
        for mention in filter(None, (choice.name, choice.referent)):
            forms = self.get_forms(mention, pronoun)
            if not forms or not agrees_with_pronoun(forms, pronoun):
                continue
            if not all(self._is_in_scope(form, pronoun) for form in forms):
                continue
            if any(form.possessor is not None or is_pronoun(form.head) for form in forms):
                return self._compose_wording(forms, mention, pronoun, target, possessive, depth)
            key = mention, get_subject_form(pronoun), possessive
            if key not in self._composed:
                self._composed[key] = self._compose_wording(
                    forms, mention, pronoun, target, possessive, depth
                )
            return self._composed[key]
        return None

    def build_name(self, name: Offsets, target: Token) -> Wording | None:
        """Return the words of the mention `name` for the position of `target`, if it is a name."""
        span = self.prose.doc.char_span(*name, alignment_mode="expand")
        is_person = is_pronoun(target) or (span is not None and span.root.ent_type_ == "PERSON")
        forms = self._get_forms(name, "she" if is_person else "it")
        if len(forms) != 1 or is_pronoun(forms[0].head) or not self._is_in_scope(forms[0], target):
            return None
        head = forms[0].head
        if head.is_lower and (is_common_word(head) or not is_proper(head)):
            return None
        # A capitalized role, such as "a Senator", names nobody.
        if forms[0].determiner and forms[0].words == [head] and is_person_noun(head):
            return None
        return self._compose_wording(forms, name, target, target, False, 0)

    def _collect_part_forms(self, parts: Iterable[Choice], pronoun: Token) -> list[ShortForm]:
        """Return the forms of all `parts` of a split antecedent, or [] if one has none."""
        forms: list[ShortForm] = []
        for part in parts:
            options = (self._get_forms(m, "she") for m in (part.name, part.referent) if m)
            usable = (o for o in options if o and all(self._is_in_scope(f, pronoun) for f in o))
            if (part_forms := next(usable, None)) is None:
                return []
            forms += part_forms
        # Two parts with the same words would read as one entity.
        distinct_words = {tuple(word.lower_ for word in form.words) for form in forms}
        return forms if len(distinct_words) == len(forms) else []

    def _is_in_scope(self, form: ShortForm, pronoun: Token) -> bool:
        """Return whether `form` has the same meaning at `pronoun` as in its original position."""
        first = form.words[0] if form.possessor is None else form.possessor
        if first.i <= pronoun.i <= form.words[-1].i:
            return False
        if form.scope is Scope.LATER_SENTENCES and self.prose.is_same_sentence(form.head, pronoun):
            return False
        return form.scope is Scope.ANYWHERE or form.head.i < pronoun.i

    def _compose_wording(
        self,
        forms: list[ShortForm],
        mention: Offsets,
        pronoun: Token,
        target: Token,
        possessive: bool,
        depth: int,
    ) -> Wording | None:
        members = []
        for form in forms:
            if is_pronoun(form.head):
                inner = self.build_wording(form.head, target, possessive=False, depth=depth + 1)
                if inner is None:
                    return None
                members.append(inner.text)
            else:
                determiner = self._format_determiner(form, target, depth)
                words = self._format_words(form, pronoun, possessive)
                if not (words.isprintable() and any(map(str.isalpha, words))):
                    return None
                members.append(f"{determiner} {words}".lstrip())
        text = members[-1]
        if len(members) > 1:
            oxford = len(members) > 2 and ", and" in self.prose.text[slice(*mention)]
            text = f"{', '.join(members[:-1])}{',' * oxford} and {text}"
        if text.count(" ") >= MAX_WORDS:
            return None
        first = forms[0]
        return Wording(
            text,
            mention,
            first.head,
            plural=len(forms) > 1 or is_plural(first),
            coordinated=len(forms) > 1,
            bare=first.is_bare and not any(map(is_proper, first.words)),
            fixed_case=first.is_bare and has_fixed_lowercase(first),
        )

    def _format_determiner(self, form: ShortForm, target: Token, depth: int) -> str:
        possessor = form.possessor
        if possessor is None:
            return form.determiner
        if possessor.lower_ in PARTICIPANT_FORMS and self.quoting.has_same_speaker(
            possessor, target
        ):
            return possessor.lower_
        inner = self.build_wording(possessor, target, possessive=True, depth=depth + 1)
        if inner is None or inner.text.count(" ") + len(form.words) >= MAX_WORDS // 2:
            return "the"
        return make_possessive(
            self.prose, inner.text, plural=inner.plural, coordinated=inner.coordinated
        )

    def _format_words(self, form: ShortForm, pronoun: Token, possessive: bool) -> str:
        tokens = form.words
        # "The owner of the house's car" would be the house's.
        if not possessive or (form.complement and is_proper(form.complement[-1])):
            tokens = [*tokens, *form.complement]
        first = form.words[0]
        pieces = [first.lower_ if has_sentence_capital(self.prose, form, pronoun) else first.text]
        text = self.prose.text
        for before, token in pairwise(tokens):
            between = text[before.idx + len(before) : token.idx]
            wrapped = before.text.endswith("-") and "\n" in between
            pieces += [" " if between.strip('"“”*_`') and not wrapped else "", token.text]
        return clean_words("".join(pieces))
