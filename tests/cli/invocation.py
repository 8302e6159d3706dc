"""Runs the command line in the test's process."""

from typer.testing import CliRunner

from spacy_arhybrid.cli.app import app


def run_command(command, status=0, input=None):
    """Run `arhybrid COMMAND`, assert its exit `status`, and return the result."""
    result = CliRunner().invoke(app, command.split(), input=input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
