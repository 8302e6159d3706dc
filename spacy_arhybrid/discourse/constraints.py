"""The constraints on chains: users' ids, gender, speakers, and distinct names and modifiers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..codes import build_lookup_table
from .agreement import HE, SHE
from .aliases.uses import find_alias_uses
from .identity.contrasts import are_contrasting, encode_contrasts
from .identity.distinct_names import NamePair, find_distinct_names
from .identity.proper_names import ProperName, Relation, compare_names, read_proper_names
from .identity.user_ids import read_user_ids
from .lexicon import Gender
from .mentions import Person
from .participants.candidates import get_roster
from .participants.turns import find_own_speakers
from .table import Discourse

_PRONOUN_BITS = build_lookup_table({Person.HE: HE, Person.SHE: SHE})
_TITLE_BITS = build_lookup_table({Gender.MASCULINE: HE, Gender.FEMININE: SHE})
# A cluster is compared by this many of its names at most, so that a merge takes constant time.
_MAX_NAME_COUNT = 16


class Profile(NamedTuple):
    """What the mentions of one cluster show about its entity."""

    # The bits HE and SHE, from pronouns and titles; and the pronouns that `genders` gives it.
    genders: int = 0
    declared: int = 0
    names: frozenset[ProperName] = frozenset()
    kb_id: int = 0
    ent_id: int = 0
    # One bit for each participant of the `Roster`: those that the cluster names, and those that
    # say one of its "he" or "she".
    participants: int = 0
    speakers: int = 0
    # The bits of `encode_contrasts`.
    contrasts: int = 0


_EMPTY_PROFILE = Profile()


@dataclass(frozen=True)
class ProfileConstraints:
    """The `ChainConstraints` of one decoding."""

    # By the cluster's root mention. A cluster that shows nothing has none.
    profiles: dict[int, Profile]
    distinct_names: set[NamePair]
    docs: Ints
    # The pairs of names that the text itself equates.
    stated_pairs: frozenset[tuple[ProperName, ProperName]]

    def try_merge(self, cluster: int, target: int) -> bool:
        if (profile := self.profiles.get(cluster)) is None:
            return True
        if (other := self.profiles.get(target)) is not None and other != profile:
            if not self._are_compatible(profile, other, cluster):
                return False
            is_full = len(other.names) >= _MAX_NAME_COUNT
            profile = Profile(
                profile.genders | other.genders,
                profile.declared | other.declared,
                other.names if is_full else profile.names | other.names,
                profile.kb_id or other.kb_id,
                profile.ent_id or other.ent_id,
                profile.participants | other.participants,
                profile.speakers | other.speakers,
                profile.contrasts | other.contrasts,
            )
        self.profiles[target] = profile
        return True

    def _are_compatible(self, first: Profile, second: Profile, row: int) -> bool:
        has_same_id = False
        for first_id, second_id in ((first.kb_id, second.kb_id), (first.ent_id, second.ent_id)):
            if first_id and second_id:
                if first_id != second_id:
                    return False
                has_same_id = True
        if has_same_id:
            return True
        if first.participants & second.speakers or first.speakers & second.participants:
            return False
        if first.contrasts and are_contrasting(first.contrasts, second.contrasts):
            return False
        genders, declared = first.genders | second.genders, first.declared | second.declared
        if genders & ~declared if declared else genders == HE | SHE:
            return False
        if not first.names or not second.names:
            return True
        doc, is_related = int(self.docs[row]), not first.names.isdisjoint(second.names)
        has_conflict = False
        for name in first.names - second.names:
            for other in second.names - first.names:
                if (name, other) in self.stated_pairs:
                    return True
                relation = compare_names(name, other)
                has_conflict |= relation == Relation.CONFLICT
                has_conflict |= (doc, name, other) in self.distinct_names
                is_related |= relation == Relation.VARIANT
        return is_related and not has_conflict


def build_constraints(discourse: Discourse) -> ProfileConstraints | None:
    """Return the constraints for one decoding, or None if no link could break any."""
    if not discourse.derive(_can_conflict):
        return None
    names = discourse.derive(read_proper_names).names
    stated_pairs = [
        (names[use.mention], names[use.target])
        for use in discourse.derive(find_alias_uses)
        if use.mention in names and use.target in names
    ]
    return ProfileConstraints(
        dict(discourse.derive(_build_profiles)),
        discourse.derive(find_distinct_names),
        discourse.mentions.doc,
        frozenset([*stated_pairs, *((second, first) for first, second in stated_pairs)]),
    )


def mark_genders(discourse: Discourse) -> Ints:
    """Return HE or SHE for each pronoun of that gender and each name with such a title, else 0."""
    mentions, agreement = discourse.mentions, discourse.agreement
    genders, title_gender = _PRONOUN_BITS[mentions.person], discourse.names.title_gender
    if title_gender.any():
        is_titled = (agreement.gender == title_gender) & ~agreement.is_declared
        genders |= _TITLE_BITS[title_gender * is_titled]
    return genders


def _can_conflict(discourse: Discourse) -> bool:
    """Whether there are names, two genders or contrasts, a speaker, or the user's settings."""
    return bool(
        discourse.genders
        or discourse.tokens.turns.items
        or discourse.derive(read_proper_names).names
        or np.bitwise_or.reduce(discourse.derive(mark_genders)) == HE | SHE
        or discourse.derive(read_user_ids) is not None
        or np.count_nonzero(discourse.derive(encode_contrasts)) > 1
    )


def _build_profiles(discourse: Discourse) -> dict[int, Profile]:
    agreement, genders = discourse.agreement, discourse.derive(mark_genders)
    declared = agreement.pronouns * agreement.is_declared
    rows = (genders | declared).nonzero()[0]
    columns = genders[rows].tolist(), declared[rows].tolist()
    profiles = dict(zip(rows.tolist(), map(Profile, *columns, strict=True), strict=True))
    for row, name in discourse.derive(read_proper_names).names.items():
        gender_bits, declared_bits, *_ = profiles.get(row, _EMPTY_PROFILE)
        profiles[row] = Profile(gender_bits, declared_bits, frozenset([name]))
    if (ids := discourse.derive(read_user_ids)) is not None:
        rows = np.flatnonzero(ids.any(1))
        for row, (kb_id, ent_id) in zip(rows.tolist(), ids[rows].tolist(), strict=True):
            profiles[row] = profiles.get(row, _EMPTY_PROFILE)._replace(kb_id=kb_id, ent_id=ent_id)
    contrasts = discourse.derive(encode_contrasts)
    for row in contrasts.nonzero()[0].tolist():
        profiles[row] = profiles.get(row, _EMPTY_PROFILE)._replace(contrasts=int(contrasts[row]))
    if discourse.tokens.turns.items:
        _add_participants(discourse, profiles)
    return profiles


def _add_participants(discourse: Discourse, profiles: dict[int, Profile]) -> None:
    """Set `participants` and `speakers`, so that no speaker is "he" or "she" in their own turn."""
    roster, mentions = discourse.derive(get_roster), discourse.mentions
    speaker = discourse.derive(find_own_speakers)
    for row in (roster.named >= 0).nonzero()[0].tolist():
        bit = 1 << int(roster.named[row])
        profiles[row] = profiles.get(row, _EMPTY_PROFILE)._replace(participants=bit)
    for row in ((_PRONOUN_BITS[mentions.person] > 0) & (speaker >= 0)).nonzero()[0].tolist():
        profiles[row] = profiles[row]._replace(speakers=1 << int(speaker[row]))
