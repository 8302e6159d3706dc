"""The report's templates, with the style sheets and scripts of `static/` inlined."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from ..templating import Templates

_DIRECTORY = Path(__file__).parent


@cache
def read_static(*names: str) -> Markup:
    return Markup("\n".join((_DIRECTORY / "static" / name).read_text("ascii") for name in names))


def bundle_scripts(*names: str) -> Markup:
    """Return the scripts in one function scope, since a notebook may run them many times."""
    return Markup('(() => {{\n"use strict";\n{}}})();').format(read_static(*names))


def hash_script(script: str) -> str:
    """Return the digest by which a content security policy allows `script`."""
    return b64encode(sha256(script.encode()).digest()).decode()


TEMPLATES = Templates(
    _DIRECTORY / "templates",
    read_static=read_static,
    bundle_scripts=bundle_scripts,
    hash_script=hash_script,
)
