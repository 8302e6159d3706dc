"""Every test for an "it" that refers to nothing. Import them from here.

`find_frames` reads the parse, and fills `Discourse.frames` for the resolvers.
`match_pleonastic_it` reads the text alone, for callers that would rather skip a referential "it"
than accept a pleonastic one.
"""

from .frames import IS_PLEONASTIC, Frame, can_be_pleonastic, find_frames
from .patterns import match_pleonastic_it

__all__ = ["IS_PLEONASTIC", "Frame", "can_be_pleonastic", "find_frames", "match_pleonastic_it"]
