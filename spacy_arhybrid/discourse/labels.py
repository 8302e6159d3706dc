"""Tags, dependency labels and entity types as small integers.

They are not enums, as numpy compares a column with an enum member several times slower.
"""

from spacy.tokens import Token

from ..codes import HashIndex, build_lookup_mask


class Tag:
    """Penn Treebank tags, with the distinctions that no method uses left out."""

    (OTHER, NN, NNS, NNP, NNPS, PRP, DT, CD, JJ, RB, IN, TO, CC, POS, WH, EX) = range(16)
    (VB, VBD, VBG, VBN, VBP, VBZ, MD, COMMA, STOP, PUNCT) = range(16, 26)


class Dep:
    """spaCy's English labels, and those Universal Dependencies that `trees` rewrites into them."""

    (OTHER, ROOT, NSUBJ, NSUBJPASS, CSUBJ, EXPL, DOBJ, DATIVE, ATTR, ACOMP, OPRD) = range(11)
    (PREP, AGENT, POBJ, PCOMP, POSS, CASE, DET, AMOD, NUMMOD, COMPOUND, NMOD) = range(11, 22)
    (APPOS, CONJ, CC, RELCL, ACL, ADVCL, CCOMP, XCOMP, PARATAXIS, MARK, AUX) = range(22, 33)
    (NEG, ADVMOD, NPADVMOD, PRT, INTJ, PUNCT, COP, OBL, FLAT) = range(33, 42)


class Entity:
    NONE, PERSON, ORGANISATION, NATIONALITY, COUNTRY, LOCATION, WORK, TIME, NUMBER, OTHER = range(
        10
    )


def _expand_aliases(names: type, **aliases: str) -> dict[str, int]:
    return {
        label: getattr(names, name) for name, labels in aliases.items() for label in labels.split()
    }


def _get_constants(names: type) -> dict[str, int]:
    return {name: code for name, code in vars(names).items() if name.isupper()}


TAGS = HashIndex(
    _get_constants(Tag)
    | _expand_aliases(
        Tag,
        PRP="PRP$",
        DT="PDT",
        JJ="JJR JJS AFX",
        RB="RBR RBS RP",
        WH="WDT WP WP$ WRB",
        COMMA=",",
        STOP=".",
        PUNCT=": `` '' -LRB- -RRB- HYPH NFP",
    )
)
# For a Doc that has universal parts of speech and no Penn tags.
PARTS_OF_SPEECH = HashIndex(
    _expand_aliases(
        Tag,
        NN="NOUN",
        NNP="PROPN",
        DT="DET PRON",
        CD="NUM",
        JJ="ADJ",
        RB="ADV",
        IN="ADP SCONJ",
        TO="PART",
        CC="CCONJ",
        VBP="VERB AUX",
        PUNCT="PUNCT",
    )
)
# The Universal Dependencies that spaCy's English scheme has under another name.
_SPACY_LABELS = {
    "nsubj:pass": "nsubjpass",
    "obj": "dobj",
    "iobj": "dative",
    "nmod:poss": "poss",
    "acl:relcl": "relcl",
    "aux:pass": "auxpass",
    "obl:agent": "agent",
    "compound:prt": "prt",
    "discourse": "intj",
}
_DEP_CODES = {name.lower(): code for name, code in _get_constants(Dep).items()} | _expand_aliases(
    Dep,
    ROOT="ROOT",
    NSUBJ="nsubj:outer",
    CSUBJ="csubjpass csubj:pass csubj:outer",
    DET="predet det:predet",
    AMOD="quantmod",
    COMPOUND="nmod:desc",
    CC="preconj cc:preconj",
    ADVCL="advcl:relcl",
    AUX="auxpass",
    NPADVMOD="obl:npmod obl:tmod obl:unmarked nmod:npmod nmod:tmod nmod:unmarked vocative",
    # `trees` rewrites an agent as it does any oblique.
    OBL="obl:agent",
    FLAT="flat:name",
)
DEPS = HashIndex({ud: _DEP_CODES[name] for ud, name in _SPACY_LABELS.items()} | _DEP_CODES)
ENTITIES = HashIndex(
    _expand_aliases(
        Entity,
        PERSON="PERSON PER",
        ORGANISATION="ORG",
        NATIONALITY="NORP",
        COUNTRY="GPE",
        LOCATION="LOC FAC",
        WORK="WORK_OF_ART PRODUCT LAW",
        TIME="DATE TIME",
        NUMBER="CARDINAL ORDINAL QUANTITY MONEY PERCENT",
        OTHER="EVENT LANGUAGE MISC",
    )
)

IS_NOUN = build_lookup_mask(Tag.NN, Tag.NNS, Tag.NNP, Tag.NNPS)
IS_PROPER = build_lookup_mask(Tag.NNP, Tag.NNPS)
IS_PLURAL = build_lookup_mask(Tag.NNS, Tag.NNPS)
IS_VERB = build_lookup_mask(Tag.VB, Tag.VBD, Tag.VBG, Tag.VBN, Tag.VBP, Tag.VBZ, Tag.MD)
IS_FINITE = build_lookup_mask(Tag.VBD, Tag.VBP, Tag.VBZ, Tag.MD)
PUNCTUATION_LABEL = "punct"
IS_PUNCTUATION = build_lookup_mask(Tag.COMMA, Tag.STOP, Tag.PUNCT)
IS_SUBJECT = build_lookup_mask(Dep.NSUBJ, Dep.NSUBJPASS)


def get_label(token: Token) -> str:
    """Return the dependency label of `token` under spaCy's name, without any other UD subtype."""
    dep = token.dep_
    return _SPACY_LABELS.get(dep) or dep.partition(":")[0]
