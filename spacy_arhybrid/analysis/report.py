"""The documented location of `render_report`."""

from ..report import render_report

__all__ = ["render_report"]
