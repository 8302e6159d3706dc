"""White space, as the `SpacesAfter` and `SpacesBefore` attributes spell it."""

import re

PARAGRAPH_BREAK = "\n\n"

_NAMES = {" ": "s", "\t": "t", "\r": "r", "\n": "n"}
_CHARACTERS = {name: character for character, name in _NAMES.items()}
_ESCAPE = re.compile(r"\\([strn])|\\u([0-9A-Fa-f]{4})")


def escape_whitespace(space: str) -> str:
    return "".join("\\" + _NAMES.get(character, f"u{ord(character):04X}") for character in space)


def unescape_whitespace(value: str | None) -> str:
    """Return the white space in an attribute's `value`, without any markup."""
    if not value:
        return ""
    characters = (
        _CHARACTERS.get(name) or chr(int(code, 16)) for name, code in _ESCAPE.findall(value)
    )
    return "".join(filter(str.isspace, characters))
