"""Authorship verification: did the author of the known documents write the unknown one?

>>> result = avd.verify([Path("known.docx")], Path("unknown.pdf"))
>>> print(avd.sentence(result))
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from avd.version import __version__

if TYPE_CHECKING:
    from avd.errors import AvdError
    from avd.library import verify, verify_folder, verify_problem
    from avd.results import Answer, Result
    from avd.sentences import sentence

__all__ = [
    "Answer",
    "AvdError",
    "Result",
    "__version__",
    "sentence",
    "verify",
    "verify_folder",
    "verify_problem",
]

# Imported on first use, so that the client and avtui never load numpy.
_MODULES = {
    "Answer": "results",
    "AvdError": "errors",
    "Result": "results",
    "sentence": "sentences",
    "verify": "library",
    "verify_folder": "library",
    "verify_problem": "library",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'avd' has no attribute {name!r}")
    return getattr(import_module(f"avd.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
