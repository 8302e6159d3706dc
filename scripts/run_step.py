"""Run `python ARGUMENTS` for project.yml, so that any path arrives intact on every platform.

Weasel interpolates variables into a JSON string, where a backslash is an escape, and then splits
the command with shlex, which on Windows leaves the quotes around an argument. So environment
variables are expanded here, after both steps.
"""

import os
import re
import subprocess
import sys

ENVIRONMENT_REFERENCE = re.compile(r"\{env:(?P<name>\w+):(?P<default>[^}]*)\}")


def expand_argument(argument: str) -> str:
    """Remove enclosing double quotes, and replace each {env:NAME:DEFAULT} with its value."""
    if argument.startswith('"') and argument.endswith('"'):
        argument = argument[1:-1]
    return ENVIRONMENT_REFERENCE.sub(
        lambda match: os.environ.get(match["name"]) or match["default"], argument
    )


if __name__ == "__main__":
    sys.exit(subprocess.call([sys.executable, *map(expand_argument, sys.argv[1:])]))
