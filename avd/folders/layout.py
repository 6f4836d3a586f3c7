"""What a workspace holds, as far as names tell. Paths are absolute strings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from avd.documents.naming import encodable
from avd.errors import AvdError

LAYOUTS = """\
  FOLDER/NAME/known01.txt, known02.txt, unknown.txt   one problem in each subfolder
  FOLDER/NAME/known/*, FOLDER/NAME/unknown/*          any file names; a problem per unknown file
  FOLDER/pairs.jsonl                                  PAN 2020 and later"""


class ProblemFiles(Struct, frozen=True, gc=False):
    """`person` is their folder's path below the workspace, such as "2026/writer-a".

    `id` is the same for a lone unknown.txt, and "2026/writer-a/essay.docx" for a file among
    several or in unknown/.
    """

    id: str
    person: str
    known: tuple[str, ...]
    unknown: str


class Fault(Struct, frozen=True, gc=False):
    """A problem that cannot be answered as it is laid out, or a folder that cannot be listed."""

    id: str
    person: str
    code: str
    message: str
    unknown: str | None = None

    @property
    def error(self) -> AvdError:
        return AvdError(self.code, self.message)


class Folder(Struct, frozen=True, gc=False):
    """One folder with its known/, unknown/ and exclude/. With known documents, it is a person."""

    name: str
    known: tuple[str, ...] = ()
    problems: tuple[ProblemFiles, ...] = ()
    faults: tuple[Fault, ...] = ()
    waiting: bool = False
    unplaced: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    truth: tuple[str, ...] = ()
    pairs: tuple[str, ...] = ()
    subfolders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    """`folders` maps each folder's path to its content. The lists below are in path order.

    `linked` says that a link to a folder was met, so that a change can show in two places.
    """

    root: str
    folders: Mapping[str, Folder]
    linked: bool = False

    @cached_property
    def _ordered(self) -> list[Folder]:
        return [self.folders[path] for path in sorted(self.folders)]

    @cached_property
    def problems(self) -> tuple[ProblemFiles, ...]:
        return tuple(problem for folder in self._ordered for problem in folder.problems)

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for folder in self._ordered for fault in folder.faults)

    @cached_property
    def waiting(self) -> tuple[Folder, ...]:
        """People with no unknown yet. Their known documents still serve as reference."""
        return tuple(folder for folder in self._ordered if folder.waiting)

    @cached_property
    def unplaced(self) -> tuple[str, ...]:
        """Files that fit no layout."""
        return tuple(path for folder in self._ordered for path in folder.unplaced)

    @cached_property
    def exclude(self) -> tuple[str, ...]:
        """The files in every exclude/ folder."""
        return tuple(path for folder in self._ordered for path in folder.exclude)

    @cached_property
    def truth(self) -> tuple[str, ...]:
        return tuple(path for folder in self._ordered for path in folder.truth)

    @cached_property
    def pairs(self) -> tuple[str, ...]:
        """The pairs.jsonl files, whose problems are not among `problems`."""
        return tuple(path for folder in self._ordered for path in folder.pairs)

    def no_problems(self) -> AvdError:
        """The error for a workspace with nothing to answer."""
        lines = [f"{encodable(self.root)} holds no problems. Lay out the files like this:", LAYOUTS]
        if self.waiting:
            lines.append(f"No unknown yet: {some([folder.name for folder in self.waiting])}")
        if self.unplaced:
            names = [encodable(path[len(self.root) :].lstrip("/")) for path in self.unplaced]
            lines.append(f"These files fit no layout: {some(names)}")
        return AvdError("no_problems", "\n".join(lines))


def some(names: list[str], shown: int = 10) -> str:
    """The first names of a list, for a message."""
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
