"""Describes each mention to the learned methods, as small categories and word vectors."""

import numpy as np

from ...arrays import Bools, Floats, Ints, count_earlier, mark_run_starts
from ...codes import WordSet
from ..agreement import HE, IT, SHE, THEY
from ..identity.entities import cluster_by_surface_form, encode_determiners
from ..identity.speech import find_speakers, mark_speech_subjects
from ..labels import Dep, Tag
from ..mentions import FORMS, Function, Kind, Person
from ..table import Discourse
from ..trees import contains_token

# A column of category codes, and the number of categories.
type Feature = tuple[Ints | Bools, int]
type Features = dict[str, Feature]

_FUNCTION_WORDS = WordSet(
    """of in to for with on at by from as about into like than after before through over between
    under against and or but so that if when because while since although though until where which
    who what how whether not n't is was 's ’s are were be been has had have do does did will would
    can could may should must , . : ; ( ) " “ ” - -- — ? ! all both own then also just up out"""
)
_BRACKETS = WordSet("( [ ) ]")
_STEPS = np.array([0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 120, 250])
_BUCKETS = _STEPS.searchsorted(np.arange(_STEPS[-1] + 1), side="right") - 1
_HE, _HIM, _HIS, _SHE = (1 + FORMS.words.index(form) for form in ("he", "him", "his", "she"))
# The indices of the word vectors in a pronoun's context. Only one governor is not zero.
_GOVERNOR, _GOVERNOR_OF_SUBJECT, _GOVERNOR_OF_POSSESSOR, _PREDICATE = range(4)


def bucket_counts(counts: Ints) -> tuple[Ints, int]:
    """Return `counts` as categories: exact for small values, coarser for large ones."""
    return _BUCKETS.take(counts, mode="clip"), len(_STEPS)


def cap_counts(counts: Ints, maximum: int) -> tuple[Ints, int]:
    return np.minimum(counts, maximum), maximum + 1


def cross_features(*features: Feature | Bools) -> Feature:
    """Return one category for each combination of `features`, the least significant first.

    A bare column is a flag, with two categories.
    """
    (codes, size), *rest = (f if isinstance(f, tuple) else (f, 2) for f in features)
    for column, category_count in rest:
        codes, size = codes + size * column, size * category_count
    return codes, size


def describe_mentions(discourse: Discourse) -> Features:
    """Return the features of each mention's words and syntactic position."""
    tokens, mentions, agreement = discourse.tokens, discourse.mentions, discourse.agreement
    lexicon, names, get_child = tokens.lexicon, discourse.names, tokens.get_child
    head, first, last, clause = mentions.head, mentions.first, mentions.last, mentions.clause
    # A coordination is described as a plural noun, not as its first conjunct.
    is_single = mentions.kind != Kind.COORDINATION
    word, given = tokens.word[head] * is_single, tokens.word[names.given] * is_single
    governor = tokens.word[mentions.governor] * (mentions.governor >= 0)
    entity = discourse.derive(cluster_by_surface_form)
    before, after = tokens.get_neighbors(first, -1), tokens.get_neighbors(head, 1)
    sentence_start = tokens.sentence.searchsorted(mentions.sentence)
    paragraph_start = tokens.paragraph.searchsorted(tokens.paragraph[head])
    brackets = _BRACKETS(tokens.lower)
    latest_bracket = np.maximum.accumulate(tokens.rows * ((brackets > 0) | tokens.opens_sentence))
    container = np.where(mentions.is_embedded, mentions.function[mentions.container] + 1, 0)
    is_subject, marker = mentions.function == Function.SUBJECT, get_child(Dep.MARK)[clause]
    # "She" is described as "he", so that no model can learn who is likely to be which.
    form = np.where(mentions.person == Person.SHE, mentions.form - (_SHE - _HE), mentions.form)
    form[(form == _HIM) & mentions.is_possessive] = _HIS
    words = len(_FUNCTION_WORDS.words) + 1

    def encode_function_word(rows: Ints, exists: Bools) -> Feature:
        return _FUNCTION_WORDS(tokens.lower[rows]) * exists, words

    def has_child(dep: int) -> Bools:
        return get_child(dep)[head] >= 0

    return {
        "kind": (mentions.kind, 7),
        "form": (form, 40),
        "function": (mentions.function, 9),
        "label": (tokens.dep[head], 42),
        "tag": (np.where(is_single, tokens.tag[head], Tag.NNS), 26),
        "determiner": (discourse.derive(encode_determiners), 20),
        "gender and number": cross_features(agreement.is_plural, agreement.gender > 0),
        "animacy": (agreement.animacy, 5),
        "pronouns": cross_features(
            *(agreement.pronouns & bits > 0 for bits in (HE | SHE, IT, THEY))
        ),
        "entity type": (tokens.entity_type[head] * is_single, 10),
        "noun class": (lexicon.noun_class[word], 29),
        "name class": (lexicon.name_class[word], 29),
        "person and group": cross_features((lexicon.group[word], 5), (lexicon.person[word], 5)),
        "births": (lexicon.births[given] * tokens.has_capital[head], 8),
        "name length": cross_features(names.given > names.first, cap_counts(head - names.first, 3)),
        "capital": cross_features((word == 0) & is_single, tokens.has_capital[head] & is_single),
        "length": bucket_counts(last - first),
        "modifiers": cross_features(*map(has_child, (Dep.RELCL, Dep.APPOS, Dep.PREP, Dep.CC))),
        "premodifiers": cross_features(has_child(Dep.AMOD), has_child(Dep.COMPOUND)),
        "container": (container, 10),
        "adjunct": cross_features(mentions.is_adjunct, mentions.is_existential),
        "clause label": (tokens.dep[clause], 42),
        "clause tense": (tokens.tag[clause], 26),
        "depth": cap_counts(tokens.subtrees.depth[head], 8),
        "subordinator": encode_function_word(marker, marker >= 0),
        "preposition": encode_function_word(mentions.preposition, mentions.preposition >= 0),
        "governor class": cross_features(is_subject, (lexicon.verb_class[governor] % 28, 28)),
        "governor noun": (lexicon.noun_class[governor] * (mentions.governor != clause), 29),
        "governor takes things": (lexicon.takes_things[governor] * is_subject, 5),
        "word before": encode_function_word(before, before != first),
        "word after": encode_function_word(after, after != head),
        "tag before": (tokens.tag[before] * (before != first), 26),
        "tag after": (tokens.tag[after] * (after != head), 26),
        "place in sentence": bucket_counts(first - sentence_start),
        "opens": cross_features(
            mark_run_starts(mentions.sentence), sentence_start == paragraph_start
        ),
        "layout": cross_features(tokens.in_heading[head], tokens.quotation[head] >= 0),
        "bracket": (brackets[latest_bracket[head]], 5),
        "speech": cross_features(
            discourse.derive(mark_speech_subjects), discourse.derive(find_speakers) >= 0
        ),
        "frame": (discourse.frames, 12),
        "earlier mentions": cap_counts(count_earlier(entity), 5),
        "all mentions": bucket_counts(np.bincount(entity, minlength=1)[entity]),
    }


def describe_contexts(discourse: Discourse) -> Features:
    """Return the features of each third-person pronoun's clause."""
    tokens, mentions, lexicon = discourse.tokens, discourse.mentions, discourse.tokens.lexicon
    rows, get_child = discourse.pronouns, tokens.get_child
    head, verb = mentions.head[rows], mentions.clause[rows]
    predicate = discourse.derive(_find_predicates)
    word = tokens.word[predicate] * (predicate >= 0)
    ahead = np.stack([tokens.get_neighbors(head, step) for step in range(2, 7)])
    next_words = _FUNCTION_WORDS(tokens.lower[ahead]) * (ahead != head)
    to, that = (1 + _FUNCTION_WORDS.words.index(word) for word in ("to", "that"))
    complement = np.maximum(get_child(Dep.CCOMP)[verb], get_child(Dep.XCOMP)[verb])
    return {
        "predicate label": (tokens.dep[predicate] * (predicate > head), 42),
        "predicate class": (lexicon.noun_class[word], 29),
        "second word": (next_words[0], len(_FUNCTION_WORDS.words) + 1),
        "second tag": (tokens.tag[ahead[0]], 26),
        "third tag": (tokens.tag[ahead[1]], 26),
        "words ahead": cross_features((next_words == to).any(0), (next_words == that).any(0)),
        "complement": (tokens.tag[complement] * (complement > head), 26),
        "question": (tokens.tag[tokens.get_neighbors(head, -1)] >= Tag.VB, 2),
    }


def compute_head_vectors(discourse: Discourse) -> Floats:
    """Return each mention's head vector. A pronoun's is zero, as it would reveal the gender."""
    mentions = discourse.mentions
    has_vector = mentions.is_nominal & (mentions.kind != Kind.COORDINATION)
    return discourse.tokens.lexicon.get_vectors(discourse.tokens.word[mentions.head] * has_vector)


def compute_context_vectors(discourse: Discourse) -> Floats:
    """Return the vectors of each third-person pronoun's governor, by function, and predicate."""
    mentions, rows = discourse.mentions, discourse.pronouns
    predicate, governor = discourse.derive(_find_predicates), mentions.governor[rows]
    role = np.where(mentions.function[rows] == Function.SUBJECT, _GOVERNOR_OF_SUBJECT, _GOVERNOR)
    role[mentions.is_possessive[rows]] = _GOVERNOR_OF_POSSESSOR
    words = np.zeros((len(rows), 4), dtype=np.intp)
    words[np.arange(len(rows)), role] = discourse.tokens.word[governor] * (governor >= 0)
    words[:, _PREDICATE] = discourse.tokens.word[predicate] * (predicate > mentions.head[rows])
    return np.hstack(list(discourse.tokens.lexicon.get_vectors(words.T)))


def _find_predicates(discourse: Discourse) -> Ints:
    """Return the token row of each third-person pronoun's clause complement or object, or -1."""
    verb, get_child = discourse.mentions.clause[discourse.pronouns], discourse.tokens.get_child
    return np.maximum.reduce([get_child(dep)[verb] for dep in (Dep.ACOMP, Dep.ATTR, Dep.DOBJ)])


def describe_pairs(discourse: Discourse, anaphor: Ints, candidate: Ints) -> Features:
    """Return the distance, clause and quotation features of each `anaphor` and `candidate`."""
    tokens, mentions = discourse.tokens, discourse.mentions
    first, last, _ = tokens.subtrees
    paragraph = tokens.paragraph
    anaphor_head, position = mentions.head[anaphor], mentions.position[candidate]
    clause, other_clause = mentions.clause[anaphor], mentions.clause[candidate]
    governor, other_governor = mentions.governor[anaphor], mentions.governor[candidate]
    function, other_function = mentions.function[anaphor], mentions.function[candidate]
    commands = contains_token(first, last, other_governor, anaphor_head) & (other_governor >= 0)
    is_commanded = contains_token(first, last, clause, position)
    contains = contains_token(mentions.first, mentions.last, candidate, anaphor_head)
    is_possessed = governor == mentions.head[candidate]
    is_parent = tokens.clause[tokens.head[clause]] == other_clause
    clauses = np.where(clause == other_clause, 1, is_parent * (2 + (position > anaphor_head)))
    same_verb = (tokens.lemma[governor] == tokens.lemma[other_governor]) & (clauses != 1)
    same_verb &= (governor >= 0) & (other_governor >= 0)
    quotation, other_quotation = tokens.quotation[anaphor_head], tokens.quotation[position]
    containment, _ = cross_features(is_possessed, clauses > 1)
    return {
        "sentences": bucket_counts(mentions.sentence[anaphor] - mentions.sentence[candidate]),
        "paragraphs": cap_counts(np.maximum(paragraph[anaphor_head] - paragraph[position], 0), 3),
        "tokens": bucket_counts(abs(anaphor_head - position)),
        "gap": bucket_counts(mentions.first[anaphor] - mentions.last[candidate]),
        "functions": cross_features((other_function, 9), (function, 9)),
        "command": cross_features(commands, is_commanded, contains, position > anaphor_head),
        "clauses": cross_features(other_function == Function.SUBJECT, (clauses, 4)),
        "subject": ((discourse.subject[anaphor] == candidate) & ~contains, 2),
        "container": (contains * (1 + containment), 5),
        "same verb": (same_verb * (1 + (function == other_function)), 3),
        "quotations": cross_features(
            quotation >= 0, other_quotation >= 0, quotation == other_quotation
        ),
        "speaker": (discourse.derive(find_speakers)[anaphor] == candidate, 2),
    }
