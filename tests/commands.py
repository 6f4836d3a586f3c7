"""The `avd` command, run in the test's own process."""

from click.testing import CliRunner

from avd.cli.main import main


def run_avd(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
