"""Verification in this process, with no daemon.

Every function takes the command line's options by name: `method`, `model`, `language`,
`reference`, `band`, `prior`, `exclude` and `spatium`. Bad input raises `AvdError`.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from avd.arguments import AnyPath, TextOrFile, text_or_file, texts_or_files
from avd.batch.run import answers
from avd.engine.engine import Engine
from avd.options import make_options
from avd.results import Answer, Result

_engine = Engine()


def verify(
    known: TextOrFile | Iterable[TextOrFile],
    unknown: TextOrFile,
    *,
    workspace: AnyPath | None = None,
    explain: bool = False,
    **options: Any,
) -> Result:
    """Did the author of `known` write `unknown`? A `str` is a text, and a `Path` is a file.

    `workspace` adds a folder's other documents to the reference; `explain` adds the evidence.
    """
    return _engine.verify(
        texts_or_files(known),
        text_or_file(unknown),
        make_options(**options),
        None if workspace is None else Path(workspace),
        explain,
    )


def verify_problem(
    problem: AnyPath, *, workspace: AnyPath | None = None, explain: bool = False, **options: Any
) -> Result:
    """The same for a problem's folder, or for one file in a person's unknown/."""
    folder = None if workspace is None else Path(workspace)
    return _engine.verify_problem(Path(problem), make_options(**options), folder, explain)


def verify_folder(folder: AnyPath, *, workers: int | None = 1, **options: Any) -> Iterator[Answer]:
    """Stream what `avd batch` answers for a workspace or a pairs file.

    `workers=None` starts a process for each core.
    """
    return answers(folder, make_options(**options), workers=workers)
