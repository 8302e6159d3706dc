"""The components that pick among several members' links."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotation import Annotation, Layer, LayerHeader, concatenate_annotations, read_layers
from ..discourse import Discourse
from ..resolvers import Resolver, copy_member, create_member
from ..resolvers.members import list_methods
from ..selection import DEFAULT_PRESET, Ensemble, create_ensemble
from ..selection.presets import (
    SELECTOR_CLASSES,
    MemberSettings,
    create_voting_ensemble,
    get_preset_members,
    matches_preset,
)
from . import saving
from .component import LinkingComponent
from .resolver import ResolverComponent
from .saving import SavedComponent
from .settings import Settings

_MODEL_HINT = "Set `model` to a directory that `arhybrid train` wrote."


class SelectorComponent(LinkingComponent):
    """Runs an `Ensemble`, which has its own copy of every member and is saved whole."""

    _ensemble: Ensemble | None = None
    # Why there is no ensemble, if the `model` setting could not be loaded.
    _model_error = ""

    @property
    def _member_settings(self) -> dict[str, Any]:
        # The encoder's path may have changed since the selector was saved.
        encoder = self.state_settings.get("encoder")
        return {"encoder": encoder} if encoder else {}

    @property
    def members(self) -> dict[str, Resolver]:
        return self.ensemble.members

    @property
    def ensemble(self) -> Ensemble:
        """The members and the tables. Assigning replaces both."""
        if self._ensemble is None:
            raise ValueError(self._model_error)
        return self._ensemble

    @ensemble.setter
    def ensemble(self, ensemble: Ensemble) -> None:
        self.use_lexicon(ensemble.lexicon, ensemble.members)
        for member in ensemble.members.values():
            member.prepare()
        self._ensemble = ensemble
        self._header = self.build_header(self.name, "selector")
        self._member_headers = {
            name: self.build_header(name, "member", member) for name, member in self.members.items()
        }

    def predict(self, discourse: Discourse) -> list[tuple[LayerHeader, Annotation]]:
        ensemble, earlier_layers = self.ensemble, self._find_earlier_layers(discourse.docs)
        known_results = {
            name: _read_member_result(layers, self.members[name])
            for name, layers in earlier_layers.items()
        }
        final, results = ensemble.run(discourse, known_results)
        names = [
            earlier_layers[n][0].header.name if n in earlier_layers else n for n in self.members
        ]
        private_layers = [
            (h, results[n]) for n, h in self._member_headers.items() if n not in earlier_layers
        ]
        return [*private_layers, (self.update_header(self._header)._replace(members=names), final)]

    def get_tables(self) -> list[dict[str, Any]]:
        selectors = filter(None, (self.ensemble.tables, self.ensemble.draft_tables))
        return [
            {"kind": selector.kind, "state": selector.get_full_state()} for selector in selectors
        ]

    def load_saved(self, saved: SavedComponent) -> None:
        members = {n: copy_member(m, **self._member_settings) for n, m in saved.members.items()}
        tables, *drafts = (SELECTOR_CLASSES[t["kind"]](t["state"]) for t in saved.tables)
        ensemble = Ensemble(members, tables, next(iter(drafts), None), saved.lexicon)
        self._check_settings(ensemble, saved.setting_hashes)
        self.ensemble = ensemble

    def _check_settings(self, saved: Ensemble, saved_hashes: dict[str, int] | None) -> None:
        """Raise a ValueError for a setting that was changed since saving, and cannot be applied."""
        settings = self.state_settings
        is_satisfied = {
            "preset": matches_preset(
                saved, settings.get("preset") or "", has_custom_members=bool(settings["members"])
            ),
            "members": list(settings["members"] or ()) == list(saved.members),
            "encoder": any("encoder" in member.settings for member in saved.members.values()),
            # Only the record of the saved settings can tell one `model` from another.
            "model": saved_hashes is None,
        }
        for key, value in settings.items():
            is_unchanged = saving.hash_setting(value) == (saved_hashes or {}).get(key)
            if not (value is None or is_unchanged or is_satisfied[key]):
                raise ValueError(
                    f"'{self.name}' has {key}={value!r}, which conflicts with the saved selector "
                    f"that it loads (members: {', '.join(saved.members)}). Leave out `{key}` to "
                    "use the saved selector, or add a new selector with that setting."
                )

    def _find_earlier_layers(self, docs: Sequence[Doc]) -> dict[str, list[Layer]]:
        """For each member that has run on all these Docs as they are now, return its layers."""
        if not all(doc.user_data for doc in docs):
            return {}
        earlier_layers: dict[str, list[Layer]] = {name: [] for name in self.members}
        for doc in docs:
            current_layers = {
                layer.header.signature: layer
                for layer in read_layers(doc)
                if layer.header.role == "resolver" and layer.record.is_current
            }
            for name in list(earlier_layers):
                if layer := current_layers.get(self._member_headers[name].signature):
                    earlier_layers[name].append(layer)
                else:
                    del earlier_layers[name]
            if not earlier_layers:
                break
        return earlier_layers


class VotingSelector(SelectorComponent):
    """Barbu's majority baseline."""

    factory = "voting_selector"

    def __init__(
        self, nlp: Language, name: str, settings: Settings, *, members: list[str] | None = None
    ) -> None:
        super().__init__(nlp, name, settings, members=members)
        self.ensemble = create_voting_ensemble(_create_members(nlp, members, {}))


class HybridSelector(SelectorComponent):
    """Picks among the members by learned reliability tables."""

    factory = "hybrid_selector"

    def __init__(
        self,
        nlp: Language,
        name: str,
        settings: Settings,
        *,
        preset: str | None = None,
        members: list[str] | None = None,
        model: str | None = None,
        encoder: str | None = None,
    ) -> None:
        super().__init__(
            nlp, name, settings, preset=preset, members=members, model=model, encoder=encoder
        )
        if model is None:
            preset = DEFAULT_PRESET if preset is None else preset
            custom_members = _create_members(nlp, members, get_preset_members(preset))
            self.ensemble = create_ensemble(preset, custom_members, **self._member_settings)
        elif members is not None:
            raise ValueError(f"The model '{model}' has its own members. Leave out `members`.")
        else:
            try:
                saved = saving.read_component(self._find_selector_directory(model))
                self.check_factory(saved, model)
                self.load_saved(
                    replace(saved, setting_hashes=saving.hash_settings({"model": model}))
                )
            except (OSError, ValueError) as error:
                # A saved pipeline loads its own copy next, whatever has become of `model`. The
                # factory cannot tell that case, so the error is raised on first use.
                self._model_error = f"'{name}' could not load `model`: {error}"

    def _find_selector_directory(self, model: str) -> Path:
        """Return the directory if it is a selector's, or else that of the pipeline's selector."""
        directory = Path(model).expanduser()
        if not directory.exists():
            raise ValueError(f"The directory '{model}' does not exist. {_MODEL_HINT}")
        if saving.is_component_directory(directory):
            return directory
        configs = saving.read_component_configs(directory)
        paths = [
            directory / n for n, config in configs.items() if config.get("factory") == self.factory
        ]
        if not paths:
            raise ValueError(f"'{model}' holds no {self.factory}. {_MODEL_HINT}")
        if len(paths) > 1:
            raise ValueError(
                f"The pipeline '{model}' has several selectors. Set `model` to the directory of "
                f"one of them: {', '.join(map(str, paths))}."
            )
        return paths[0]


def _read_member_result(layers: list[Layer], member: Resolver) -> Annotation:
    """Return the member's result for a batch, from its layer on each Doc."""
    annotation = concatenate_annotations([layer.proposals for layer in layers], range(len(layers)))
    if member.has_confidence:
        return annotation
    # The tables were fitted on the member's own output, without a component's calibration.
    links = replace(annotation.links, confidence=np.full(len(annotation.links), np.nan))
    return Annotation(annotation.mentions, links)


def _create_members(
    nlp: Language, names: list[str] | None, settings: MemberSettings
) -> dict[str, Resolver] | None:
    """Return copies of the pipeline's resolvers with these names, or else registered members."""
    if names is None:
        return None
    if not names or len(set(names)) < len(names):
        raise ValueError(f"`members` must name at least one member, each once, and got {names}.")
    resolvers = {
        name: pipe.resolver for name, pipe in nlp.components if isinstance(pipe, ResolverComponent)
    }
    available = dict.fromkeys([*resolvers, *list_methods()])
    for name in names:
        if name not in available:
            raise ValueError(
                f"The member '{name}' is neither a resolver that was added to the pipeline before "
                f"the selector nor a registered member. Choose from: {', '.join(available)}."
            )
    return {
        n: copy_member(resolvers[n]) if n in resolvers else create_member(n, **settings.get(n, {}))
        for n in names
    }
