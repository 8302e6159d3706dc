"""An object that would name its own verb's subject.

English uses a reflexive for that. So one of the two links is wrong ("she has to take her"), or the
pronoun is one that no noun can replace ("Mary looked behind her").
"""

from spacy.tokens import Token

from ..discourse.grammar.phrases import is_pronoun, is_proper
from ..discourse.grammar.predicates import find_coarguments
from .wording import WordingBuilder


def repeats_coargument(builder: WordingBuilder, pronoun: Token, words: str) -> bool:
    """Return whether another argument of the verb of `pronoun` has the referent `words`."""
    return has_named_coargument(pronoun, words) or any(
        _get_head_words(builder, other) & _get_head_words(builder, pronoun)
        for other in find_coarguments(pronoun)
    )


def has_named_coargument(head: Token, words: str) -> bool:
    """Return whether another argument of the verb of `head` is a name among `words`."""
    return any(is_proper(other) and other.text in words.split() for other in find_coarguments(head))


def _get_head_words(builder: WordingBuilder, argument: Token) -> set[str]:
    """Return the head nouns of `argument` or its referent. Equal heads read as one entity."""
    if not is_pronoun(argument):
        return {argument.lower_}
    choice = builder.get_choice(argument)
    parts = (choice.parts or (choice,)) if choice else ()
    mentions = [mention for part in parts for mention in (part.name, part.referent) if mention]
    return {
        form.head.lower_ for mention in mentions for form in builder.get_forms(mention, argument)
    }
