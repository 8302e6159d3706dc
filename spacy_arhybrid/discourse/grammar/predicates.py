"""One pronoun's role in its clause, in spaCy's English labels or in Universal Dependencies."""

from itertools import islice

from spacy.tokens import Token

from ..labels import get_label
from ..words import PROXIMITY_PREPOSITIONS

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
_AUXILIARIES = frozenset({"aux", "auxpass", "cop"})
_BARE_INFINITIVE_AFTER = frozenset({"do", "does", "did"})
_MAX_DEPENDENTS = 64
_MAX_STEPS = 6


def is_subject(token: Token) -> bool:
    return get_label(token) in SUBJECTS


def is_conjunct(token: Token) -> bool:
    return get_label(token) == "conj" or any(get_label(c) == "conj" for c in token.rights)


def is_modified(pronoun: Token) -> bool:
    """Return whether `pronoun` has a modifier that a noun cannot keep: "he who waits"."""
    return bool(pronoun.n_lefts or pronoun.n_rights) and any(
        get_label(child) in ("relcl", "amod", "det", "nummod", "appos")
        and child.lower_ not in ("all", "both", "each")
        and not child.lower_.endswith(("self", "selves"))
        for child in pronoun.children
    )


def is_possessor(token: Token) -> bool:
    return get_label(token) == "poss" and token.head.i > token.i


def _has_too_many_children(verb: Token) -> bool:
    """Guard against degenerate parses, where reading the children of `verb` is quadratic."""
    return verb.n_lefts + verb.n_rights > _MAX_DEPENDENTS


def _get_first_verb(predicate: Token) -> Token:
    return next((c for c in predicate.lefts if get_label(c) in _AUXILIARIES), predicate)


def find_finite_verbs(subject: Token) -> list[Token] | None:
    """Return the verbs that agree with `subject`, conjuncts included, or None if uncertain."""
    if not is_subject(subject) or _has_too_many_children(subject.head):
        return None
    first = _get_first_verb(subject.head)
    if not first.tag_.startswith(("VB", "MD")):
        return None
    verbs = [first]
    # Each predicate, and the verb that carries its tense.
    predicates = [(subject.head, first)]
    for predicate, carrier in predicates:
        for other in predicate.rights:
            if get_label(other) != "conj" or any(is_subject(c) for c in other.lefts):
                continue
            verb = _get_first_verb(other)
            # In "they can sing and dance", "dance" has no tense of its own.
            shares = carrier != predicate and (
                carrier.tag_ == "MD" or carrier.lower_ in _BARE_INFINITIVE_AFTER
            )
            if shares and verb == other and verb.lower_ not in ("are", "were"):
                if verb.tag_ == "VBP":
                    return None
                predicates.append((other, carrier))
            elif verb.tag_ == "VB" and carrier.tag_ == "VBD":
                return None
            elif verb.tag_.startswith(("VB", "MD")):
                verbs.append(verb)
                predicates.append((other, verb))
            elif get_label(carrier) == "cop" or verb.tag_ == "JJ":
                predicates.append((other, carrier))
            else:
                return None
    return verbs


def find_predicate_noun(pronoun: Token) -> Token | None:
    """Return the noun predicated of `pronoun`: "Bob" in "he is Bob" and "they call him Bob"."""
    role, verb = get_label(pronoun), pronoun.head
    if _has_too_many_children(verb):
        return None
    if role in SUBJECTS and any(get_label(c) == "cop" for c in verb.lefts):
        return verb
    if role in SUBJECTS or role == "dobj":
        for child in verb.rights:
            if get_label(child) in ("attr", "oprd", "xcomp") and child.tag_.startswith("NN"):
                return child
    return None


def is_predicate(noun: Token) -> bool:
    """Return whether `noun` is predicated of something: "pilot" in "Ann is the pilot"."""
    return get_label(noun) in ("attr", "oprd", "xcomp") or any(
        get_label(child) == "cop" for child in islice(noun.lefts, _MAX_DEPENDENTS)
    )


def count_objects(verb: Token) -> int:
    return sum(get_label(c) in ("dobj", "dative") for c in verb.rights)


def has_agent(verb: Token) -> bool:
    return any(get_label(c) == "agent" for c in verb.rights)


def has_recipient(verb: Token) -> bool:
    """Return whether `verb` has a recipient or a particle: "gave her books to Tom", "... away".

    A purpose is no recipient: "lent her money for the rent", "... to buy a car".
    """
    return not _has_too_many_children(verb) and any(
        c.lower_ in ("away", "up", "off", "out")
        or (c.left_edge.lower_ == "to" and get_label(c) in ("dative", "prep", "obl"))
        for c in verb.rights
    )


def is_perfect_auxiliary(token: Token) -> bool:
    """Return whether the parser read `token`, before a participle, as "have" and not "be"."""
    return get_label(token) == "aux"


def find_subject(verb: Token) -> Token | None:
    return None if _has_too_many_children(verb) else next(filter(is_subject, verb.lefts), None)


def find_coarguments(pronoun: Token) -> list[Token]:
    """Return the subject and any earlier direct object of the verb that governs `pronoun`."""
    verb = _find_governing_verb(pronoun)
    if verb is None or _has_too_many_children(verb):
        return []
    objects = [c for c in verb.rights if get_label(c) == "dobj" and c.i < pronoun.i]
    subject = _find_understood_subject(verb)
    return objects if subject is None or subject == pronoun else [subject, *objects]


def _find_governing_verb(pronoun: Token) -> Token | None:
    """Return the verb that has `pronoun` as an object, as in "expect it to pass"."""
    role, head = get_label(pronoun), pronoun.head
    if role in ("dobj", "dative", "obl"):
        return head
    if role in SUBJECTS:
        if get_label(head) not in ("ccomp", "advcl", "xcomp") or _has_too_many_children(head):
            return None
        first = _get_first_verb(head)
        is_finite = first.tag_ in ("VBZ", "VBD", "VBP", "MD")
        is_nominative = pronoun.lower_ in ("he", "she", "they")
        return None if is_finite or is_nominative else head.head
    if role != "pobj":
        return None
    host = head.head
    # "Is proud of her", "looked out behind her", "saw a wall behind her".
    if get_label(host) in ("acomp", "advmod", "prep") or (
        get_label(host) == "dobj" and head.lower_ in PROXIMITY_PREPOSITIONS
    ):
        return host.head
    return host if host.tag_.startswith("VB") else None


def _find_understood_subject(verb: Token) -> Token | None:
    """Return the subject of `verb`, or its controller: "Ann has to go", "told Ann to go"."""
    for _ in range(_MAX_STEPS):
        subject, role, parent = find_subject(verb), get_label(verb), verb.head
        if subject is not None or _has_too_many_children(parent):
            return subject
        if role not in ("xcomp", "conj", "advcl", "acomp", "pcomp", "prep"):
            return None
        if role == "xcomp" and not parent.lower_.startswith("promis"):
            for child in parent.rights:
                if get_label(child) == "dobj" and child.i < verb.i:
                    return child
        verb = parent
    return None
