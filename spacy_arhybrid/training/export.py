"""Builds the pipeline that `arhybrid train` saves: no corpus text, and its own metadata."""

from importlib.metadata import version
from typing import Any, cast

from spacy.language import Language

from ..pipeline.selector import HybridSelector
from ..selection import DEFAULT_PRESET, Ensemble

_PACKAGE = "spacy_arhybrid"


def find_selector(nlp: Language) -> HybridSelector | None:
    """Return the selector that training replaces: the last enabled `hybrid_selector`."""
    selectors = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, HybridSelector)]
    return selectors[-1] if selectors else None


def prepare_for_export(nlp: Language, ensemble: Ensemble, preset: str | None) -> None:
    """Put `ensemble` in the selector of `nlp`, adding one if needed, and replace `nlp.meta`.

    `nlp` must not have processed the corpus: spaCy saves every string that its vocab has seen.
    """
    selector = find_selector(nlp) or cast(
        HybridSelector, nlp.add_pipe("hybrid_selector", config={"preset": preset or DEFAULT_PRESET})
    )
    selector.ensemble = ensemble
    # The weights are saved in the pipeline, so the local path that they came from is obsolete.
    for settings in (nlp.get_pipe_config(selector.name), selector.state_settings):
        settings["model"] = None
    nlp.meta = _build_meta(nlp.meta, ensemble)


def _build_meta(base_meta: dict[str, Any], ensemble: Ensemble) -> dict[str, Any]:
    base_name = f"{base_meta['lang']}_{base_meta['name']} {base_meta['version']}"
    sources = [
        {"name": base_name} | {key: base_meta[key] for key in ("author", "url", "license")},
        *base_meta.get("sources", []),
    ]
    package_source = {"name": _PACKAGE, "license": "MIT; for its training data, see its NOTICE"}
    if package_source not in sources:
        sources.append(package_source)
    extra_names = sorted({m.runtime_extra for m in ensemble.members.values() if m.runtime_extra})
    base_requirements = [
        requirement
        for requirement in base_meta.get("requirements", [])
        if not requirement.replace("-", "_").startswith(_PACKAGE)
    ]
    extras = f"[{','.join(extra_names)}]" if extra_names else ""
    # spaCy fills in the rest: the language, the components, its own version and an empty author.
    return {
        "name": "arhybrid_custom",
        "description": f"Coreference pipeline trained with {_PACKAGE}, based on {base_name}.",
        "sources": sources,
        "requirements": [*base_requirements, f"{_PACKAGE}{extras}>={version(_PACKAGE)}"],
    }
