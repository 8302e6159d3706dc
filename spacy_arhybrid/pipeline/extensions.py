"""The `._.` attributes. They are module-level getters, as spawned workers must unpickle them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.strings import get_string_id
from spacy.tokens import Doc, Span, Token

from ..annotation import MentionKind, Offsets, Resolution, get_span, read_resolution
from ..annotation.objects import Link, build_links, serialize_span
from ..annotation.retokenization import is_markup_token
from ..pronouns import PERSONAL_FORMS
from .assignment import DocAccessor, build_user_data_key, refuse_assignment
lazy from ..analysis import Errors
lazy from ..discourse.chains import Chain, find_span_chain, find_token_chain, read_chains
lazy from ..rewriting import Edits, rewrite
lazy from .stored_errors import read_errors

_PRONOUNS = frozenset(map(get_string_id, PERSONAL_FORMS))
# A word after "<" or "/" is a tag's name, as in "<i>", or a part of a URL.
_PRONOUN_PATTERN = re.compile(rf"(?i)(?<![a-z</])(?:{'|'.join(sorted(PERSONAL_FORMS))})(?![a-z])")
_ASSIGNED_TEXT = build_user_data_key("resolved_text")
_MODULES = __name__, DocAccessor.__module__


def get_antecedent(token: Token) -> Span | None:
    if (token.is_alpha and token.lower not in _PRONOUNS) or not (pronoun := _find_pronoun(token)):
        return None
    offsets, annotation = pronoun[0], pronoun[1].annotation
    antecedent = annotation.antecedents.get(offsets)
    # A linked name, such as "US", is no pronoun.
    if antecedent and annotation.kinds[offsets] < MentionKind.NOUN:
        return get_span(token.doc, antecedent)
    return None


def get_referent(token: Token) -> Span | None:
    if (token.is_alpha and token.lower not in _PRONOUNS) or not (pronoun := _find_pronoun(token)):
        return None
    offsets, resolution = pronoun
    referent = resolution.annotation.referents.get(offsets)
    return get_span(token.doc, referent) if referent else None


def get_referents(token: Token) -> list[Span]:
    if not (pronoun := _find_pronoun(token)):
        return []
    offsets, resolution = pronoun
    return [get_span(token.doc, part) for part in resolution.annotation.get_referents(offsets)]


def get_token_chain(token: Token) -> Chain | None:
    return find_token_chain(token)


def get_span_chain(span: Span) -> Chain | None:
    return find_span_chain(span)


def get_anaphor_status(token: Token) -> str | None:
    if not (pronoun := _find_pronoun(token)):
        return None
    offsets, resolution = pronoun
    return resolution.statuses.get(offsets)


def get_antecedent_links(doc: Doc) -> list[Link]:
    resolution = read_resolution(doc)
    return build_links(doc, resolution.annotation) if resolution else []


def get_resolver_links(doc: Doc) -> dict[str, list[Link]]:
    resolution = read_resolution(doc)
    annotations = resolution.get_resolver_annotations(doc) if resolution else {}
    return {name: build_links(doc, annotation) for name, annotation in annotations.items()}


def get_chains(doc: Doc) -> list[Chain]:
    return read_chains(doc)


def get_resolved_text(doc: Doc) -> str | None:
    if _ASSIGNED_TEXT in doc.user_data:
        return doc.user_data[_ASSIGNED_TEXT]
    rewriting = rewrite(doc)
    return rewriting.text if rewriting else None


def set_resolved_text(doc: Doc, text: str) -> None:
    """fastcoref assigns to `doc._.resolved_text`, and must read back what it assigned."""
    doc.user_data[_ASSIGNED_TEXT] = text


def get_resolved_edits(doc: Doc) -> Edits | None:
    rewriting = rewrite(doc)
    return rewriting.edits if rewriting else None


def get_errors(doc: Doc) -> Errors | None:
    return read_errors(doc)


def serialize_token_values(getter: Callable[[Token], Any], doc: Doc) -> list[dict[str, Any]]:
    """Return the tokens that have a value, in the form of `Doc.to_json`'s "underscore_token"."""
    values = ((token.idx, getter(token)) for token in doc)
    return [{"start": start, "value": _serialize_value(value)} for start, value in values if value]


def _serialize_value(value: Span | Chain | list[Span] | str) -> Any:
    if isinstance(value, list):
        return list(map(serialize_span, value))
    if isinstance(value, Span):
        return serialize_span(value)
    return value if isinstance(value, str) else value.id


_OWNERS: dict[str, Any] = {"token": Token, "span": Span, "doc": Doc}
_GETTERS: dict[str, Callable[[Any], Any]] = {
    "token._.antecedent": get_antecedent,
    "token._.referent": get_referent,
    "token._.referents": get_referents,
    "token._.anaphor_status": get_anaphor_status,
    "token._.chain": get_token_chain,
    "span._.chain": get_span_chain,
    "doc._.antecedent_links": get_antecedent_links,
    "doc._.resolver_links": get_resolver_links,
    "doc._.chains": get_chains,
    "doc._.resolved_text": get_resolved_text,
    "doc._.resolved_edits": get_resolved_edits,
    "doc._.errors": get_errors,
}
ERROR_EXTENSIONS = ["doc._.errors"]
LINK_EXTENSIONS = [path for path in _GETTERS if path not in ERROR_EXTENSIONS]
# `Doc.to_json` calls no getter of a token, so each has a Doc extension of the same name. No
# component requires those.
_GETTERS |= {
    path.replace("token", "doc", 1): partial(serialize_token_values, getter)
    for path, getter in _GETTERS.items()
    if path.startswith("token")
}


def register_free_extensions() -> list[str]:
    """Register each extension that conflicts with no other code, and return the others."""
    conflicts = []
    for path, getter in _GETTERS.items():
        owner, name = path.split("._.")
        cls = _OWNERS[owner]
        if cls.has_extension(name):
            _, method, present_getter, _ = cls.get_extension(name)
            is_registered_here = getattr(present_getter, "__module__", None) in _MODULES
            can_share = getter is get_resolved_text and present_getter is None and method is None
            if not is_registered_here and not can_share:
                conflicts.append(path)
                continue
        if getter is get_resolved_text:
            cls.set_extension(name, force=True, getter=getter, setter=set_resolved_text)
        elif cls is Doc:
            accessor = DocAccessor(name, getter)
            cls.set_extension(
                name, force=True, getter=accessor.get_value, setter=accessor.set_value
            )
        else:
            setter = partial(refuse_assignment, path)
            cls.set_extension(name, force=True, getter=getter, setter=setter)
    return conflicts


def claim_extensions(required: Iterable[str]) -> None:
    """Register the extensions, and raise if other code has one that a component needs."""
    for path in sorted(set(register_free_extensions()).intersection(required)):
        owner, name = path.split("._.")
        raise ValueError(
            f"spacy_arhybrid needs `{path}`, and other code has registered an extension of that "
            f'name. Rename it, or first call {owner.title()}.remove_extension("{name}").'
        )


def _find_pronoun(token: Token) -> tuple[Offsets, Resolution] | None:
    """Return the offsets of the pronoun that `token` is or, as "him</b" does, has beside markup."""
    # In a bare `Vocab()`, every lower-case form is 0.
    if token.lower in _PRONOUNS or (not token.lower and token.text.lower() in PERSONAL_FORMS):
        start, end = 0, len(token)
    elif token.is_alpha or len(token) < 3 or not is_markup_token(token):
        return None
    elif match := _PRONOUN_PATTERN.search(token.text):
        start, end = match.span()
    else:
        return None
    resolution = read_resolution(token.doc)
    return ((token.idx + start, token.idx + end), resolution) if resolution else None
