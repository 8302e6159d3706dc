"""HTML output: the document view and the analysis report.

markup   text with nested and crossing spans, as HTML
assets   `templates/`, with the files of `static/` inlined
view     one document with its chains and links, for a notebook and for the report
display  Docs in a notebook, or as a page
payload  the data that the report's scripts read
page     the report
"""

from .display import render, stream_page
from .page import render_report

__all__ = ["render", "render_report", "stream_page"]
