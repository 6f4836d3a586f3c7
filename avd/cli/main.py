"""The `avd` command. A subcommand's module is imported only when it is run."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from avd.errors import AvdError
from avd.sentences import printable
from avd.version import __version__

_SECTIONS = {
    "Verify": ("verify", "batch", "watch", "text"),
    "Review": ("report", "reproduce", "reviews", "forget"),
    "Models": ("models", "train", "evaluate"),
    "Daemon": ("start", "stop", "status", "serve", "call"),
    "Shell": ("completion",),
}
_COMMANDS = [name for names in _SECTIONS.values() for name in names]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"avd.cli.{cmd_name}").command
        command.name = cmd_name
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if close := get_close_matches(args[0], _COMMANDS, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for title, names in _SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{c.name:{width}}", c.get_short_help_str(120)) for c in commands]
                )

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stdout is None:
            # It was closed. Printing a result must fail, and a command that prints none must work.
            sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
        try:
            return super().invoke(ctx)
        except AvdError as error:
            raise click.ClickException(printable(error.message, keep="\n")) from error
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            # Such as a full disk behind stdout.
            _drop_unwritable_output()
            raise click.ClickException(printable(f"The system refused: {error}.")) from error


def _drop_unwritable_output() -> None:
    """Python would try it again on exit, complain, and change the exit code to 120."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


@click.group("avd", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="avd", message="%(prog)s %(version)s")
def main() -> None:
    """Authorship verification: did the author of the known documents write the unknown one?"""
