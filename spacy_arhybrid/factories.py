"""The spaCy factories. Every `Language` imports this module, so components load lazily.

spaCy evaluates a factory's annotations when it is registered, so they name no lazy import.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe

from .pipeline.extensions import ERROR_EXTENSIONS, LINK_EXTENSIONS, claim_extensions
from .pipeline.settings import REWRITE_THRESHOLD, THRESHOLD, Settings
lazy from .pipeline.error_analyzer import ErrorAnalyzer
lazy from .pipeline.resolver import ResolverComponent
lazy from .pipeline.selector import HybridSelector, VotingSelector
lazy from .resolvers import create_member

_REQUIRES = ["token.tag", "token.dep", "token.head"]
_SETTINGS = {
    "threshold": THRESHOLD,
    "rewrite_threshold": REWRITE_THRESHOLD,
    "genders": None,
    "spans_prefix": None,
    "singletons": False,
}


def _register_linking_factory(name: str, **defaults: Any) -> Callable[..., Any]:
    return Language.factory(
        name, default_config=_SETTINGS | defaults, assigns=LINK_EXTENSIONS, requires=_REQUIRES
    )


def _create_resolver(
    nlp: Language, name: str, method: str, settings: Settings, **options: Any
) -> Pipe:
    return ResolverComponent(nlp, name, create_member(method, **options), settings)


def _register_resolver_factory(method: str) -> Callable[..., Pipe]:
    """Register and return the factory of a method that has only the shared settings."""

    @_register_linking_factory(method)
    def make_resolver(
        nlp: Language,
        name: str,
        threshold: float,
        rewrite_threshold: float,
        genders: dict[str, list[str]] | None,
        spans_prefix: str | None,
        singletons: bool,
    ) -> Pipe:
        settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
        return _create_resolver(nlp, name, method, settings)

    return make_resolver


make_mitkov_resolver = _register_resolver_factory("mitkov_resolver")
make_kennedy_boguraev_resolver = _register_resolver_factory("kennedy_boguraev_resolver")
make_decision_tree_resolver = _register_resolver_factory("decision_tree_resolver")
make_hobbs_resolver = _register_resolver_factory("hobbs_resolver")
make_ranker_resolver = _register_resolver_factory("ranker_resolver")
make_nominal_resolver = _register_resolver_factory("nominal_resolver")


@_register_linking_factory("cogniac_resolver", high_precision=False)
def make_cogniac_resolver(
    nlp: Language,
    name: str,
    high_precision: bool,
    threshold: float,
    rewrite_threshold: float,
    genders: dict[str, list[str]] | None,
    spans_prefix: str | None,
    singletons: bool,
) -> Pipe:
    settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
    return _create_resolver(nlp, name, "cogniac_resolver", settings, high_precision=high_precision)


@_register_linking_factory("encoder_resolver", encoder=None)
def make_encoder_resolver(
    nlp: Language,
    name: str,
    encoder: str | None,
    threshold: float,
    rewrite_threshold: float,
    genders: dict[str, list[str]] | None,
    spans_prefix: str | None,
    singletons: bool,
) -> Pipe:
    settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
    options = {"encoder": encoder} if encoder else {}
    return _create_resolver(nlp, name, "encoder_resolver", settings, **options)


@_register_linking_factory("neural_resolver", size="small", encoder=None)
def make_neural_resolver(
    nlp: Language,
    name: str,
    size: str,
    encoder: str | None,
    threshold: float,
    rewrite_threshold: float,
    genders: dict[str, list[str]] | None,
    spans_prefix: str | None,
    singletons: bool,
) -> Pipe:
    settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
    return _create_resolver(nlp, name, "neural_resolver", settings, size=size, encoder=encoder)


@_register_linking_factory("external_resolver", source="coref_clusters")
def make_external_resolver(
    nlp: Language,
    name: str,
    source: str,
    threshold: float,
    rewrite_threshold: float,
    genders: dict[str, list[str]] | None,
    spans_prefix: str | None,
    singletons: bool,
) -> Pipe:
    settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
    if spans_prefix == source:
        raise ValueError(
            f"'{name}' would overwrite the span groups '{source}_N' that it reads. "
            "Choose another `spans_prefix`."
        )
    return _create_resolver(nlp, name, "external_resolver", settings, source=source)


@_register_linking_factory("voting_selector", members=None)
def make_voting_selector(
    nlp: Language,
    name: str,
    members: list[str] | None,
    threshold: float,
    rewrite_threshold: float,
    genders: dict[str, list[str]] | None,
    spans_prefix: str | None,
    singletons: bool,
) -> Pipe:
    settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
    return VotingSelector(nlp, name, settings, members=members)


@_register_linking_factory("hybrid_selector", preset=None, members=None, model=None, encoder=None)
def make_hybrid_selector(
    nlp: Language,
    name: str,
    preset: str | None,
    members: list[str] | None,
    model: str | None,
    encoder: str | None,
    threshold: float,
    rewrite_threshold: float,
    genders: dict[str, list[str]] | None,
    spans_prefix: str | None,
    singletons: bool,
) -> Pipe:
    settings = Settings(threshold, rewrite_threshold, genders, spans_prefix, singletons)
    return HybridSelector(
        nlp, name, settings, preset=preset, members=members, model=model, encoder=encoder
    )


@Language.factory(
    "error_analyzer",
    default_config={
        "gold_prefix": "gold_clusters",
        "systems": {},
        "tree": "accessibility",
        "partial_gold": False,
        "singletons": True,
    },
    assigns=ERROR_EXTENSIONS,
    default_score_weights={
        "pronoun_entity": 1.0,
        "pronoun_success": 0.0,
        "pronoun_p": None,
        "pronoun_r": None,
        "pronoun_f": None,
        "coref_conll_f": 0.0,
        "coref_per_system": None,
    },
)
def make_error_analyzer(
    nlp: Language,
    name: str,
    gold_prefix: str,
    systems: dict[str, str],
    tree: str,
    partial_gold: bool,
    singletons: bool,
) -> Pipe:
    claim_extensions(ERROR_EXTENSIONS)
    return ErrorAnalyzer(
        nlp,
        name,
        gold_prefix=gold_prefix,
        systems=systems,
        tree=tree,
        partial_gold=partial_gold,
        singletons=singletons,
    )
