"""The view of a Doc: its English prose as a Doc of its own, with offsets mapped in both directions.

view           the `View`, and the functions that create and read one
projection     the view's tokens and parse, from those of the source Doc
english_words  the word list that detects other languages and hyphenation
storage        the parses that a Doc keeps, so that reading its view needs no pipeline
"""

from .view import (
    View,
    create_views,
    get_view_of,
    map_annotations_to_source,
    read_view,
)

__all__ = [
    "View",
    "create_views",
    "get_view_of",
    "map_annotations_to_source",
    "read_view",
]
