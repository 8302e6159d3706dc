"""The number, the possessive and the capitals of a `ShortForm`."""

import re

from spacy.tokens import Token

from ...pronouns import PARTICIPANTS, SUBJECT_FORMS
from ...structure.prose import Prose, is_mid_sentence
from .determiners import ShortForm
from .phrases import infer_number_from_verb, is_common_word, is_in_name, is_pronoun, is_proper
from .shortening import LIGHT_NOUNS

_PLURALS = frozenset({"people", "police", "cattle", "folk", "clergy"})
_INVARIANT = frozenset("sheep fish deer aircraft offspring staff data media youth".split())


def is_plural(form: ShortForm) -> bool | None:
    """Return whether `form` takes a plural verb, or None if its number is unknown."""
    head = form.head
    word, tag = head.lower_, head.tag_
    if word in _PLURALS or (tag == "NNS" and not is_in_name(head)):
        return True
    if (number := infer_number_from_verb(head)) is not None:
        return number == "Plur"
    if tag in ("NNS", "NNPS"):
        return True
    if re.search(r"[^siu]s$", word):
        # Taggers miss the plural of a name: "the Smiths", but "James".
        if form.determiner and is_proper(head):
            return True
        return False if head.ent_type_ == "PERSON" else None
    if word in _INVARIANT or not tag.startswith("NN") or word.endswith("ese"):
        return None
    return False


def get_subject_form(pronoun: Token) -> str:
    """Return "he", "she", "it" or "they". A singular speaker or addressee counts as "she"."""
    word = pronoun.lower_
    return SUBJECT_FORMS.get(word) or ("they" if word in PARTICIPANTS["we"] else "she")


def agrees_with_pronoun(forms: list[ShortForm], pronoun: Token) -> bool:
    """Return whether `forms` can take the verbs of `pronoun`, inflected if necessary."""
    head = forms[0].head
    if len(forms) > 1:
        return get_subject_form(pronoun) == "they"
    if is_pronoun(head):
        return False
    if get_subject_form(pronoun) == "they":
        return head.lower_ not in LIGHT_NOUNS or head.tag_ == "NNS"
    # Some plurals take a singular verb: "the data", "physics", "the United States".
    return head.tag_ != "NNS" or head.lower_.endswith(("a", "ics")) or is_in_name(head)


def has_fixed_lowercase(form: ShortForm) -> bool:
    word = form.words[0]
    if not (word.is_alpha and word.is_lower):
        return word.text[0].islower()
    if word != form.head:
        return False
    return not is_common_word(word) or (word.tag_ != "NNS" and bool(word.is_sent_start))


def has_sentence_capital(prose: Prose, form: ShortForm, pronoun: Token) -> bool:
    """Return whether the first word of `form` is capitalized only because it starts a sentence."""
    word = form.words[0]
    if not word.is_title or is_mid_sentence(word) or is_in_name(word):
        return False
    if word == form.head and get_subject_form(pronoun) in ("he", "she"):
        return False  # A name, whatever its tag.
    is_plain = is_common_word(word) or not word.tag_.startswith("NN")
    return is_plain and word.text not in prose.capitalised_words


def make_possessive(prose: Prose, words: str, *, plural: bool | None, coordinated: bool) -> str:
    """Add the ending to `words`: Daniel's, the nurses', and James's unless `prose` has James'."""
    if words.lower().endswith(("'s", "’s", "s'", "s’")):
        return words
    last = words.rpartition(" ")[2]
    if coordinated:
        ends_in_plural = last.islower() and not last.endswith("ss")
    elif last.endswith(("ss", "us", "is")):
        ends_in_plural = False
    else:
        ends_in_plural = plural or (last.istitle() and "the" in words.split())
    if words[-1] in "sS" and (ends_in_plural or last in prose.bare_possessors):
        return words + prose.apostrophe
    return f"{words}{prose.apostrophe}s"
