"""The choices that the library, the command line and the protocol have in common."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import replace

from avd.errors import AvdError

# A folder for each shipped model, whose name wins over a user's folder unless that is `./en`.
SHIPPED = (Path(__file__).parent / "models" / "shipped").resolve()

MethodName = Literal["fusion", "spatium", "eer"]
Band = Literal["careful", "pan"]
# An unset shell variable would otherwise name the current folder.
_Name = Annotated[str, Meta(min_length=1)]


class SpatiumSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The poster's parameters: m impostors in each of r rounds."""

    m: Annotated[int, Meta(ge=1, le=100)] = 3
    r: Annotated[int, Meta(ge=1, le=1000)] = 5
    band: Annotated[float, Meta(ge=0, lt=1)] = 0.025
    terms: Annotated[int, Meta(ge=1, le=100_000)] = 200


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """How to verify. `reference` is a folder or "none"; `exclude` lists files."""

    method: MethodName = "fusion"
    model: _Name | None = None
    language: _Name | None = None
    reference: _Name | None = None
    band: Band = "careful"
    prior: Annotated[float, Meta(gt=0, lt=1)] | None = None
    exclude: tuple[_Name, ...] = ()
    spatium: SpatiumSettings = SpatiumSettings()


def make_options(**choices: Any) -> Options:
    """Checked options with absolute paths. A choice of None takes its default."""
    given = {name: _plain(value) for name, value in choices.items() if value is not None}
    if isinstance(given.get("exclude"), str):
        given["exclude"] = [given["exclude"]]
    try:
        return anchored(convert(given, Options, strict=False), Path())
    except ValidationError as error:
        raise AvdError("bad_option", _complaint(str(error))) from error


def anchored(options: Options, directory: Path) -> Options:
    """Make relative paths start at `directory`. A model may be a shipped one's name instead."""

    def absolute(path: str) -> str:
        return str((directory / path).absolute())

    model, reference = options.model, options.reference
    if model and not (model.isalpha() and os.path.isdir(SHIPPED / model)):
        model = absolute(model)
    return replace(
        options,
        model=model,
        reference=absolute(reference) if reference and reference != "none" else reference,
        exclude=tuple(map(absolute, options.exclude)),
    )


def _complaint(validation: str) -> str:
    reason, _, place = validation.replace("Object contains", "An").partition(" - at ")
    name = place.strip("`$.")
    allowed = {
        "": Options.__struct_fields__,
        "method": get_args(MethodName),
        "band": get_args(Band),
        "spatium": SpatiumSettings.__struct_fields__,
    }
    if name == "prior":
        reason = "Give a probability above 0 and below 1, such as 0.95 for 95%"
    subject = f"The option `{name}`" if name else "An option"
    remedy = f" Choose from: {', '.join(allowed[name])}." if name in allowed else ""
    return f"{subject} is wrong. {reason}.{remedy}"


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
