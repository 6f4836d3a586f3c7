"""What the name of a file or folder says about it. Letter case never matters."""

import os
import re
from functools import lru_cache
from typing import Literal

Role = Literal["ignored", "known", "unknown", "exclude", "truth", "pairs", "note", "other"]

_IGNORED = r"\..* | ~\$.* | .*~ | __macosx | \$recycle\.bin | @eadir"
_IGNORED_FOLDER = re.compile(_IGNORED, re.IGNORECASE | re.VERBOSE | re.DOTALL)
# A folder of such a name may be a person's: student 4913, or a.bak.
_IGNORED_FILE = re.compile(
    rf"""{_IGNORED} | \#.*\# | 4913 | thumbs\.db | desktop\.ini | icon\r | .*:zone\.identifier
    | .*\.(?:bak|wbk|orig|old|tmp|temp|swp|swx|lock|part|partial|crdownload)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_FILES = re.compile(
    r"""(?P<known>knowns?(?![^\W\d_]).*) | (?P<unknown>unknowns?(?![^\W\d_]).*)
    | (?P<truth>truth\.(?:txt|jsonl|csv|tsv)) | (?P<pairs>pairs\.jsonl)
    | (?P<note>(?:contents|truth)\.json | answers\.(?:txt|jsonl|csv) | readme(?:\.txt|\.md)?)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_FOLDERS: dict[str, Role] = {
    "known": "known",
    "knowns": "known",
    "unknown": "unknown",
    "unknowns": "unknown",
    "exclude": "exclude",
}


def is_ignored(relative_path: str, is_folder: bool = False) -> bool:
    """Whether a name, or any part of a path below the workspace, is hidden, a lock or a backup."""
    names = [name for name in relative_path.split(os.sep) if name != "."]
    if names and not is_folder and _IGNORED_FILE.fullmatch(names[-1]):
        return True
    return any(map(_IGNORED_FOLDER.fullmatch, names))


@lru_cache(maxsize=1024)
def file_role(name: str) -> Role:
    if _IGNORED_FILE.fullmatch(name):
        return "ignored"
    match = _FILES.fullmatch(name.strip())
    return match.lastgroup if match else "other"  # type: ignore[return-value]


def folder_role(name: str) -> Role:
    if _IGNORED_FOLDER.fullmatch(name):
        return "ignored"
    return _FOLDERS.get(name.strip().lower(), "other")
