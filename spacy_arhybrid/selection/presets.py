"""The presets: their members, and the packaged tables that weigh them."""

from collections.abc import Mapping
from typing import NamedTuple

from ..packaged import read_packaged_tables
from ..resolvers import Resolver, copy_member, create_member
from .barbu import BarbuHybrid
from .base import Selector
from .ensemble import Ensemble
from .hybrid import SupportHybrid
from .voting import Voting

# The settings of each member, by its registered name.
type MemberSettings = dict[str, dict[str, str]]


def _list_members(*methods: str) -> MemberSettings:
    return {method: {} for method in methods}


_BARBU = _list_members(
    "mitkov_resolver", "kennedy_boguraev_resolver", "cogniac_resolver", "decision_tree_resolver"
)
CLASSIC = _BARBU | _list_members("hobbs_resolver")
_RANKERS = _list_members("ranker_resolver", "nominal_resolver")
_FAST = CLASSIC | _RANKERS
_SMALL, _BASE = ({"neural_resolver": {"size": size}} for size in ("small", "base"))
# The classic methods add nothing to `neural_resolver`. It runs first, so that its peak memory does
# not come on top of the others' cached features.
PRESETS: dict[str, MemberSettings] = {
    "balanced": _SMALL | _RANKERS,
    "fast": _FAST,
    "accurate": _BASE | _RANKERS,
    "barbu2002": _BARBU,
}
DEFAULT_PRESET = "balanced"


class PackagedTables(NamedTuple):
    selector_class: type[Selector]
    # The members that the tables were fitted with.
    members: MemberSettings

    def covers(self, member: Resolver) -> bool:
        settings = self.members.get(member.method)
        return settings is not None and settings.items() <= member.settings.items()


# Cells are fitted together, so those fitted beside a strong member's say too little without it.
# Each choice of members therefore gets the first tables that cover it.
TABLES = {
    "barbu2002": PackagedTables(BarbuHybrid, _FAST),
    "classic": PackagedTables(SupportHybrid, CLASSIC | _list_members("nominal_resolver")),
    "fast": PackagedTables(SupportHybrid, _FAST),
    "balanced": PackagedTables(SupportHybrid, PRESETS["balanced"]),
    "accurate": PackagedTables(SupportHybrid, PRESETS["accurate"]),
    "small": PackagedTables(SupportHybrid, _FAST | _SMALL),
    "base": PackagedTables(SupportHybrid, _FAST | _BASE),
    "encoder": PackagedTables(SupportHybrid, _FAST | _list_members("encoder_resolver")),
}
SELECTOR_CLASSES = {selector.kind: selector for selector in (Voting, BarbuHybrid, SupportHybrid)}


def get_preset_members(preset: str) -> MemberSettings:
    if preset not in PRESETS:
        raise ValueError(f"There is no preset '{preset}'. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[preset]


def create_members(members: MemberSettings) -> dict[str, Resolver]:
    return {method: create_member(method, **settings) for method, settings in members.items()}


def create_ensemble(
    preset: str, members: Mapping[str, Resolver] | None = None, **member_settings: object
) -> Ensemble:
    """Return a preset with its packaged tables, and its own members or the given ones."""
    preset_members = get_preset_members(preset)
    members = members or create_members(preset_members)
    members = {name: copy_member(member, **member_settings) for name, member in members.items()}
    selector_class = TABLES[preset].selector_class
    first_pass = {name: member for name, member in members.items() if not member.is_second_pass}
    has_draft = 0 < len(first_pass) < len(members)
    ensemble = Ensemble(
        members,
        _load_covering_tables(selector_class, members),
        _load_covering_tables(selector_class, first_pass) if has_draft else None,
    )
    for name, voter in ensemble.voter_names.items():
        if members[name].resolves_pronouns and not ensemble.tables.has_tables(voter):
            raise ValueError(
                f"The member '{name}' has no reliability tables. Learn them from gold data "
                "with `arhybrid train`, and give its output to the selector as `model`."
            )
    return ensemble


def create_voting_ensemble(members: Mapping[str, Resolver] | None = None) -> Ensemble:
    return Ensemble(members or create_members(_BARBU), Voting({}))


def matches_preset(ensemble: Ensemble, preset: str, *, has_custom_members: bool) -> bool:
    """Whether `preset` gives this kind of ensemble, whatever it has been trained on since."""
    if preset not in PRESETS or TABLES[preset].selector_class is not type(ensemble.tables):
        return False
    covering = _find_covering_tables(type(ensemble.tables), ensemble.members)
    # In format 1, `accurate` held `encoder_resolver`.
    return has_custom_members or covering == preset or (preset, covering) == ("accurate", "encoder")


def _find_covering_tables(selector_class: type[Selector], members: Mapping[str, Resolver]) -> str:
    """Return the name of the first tables of this class that cover the most of `members`."""
    names = [name for name, tables in TABLES.items() if tables.selector_class is selector_class]
    return max(names, key=lambda name: sum(map(TABLES[name].covers, members.values())))


def _load_covering_tables(
    selector_class: type[Selector], members: Mapping[str, Resolver]
) -> Selector:
    return selector_class(read_packaged_tables(_find_covering_tables(selector_class, members)))
