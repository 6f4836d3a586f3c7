"""Find a workspace's problems from names alone. No file is opened."""

import os
from collections.abc import Generator, Iterable, Iterator

from avd.documents.naming import encodable
from avd.errors import AvdError
from avd.folders.layout import Fault, Folder, Layout, ProblemFiles
from avd.folders.listing import contains, entries, files_below, is_folder
from avd.folders.names import file_role, folder_role


def scan_folder(folder: str | os.PathLike[str]) -> Layout:
    """Scan a workspace, or a single problem's folder. Raises AvdError if it cannot be listed."""
    scanner = _Scanner(os.path.abspath(folder), {})
    scanner.walk(scanner.root)
    return scanner.layout()


def scan_in_steps(folder: str | os.PathLike[str]) -> Generator[None, None, Layout]:
    """`scan_folder` for a caller with other work to do: it yields after each folder."""
    scanner = _Scanner(os.path.abspath(folder), {})
    yield from scanner.steps(scanner.root)
    return scanner.layout()


def rescan(layout: Layout, changed: Iterable[str]) -> Layout:
    """The layout after these absolute paths were created, written, moved or deleted.

    Only the folders that they touch are listed again; a path that names a folder stands for all
    that is below it. Every other `Folder` is the same object as before.
    """
    if layout.linked:
        return scan_folder(layout.root)
    scanner = _Scanner(layout.root, dict(layout.folders))
    touched = set()
    for path in map(os.path.abspath, changed):
        if not contains(layout.root, path):
            continue
        if path == layout.root:
            return scan_folder(layout.root)
        if path in scanner.folders:
            scanner.forget(path)
        touched.add(path)
    for path in sorted({scanner.nearest(path) for path in touched}):
        if path in scanner.folders:
            scanner.walk(path)
    return scan_folder(layout.root) if scanner.linked else scanner.layout()


class _Scanner:
    def __init__(self, root: str, folders: dict[str, Folder]) -> None:
        self.root = root
        self.folders = folders
        self.linked = False
        self._prefix = len(root.rstrip(os.sep)) + 1
        self._followed = [os.path.realpath(root)]

    def layout(self) -> Layout:
        return Layout(self.root, self.folders, self.linked)

    def nearest(self, path: str) -> str:
        """The closest folder above `path` that was scanned and is still there."""
        while path != self.root and not (path in self.folders and os.path.isdir(path)):
            path = os.path.dirname(path)
        return path

    def forget(self, path: str) -> None:
        pending = [path]
        while pending:
            if folder := self.folders.pop(pending.pop(), None):
                pending += folder.subfolders

    def walk(self, top: str) -> None:
        for _ in self.steps(top):
            pass

    def steps(self, top: str) -> Iterator[None]:
        """List `top`, and those folders below it that are not yet scanned."""
        pending = [top]
        while pending:
            path = pending.pop()
            before = self.folders.get(path)
            folder = self.folders[path] = self._list(path)
            if before:
                for gone in set(before.subfolders).difference(folder.subfolders):
                    self.forget(gone)
            if folder.subfolders:
                pending += [below for below in folder.subfolders if below not in self.folders]
            yield

    def _list(self, path: str) -> Folder:
        name = encodable(path[self._prefix :] or os.path.basename(path))
        try:
            found = entries(path)
        except AvdError as error:
            if path == self.root:
                raise
            return Folder(name, faults=(Fault(name, name, error.code, error.message),))
        files: dict[str, tuple[str, ...]] = {}
        loose: dict[str, list[str]] = {}
        subfolders = []
        failure = None
        for entry in found:
            if not is_folder(entry):
                loose.setdefault(file_role(entry.name), []).append(entry.path)
                continue
            role = folder_role(entry.name)
            if role == "other":
                if not entry.is_symlink() or self._follows(entry.path):
                    subfolders.append(entry.path)
            elif role != "ignored":
                self.linked |= entry.is_symlink()
                try:
                    files[role] = (*files.get(role, ()), *files_below(entry.path))
                except AvdError as error:
                    failure = error
        known = (*loose.get("known", ()), *files.get("known", ()))
        unknowns = _identify(name, path, loose.get("unknown", []), files.get("unknown", ()))
        if unknowns and not known and not failure:
            failure = AvdError(
                "no_known",
                f"{encodable(path)}: there is no known document. Add known01.txt beside the "
                "unknown, or put the person's earlier work in a folder named known.",
            )
        problems = [ProblemFiles(key, name, known, unknown) for key, unknown in unknowns.items()]
        faults = []
        if failure:
            code, message = failure.code, failure.message
            faults = [Fault(key, name, code, message, file) for key, file in unknowns.items()]
            problems, faults = [], faults or [Fault(name, name, code, message)]
        return Folder(
            name,
            known,
            tuple(problems),
            tuple(faults),
            not (problems or faults) and bool(known or "known" in files or "unknown" in files),
            tuple(loose.get("other", ())),
            files.get("exclude", ()),
            tuple(loose.get("truth", ())),
            tuple(loose.get("pairs", ())),
            tuple(subfolders),
        )

    def _follows(self, link: str) -> bool:
        """Follow a link once, and only to a place that the scan does not reach otherwise."""
        self.linked = True
        target = os.path.realpath(link)
        if any(contains(seen, target) or contains(target, seen) for seen in self._followed):
            return False
        self._followed.append(target)
        return True


def _identify(person: str, folder: str, loose: list[str], filed: tuple[str, ...]) -> dict[str, str]:
    """Map ids to unknown files. An id stays the same when another unknown arrives, if it can."""
    if len(loose) == 1 and not filed:
        return {person: loose[0]}
    ids: dict[str, str] = {}
    for path in (*loose, *filed):
        below = encodable(path[len(folder) :].lstrip(os.sep))
        key = f"{person}/{below.partition(os.sep)[2] or below}"
        if below.lower().partition(".")[0] == "unknown" and os.sep not in below:
            key = key if person in ids else person
        while key in ids:
            key = f"{person}/{below}" if f"{person}/{below}" not in ids else f"{key}+"
        ids[key] = path
    return ids
