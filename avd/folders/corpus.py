"""A labelled corpus: `folder/<author>/<document>`."""

import os

from avd.documents.naming import encodable
from avd.errors import AvdError
from avd.folders.listing import files_below
from avd.folders.names import file_role, folder_role


def scan_corpus(folder: str | os.PathLike[str]) -> dict[str, tuple[str, ...]]:
    """Map each author to their documents' absolute paths, in name order. No file is opened.

    An author is the folder that holds the files, at any depth, and known/ counts as its parent.
    A file at the top, or an unknown, is by nobody that we know: it stands as an author of its own.
    """
    root = os.path.abspath(folder)
    authors: dict[str, list[str]] = {}
    for path in files_below(root):
        *parents, name = relative = path[len(root) :].lstrip(os.sep).split(os.sep)
        roles = [folder_role(parent) for parent in parents]
        if "exclude" in roles or file_role(name) in ("truth", "pairs", "note"):
            continue
        if "known" in roles:
            author = parents[: roles.index("known")] or [os.path.basename(root)]
        elif "unknown" in roles or file_role(name) == "unknown":
            author = relative
        else:
            author = parents or relative
        authors.setdefault(encodable("/".join(author)), []).append(path)
    if not authors:
        raise AvdError(
            "no_documents",
            f"{encodable(root)} holds no documents. Lay them out as FOLDER/AUTHOR/DOCUMENT.",
        )
    return {author: tuple(authors[author]) for author in sorted(authors)}
