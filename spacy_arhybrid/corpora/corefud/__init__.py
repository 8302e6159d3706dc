"""CorefUD's CoNLL-U: dependency trees, with mentions as brackets in the `Entity` attribute.

The text is rebuilt from `SpaceAfter`, `SpacesAfter` and `# newpar`. Empty nodes are not part of
it. The `conllu` library parses and writes the cells, and is imported on use.
"""

from .reading import read
from .writing import write

__all__ = ["read", "write"]
