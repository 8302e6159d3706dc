"""brat's standoff format: `<name>.txt` has a text, and `<name>.ann` its mentions and relations.

An optional `<name>.meta` holds, as JSON, the fields of a `Document` that standoff lacks.
"""

from .reading import is_companion_file, list_companion_files, read
from .writing import write

__all__ = ["is_companion_file", "list_companion_files", "read", "write"]
