"""Text patterns for an "it" that refers to no noun: in an idiom, or for a whole clause.

These are read from the words, since parsers take such an "it" for any other. Many have a literal
reading too ("she made it"), which is then lost: a pronoun that stays does no harm.
"""

import re

_WINDOW_LENGTH = 60
_WORD = re.compile(r"\w+|'\w+|[^\w\s*`]")


def _build_alternation(words: str) -> str:
    """Return a pattern for any of `words`. An underscore stands for a space in a phrase."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


# Patterns are matched against lower-case text, with one space after each word and each mark.
_END = r"(?:\W|$|(?:and|but|or|so|because|if|when|though|now|then|again|yet|already|anyway) )"
_ME = _build_alternation("me you him her us them")
_MY = _build_alternation("my your his her our their")
_WH = _build_alternation("that whether if how what who why when where")
_AUXILIARIES = _build_alternation(
    r"""'ll 'd 's 've 't will would wouldn won can could may might must should shouldn has hasn had
    have does doesn did didn do not never just only also still always often sometimes all \w+ly
    is_going_to going_to used_to"""
)
_BE = _build_alternation("'s s is isn was wasn be been")
_DEGREE = _build_alternation(
    r"'t not just also still always such quite rather so too very a_bit_of \w+ly"
)
_EVALUATIVE_NOUNS = _build_alternation(
    """pity shame wonder miracle relief pleasure honou?r bummer coincidence surprise mystery fact
    myth mistake (?:good|bad)_(?:thing|job|idea) matter_of question_of waste_of while long_time
    long_way (?:long|nice|lovely|beautiful)_day small_world"""
)
_COSTS = _build_alternation(
    """seconds? minutes? mins? hours? days? weeks? months? years? decades? ages forever while time
    long longer courage guts effort patience practice work skill"""
)
_FEELINGS = """happy unhappy glad sad sorry angry mad upset furious annoyed cross pleased delighted
    thrilled excited worried anxious nervous concerned afraid scared frightened ashamed embarrassed
    guilty proud sure unsure certain aware unaware surprised shocked amazed disappointed sick tired
    grateful thankful bad good terrible awful fine ok okay serious honest right wrong confident
    bitter sceptical skeptical optimistic comfortable uncomfortable crazy keen ready responsible"""
_BLAMING = _build_alternation(
    r"blam\w+ thank\w* forg[ai]v\w+ apologi[sz]\w+ punish\w* hate\w* fall\w* fell"
)
_MINDING = _build_alternation(
    r"worr\w+ forg[eo]t\w* complain\w* doubt nothing anything something how what"
)
# What comes before an "it" that is a clause ("happy about it") or nothing ("that's it").
_EXPRESSION = re.compile(
    rf"\b{_build_alternation(_FEELINGS)} (?:about|of|for|with|at|by|over) $"
    rf"|\b{_BLAMING} (?:\w+ )?for $|\b{_MINDING} about $"
    r"|\b(?:think|thinking|thought) (?:about|of) $"
    r"|(?:\bha(?:ve|s|d)|'ve|'s|'d) (?:just |about |really ){0,2}had $"
    r"|\b(?:that|this) (?:'s|s|is|was) (?:about |not )?$|\bthat (?:does|did|settles) $"
    r"|\b(?:so be|go(?:es|ing)? for|went for|(?:get|got|getting) (?:over|on with|away with)) $"
    r"|\b(?:(?:face|look|looks|sound|sounds|heck|hell|hang|thick) of|come off|(?:'re|are) at) $"
    r"|\b(?:(?:snap|snapped) out of|(?:put|putting) (?:your|my|his|her) foot in|hop to) $"
    r"|\b(?:(?:sleep|slept|step|count|bet) on|(?:keep|kept) at|deal with|to hell with) $"
)

# The word before "it", and what must follow.
_AFTER_WORD = [
    (
        "take takes took taken taking",
        rf"(?:easy|slow|slowly|personally|that|for granted|or leave|upon|out on|from {_ME}) "
        r"|(?:you|he|she|we|they|i) ",
    ),
    ("face", rf"{_END}|(?:i|you|we|he|she|they) "),
    ("damn dammit darn dang blast sod screw fuck bugger hang confound curse", rf"{_END}|all "),
    ("forget stop quit beat watch hold shut", rf"{_END}|right there "),
    ("cool save", r"! "),
    ("wing wings winged winging rough roughing overdo overdid overdoing worth", ""),
    ("blow blew blown nail nailed doubt admit admitted believe mention help mean meant", _END),
    ("get gets got", rf"{_END}|(?:over with|together|wrong|right) "),
    ("lose loses losing", _END),
    (
        "make makes made making",
        rf"{_END}|(?:to|home|back|through|big|in|on time|out|up|there|here|clear|quick|tonight"
        r"|today|tomorrow|next|this|past|across|a (?:point|rule|habit)|\w+day) |\w+ (?:to|that) ",
    ),
    ("find finds found think thinks thought consider considers", r"(?:very )?\w+ (?:to|that) "),
    ("call calls called calling", r"(?:a day|a night|quits|even) "),
    ("cut cuts cutting", r"(?:out|close|fine) "),
    ("knock hit hits hitting", r"off "),
    ("keep keeps kept keeping", r"(?:up|down|together|real|simple|short|in mind) "),
    ("give gives gave given giving", rf"(?:a (?:rest|go|try|shot|break)|time|{_MY} (?:all|best)) "),
    ("put puts putting", r"(?:mildly|simply|bluntly|differently|another way|this way|that way) "),
    ("play plays played playing", r"(?:safe|cool|by ear) "),
    ("leave leaves left leaving", rf"(?:at that|to {_ME}|to chance) "),
    ("have has had having", rf"(?:that|out|coming|in for|both ways|made|{_MY} (?:own )?way) "),
    ("live lived living suck sucked", r"up "),
    ("rub rubs rubbed rubbing", rf"in {_END}"),
    ("bring", rf"on {_END}"),
    ("let", rf"(?:go|be|slide|slip) {_END}|be known "),
    ("like believe", r"or not "),
    ("like likes liked love loves loved hate hates hated", r"(?:when|that|here|how) "),
    ("appreciate prefer", r"if "),
    ("owe owes owed", r"to "),
    ("to", r"that "),
    ("name", _END),
    ("as", r"(?:were|happens|happened|stands|turns|turned) |(?:is|was) " + _END),
    ("when if", r"(?:comes|came) (?:down )?to |(?:were|weren|was|wasn|had|hadn) (?:\S+ ){1,2}for "),
    ("'s s is", r"going " + _END),
    ("all what whatever", rf"(?:{_AUXILIARIES} )*(?:takes?|took) "),
]
_FOLLOWS: dict[str, re.Pattern[str]] = {
    word: re.compile("|".join(after for words, after in _AFTER_WORD if word in words.split()))
    for word in " ".join(words for words, _ in _AFTER_WORD).split()
}

# What follows a pleonastic subject.
_PREDICATE = re.compile(
    rf"(?:{_AUXILIARIES} ){{0,3}}(?:"
    rf"(?:takes?|took|taken|taking) (?:(?:\S+ ){{0,5}}{_COSTS} |(?:\w+ ){{1,4}}to )"
    rf"|{_BE} (?:{_DEGREE} ){{0,3}}(?:"
    rf"(?:an?|no) (?:\w+ )?{_EVALUATIVE_NOUNS} |no (?:use|good|secret|problem|big deal) "
    rf"|(?:up to {_ME}|too bad|(?:about |high )?time|{_MY} (?:turn|fault)|because|that|as if) "
    rf"|(?:{_ME}|ok|okay|alright|all right|nothing|true) {_END})"
    rf"|(?:matters?|mattered|depends?|depended|figures) (?:{_END}|(?:on )?{_WH} )"
    rf"|(?:seems?|seemed|appears?|appeared) (?:to {_ME} )?(?:{_END}|(?:that|as|like|not) )"
    rf"|(?:turns?|turned) out (?:\W|(?:that|i|you|he|she|we|they|the) )"
    rf"|(?:occurs?|occurred|dawn(?:s|ed)?) (?:to|on) {_ME} |serves? {_ME} right "
    r"|(?:goes without saying|stands to reason|remains to be seen|so happens|beats me) "
    r"|(?:makes?|made) no difference )"
)
# Most pleonastic uses, and many referential ones, are the subject of one of these verbs.
_FRAME_VERB = re.compile(
    r"\s*['’]|\s+(?:is|was|seem|appear|happen|rain|snow|would|will|may|might|must|ha[sd]|c[ao]me"
    r"|gr[eo]w|g[eo]t|be[cg]|took|take|turn)"
)


def match_pleonastic_it(text: str, start: int, end: int, *, by_verb: bool = False) -> bool:
    """Return whether `text[start:end]` is an "it" in an idiom, or one that stands for a clause.

    With `by_verb`, test the following verb instead: an upper bound for corpus statistics.
    """
    if text[start:end].lower() != "it":
        return False
    if by_verb:
        return bool(_FRAME_VERB.match(text, end))
    before = _normalize_spacing(text[max(start - _WINDOW_LENGTH, 0) : start])
    after = _normalize_spacing(text[end : end + _WINDOW_LENGTH].partition("\n\n")[0])
    follows = _FOLLOWS.get(before[:-1].rpartition(" ")[2])
    return bool(
        (follows and follows.match(after)) or _PREDICATE.match(after) or _EXPRESSION.search(before)
    )


def _normalize_spacing(text: str) -> str:
    return "".join(f"{word} " for word in _WORD.findall(text.lower().replace("’", "'")))
