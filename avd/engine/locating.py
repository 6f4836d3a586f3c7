"""Which problem a path means."""

import os

from avd.documents.naming import encodable
from avd.engine.index import Index
from avd.engine.items import Item, folder_items
from avd.errors import AvdError
from avd.folders.layout import some
from avd.folders.names import folder_role
from avd.folders.scan import scan_folder


def locate_alone(path: str) -> tuple[Item, tuple[str, ...]]:
    """The problem that a folder or an unknown's file stands for, and the files to exclude."""
    is_file = os.path.isfile(path)
    layout = scan_folder(_person_folder(path) if is_file else _without_role(path))
    items = [item for folder in layout.folders.values() for item in folder_items(folder) if item.id]
    if is_file:
        items = [item for item in items if item.unknown == path]
        if not items:
            raise AvdError(
                "no_problems",
                f"{encodable(path)} is not the unknown of a problem. Give a problem's folder, "
                "or name the files with --known and --unknown.",
            )
    if len(items) > 1 or layout.pairs:
        ids = sorted(item.id for item in items if item.id)
        names = some(ids + ["pairs.jsonl"] * bool(layout.pairs))
        raise AvdError(
            "many_problems",
            f"{encodable(path)} holds several problems: {names}. "
            "Give the path of one unknown, or answer them all with `avd batch`.",
        )
    if not items:
        raise layout.no_problems()
    return items[0], layout.exclude


def locate_within(index: Index, path: str) -> str | None:
    """The id of the workspace's problem that a path stands for, if it is exactly one."""
    with index.lock:
        key = encodable(os.path.relpath(path, index.root))
        if key in index.records:
            return key
        records = index.records_near(path)
        ids = [r.item.id for r in records if r.item.unknown == path or path in index.layout.folders]
        return ids[0] if len(ids) == 1 else None


def _person_folder(file: str) -> str:
    parts = file.split(os.sep)[:-1]
    for depth in range(len(parts) - 1, 0, -1):
        if folder_role(parts[depth]) == "unknown":
            return os.sep.join(parts[:depth]) or os.sep
    return os.path.dirname(file)


def _without_role(folder: str) -> str:
    return os.path.dirname(folder) if folder_role(os.path.basename(folder)) == "unknown" else folder
