"""A model on disk: `meta.json`, an `.npy` file for each array, and a generated card.

Array files are named after their content and `meta.json` is replaced last, so a reader finds the
old model or the new one, whenever a writer stops.
"""

import fcntl
import io
import mmap
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from avd.errors import AvdError
from avd.methods.interface import Parameters
from avd.models.card import render_card
from avd.options import SHIPPED

FORMAT = 1
META = "meta.json"
CARD = "card.md"
ARRAY_FILE = re.compile(r"\w+\.[\w.-]+\.[0-9a-f]{12}\.npy")
_LONGEST_HEADER = 4096


class _Version(msgspec.Struct):
    format: int


class _Entry(msgspec.Struct):
    values: dict[str, Any]
    arrays: dict[str, str]


class _Meta(msgspec.Struct):
    format: int
    language: str
    digest: str
    methods: dict[str, _Entry]


class Model:
    """What the methods learned for one language. Raises `AvdError` if it is damaged or newer.

    The files are mapped at once, so the model outlives their replacement, but a method's arrays
    are neither read nor checked until it asks for them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.resolve()
        self.shipped = folder.parent == SHIPPED
        self.name = folder.name if self.shipped else f"{folder.parent.name}/{folder.name}"
        try:
            meta, self._files = self._map_files()
        except OSError as error:
            raise self._damaged(f"{error.filename}: {error.strerror}") from error
        except ValueError as error:
            raise self._damaged(str(error)) from error
        self.language = meta.language
        self.digest = meta.digest
        self.methods = tuple(meta.methods)
        self._entries = meta.methods
        self._opened: dict[str, Parameters] = {}

    @property
    def label(self) -> str:
        """`name@content-hash`, as a result names its model."""
        return f"{self.name}@{self.digest}"

    @property
    def card(self) -> dict[str, Any]:
        """What each method says of its training: its `values["card"]`."""
        return _cards(self._entries)

    def parameters(self, method: str) -> Parameters:
        """One method's values and read-only arrays, checked against their hashes."""
        if method not in self._entries:
            raise AvdError(
                "unknown_model",
                f"The model {self.folder} holds nothing for {method}. "
                f"Choose another method, or add it with `avd train --method {method}`.",
            )
        if method not in self._opened:
            entry = self._entries[method]
            arrays = {name: self._open(method, name, file) for name, file in entry.arrays.items()}
            self._opened[method] = Parameters(entry.values, arrays)
        return self._opened[method]

    def check(self) -> None:
        """Find any damage now, instead of at a method's first use."""
        for method in self.methods:
            self.parameters(method)

    def _map_files(self) -> tuple[_Meta, dict[str, mmap.mmap]]:
        while True:
            meta = self._read_meta()
            files = [file for entry in meta.methods.values() for file in entry.arrays.values()]
            try:
                return meta, {file: _map(self.folder / file) for file in files}
            except FileNotFoundError:
                # A writer may have put in a new model, and cleared this one's arrays, meanwhile.
                if self._read_meta().digest == meta.digest:
                    raise

    def _read_meta(self) -> _Meta:
        content = (self.folder / META).read_bytes()
        try:
            version = msgspec.json.decode(content, type=_Version).format
            if version != FORMAT:
                fix = "Upgrade avd" if version > FORMAT else "Train it again"
                raise AvdError(
                    "model_format",
                    f"The model {self.folder} is in format {version}, "
                    f"and this avd reads format {FORMAT}. {fix}.",
                )
            meta = msgspec.json.decode(content, type=_Meta)
        except msgspec.DecodeError as error:
            raise self._damaged(f"{META}: {error}") from error
        if meta.digest != _digest(meta.language, meta.methods):
            raise self._damaged(f"{META} does not match its hash")
        return meta

    def _open(self, method: str, name: str, file: str) -> NDArray[Any]:
        content = self._files[file]
        if file != _array_file(method, name, content):
            raise self._damaged(f"{file} does not match its hash")
        header = io.BytesIO(content[:_LONGEST_HEADER])
        np.lib.format.read_magic(header)
        shape, _, dtype = np.lib.format.read_array_header_1_0(header)
        return np.frombuffer(content, dtype, offset=header.tell()).reshape(shape)

    def _damaged(self, cause: str) -> AvdError:
        fix = "Install avd again" if self.shipped else "Restore it, or remove it and train again"
        return AvdError("damaged_model", f"The model {self.folder} is damaged ({cause}). {fix}.")


def save_model(folder: Path, language: str, methods: Mapping[str, Parameters]) -> Model:
    """Write these methods' parameters, keeping any other methods that `folder` already holds."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            entries = Model(folder)._entries if (folder / META).exists() else {}
            entries |= {name: _write_arrays(folder, name, new) for name, new in methods.items()}
            meta = _Meta(FORMAT, language, _digest(language, entries), entries)
            _replace(folder / META, msgspec.json.format(_encode(meta), indent=1) + b"\n")
            _replace(folder / CARD, render_card(language, meta.digest, _cards(entries)).encode())
            used = {file for entry in entries.values() for file in entry.arrays.values()}
            for path in folder.iterdir():
                if ARRAY_FILE.fullmatch(path.name) and path.name not in used:
                    path.unlink()
            return Model(folder)
    except OSError as error:
        raise AvdError(
            "unwritable",
            f"Cannot write the model to {folder}: {error.strerror}. Choose another folder.",
        ) from error


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """One writer at a time. The lock is on the folder itself, so it leaves no file behind."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _write_arrays(folder: Path, method: str, parameters: Parameters) -> _Entry:
    files = {}
    for name, array in parameters.arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, np.asarray(array, order="C"), allow_pickle=False)
        content = buffer.getvalue()
        files[name] = _array_file(method, name, content)
        _replace(folder / files[name], content)
    # Through JSON and back, so that the digest is of what a reader will see.
    return _Entry(msgspec.json.decode(_encode(dict(parameters.values))), files)


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(".partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def _map(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _array_file(method: str, name: str, content: bytes | mmap.mmap) -> str:
    return f"{method}.{name}.{sha256(content).hexdigest()[:12]}.npy"


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda number: number.tolist())


def _digest(language: str, entries: Mapping[str, _Entry]) -> str:
    return sha256(msgspec.json.encode((language, entries), order="sorted")).hexdigest()[:12]


def _cards(entries: Mapping[str, _Entry]) -> dict[str, Any]:
    return {method: entry.values.get("card", {}) for method, entry in sorted(entries.items())}
