"""Each measured value beside its target, and the exit status that they add up to."""

import sys
from typing import NoReturn

import click

from recipes.corpora import require_data


class Scoreboard:
    """Every benchmark needs the corpora, so none starts without them."""

    def __init__(self) -> None:
        require_data()
        self._missed: list[str] = []

    def show(self, name: str, measured: object) -> None:
        click.echo(f"  {name:<52} {measured}")

    def check(self, name: str, measured: object, target: str, met: bool) -> None:
        self.show(name, f"{measured}    target {target}: {'met' if met else 'MISSED'}")
        if not met:
            self._missed.append(name)

    def finish(self) -> NoReturn:
        """Exit with 1 if a target was missed."""
        missed = "; ".join(self._missed)
        click.echo(f"\nMissed: {missed}" if missed else "\nNo target was missed.")
        sys.exit(bool(missed))
