"""The members: `base` has their interface, and `members` builds them by name."""

from .base import CandidateFilter, MemberState, Resolver
from .members import BUILT_IN_MEMBERS, copy_member, create_member, create_untrained_member

__all__ = [
    "BUILT_IN_MEMBERS",
    "CandidateFilter",
    "MemberState",
    "Resolver",
    "copy_member",
    "create_member",
    "create_untrained_member",
]
