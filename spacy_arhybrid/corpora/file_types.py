"""Recognizes files whose content is not plain text."""

import re
from pathlib import Path

lazy import puremagic

from ..structure.markup import Syntax
from .files import get_format_suffix

# These can be valid ASCII throughout.
_DOCUMENT_SIGNATURES = {"%PDF-": "PDF", "{\\rtf": "RTF", "%!PS": "PostScript"}
# puremagic has one name for all three.
_OFFICE_TYPES = {".docx": "Word", ".xlsx": "Excel", ".pptx": "PowerPoint"}
_MARKUP_SUFFIXES = {
    **dict.fromkeys((".xml", ".svg", ".fodt"), "XML"),
    **dict.fromkeys((".eml", ".mbox", ".mht"), "MIME email"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    ".toml": "TOML",
    ".ipynb": "Jupyter notebook",
}
SYNTAX_BY_SUFFIX: dict[str, Syntax] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
}
_CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x1f]")


def detect_binary_type(path: Path, head: bytes, decoded_head: str) -> str | None:
    """Return the name of the binary or page-description format that starts with `head`."""
    if name := _match_signature(decoded_head, _DOCUMENT_SIGNATURES):
        return name
    # Signatures are as short as "BM", so they count only in a file that cannot be text.
    is_undecodable = "\ufffd" in decoded_head and _CONTROL_CHARACTER.search(decoded_head)
    if "\0" not in decoded_head and not is_undecodable:
        return None
    matches = [
        match
        for match in puremagic.magic_string(head)
        if match.offset >= 0 and not re.search("^text/|[/+](json|xml)$", match.mime_type)
    ]
    # Many formats share a container's signature, and only the suffix distinguishes them.
    suffix = get_format_suffix(path)
    if match := next((match for match in matches if suffix and match.extension == suffix), None):
        return f"{_OFFICE_TYPES.get(suffix, match.name)} ({suffix})"
    if head.startswith(b"PK\x03\x04"):
        return "ZIP archive or Office document"
    return matches[0].name if matches else None


def detect_markup_type(path: Path, decoded_head: str) -> str | None:
    """Return the name of the text format whose syntax a replacement could break."""
    suffix = get_format_suffix(path)
    is_xml = decoded_head.lstrip().startswith("<?xml ") and "<html" not in decoded_head
    return "XML" if is_xml else _MARKUP_SUFFIXES.get(suffix)


def _match_signature(text: str, signatures: dict[str, str]) -> str | None:
    text = text.lstrip()
    return next((name for prefix, name in signatures.items() if text.startswith(prefix)), None)
