"""The choices that the library, the command line and the protocol have in common."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MethodName = Literal["fusion", "spatium", "eer"]
Band = Literal["careful", "pan"]


class SpatiumSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The poster's parameters: m impostors in each of r rounds."""

    m: Annotated[int, Meta(ge=1, le=100)] = 3
    r: Annotated[int, Meta(ge=1, le=1000)] = 5
    band: Annotated[float, Meta(ge=0, lt=1)] = 0.025
    terms: Annotated[int, Meta(ge=1, le=100_000)] = 200


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """How to verify. `reference` is a folder or "none"; `exclude` lists files."""

    method: MethodName = "fusion"
    model: str | None = None
    language: str | None = None
    reference: str | None = None
    band: Band = "careful"
    prior: Annotated[float, Meta(gt=0, lt=1)] | None = None
    exclude: tuple[str, ...] = ()
    spatium: SpatiumSettings = SpatiumSettings()
