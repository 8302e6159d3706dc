"""Sets of WordNet's lexicographer files, as masks over `Lexicon.noun_class` and `verb_class`."""

from ..codes import build_lookup_mask

# noun.animal, artifact, body, food, object, plant and substance
IS_CONCRETE = build_lookup_mask(5, 6, 8, 13, 17, 20, 27)
# noun.act, event, feeling and state
IS_EVENTIVE = build_lookup_mask(4, 11, 12, 26)
# verb.emotion
IS_EMOTION_VERB = build_lookup_mask(37)
# verb.cognition, communication and emotion
IS_ATTITUDE_VERB = build_lookup_mask(31, 32, 37)
