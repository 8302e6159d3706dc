"""The `arhybrid` command line: parse options, call the library, print."""

from .app import main

__all__ = ["main"]
