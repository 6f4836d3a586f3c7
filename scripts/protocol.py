"""Write the tables of docs/protocol.md from the message types: python -m scripts.protocol"""

import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect as types

from avd.options import Options
from avd.results import Answer
from avd.rpc import messages, notices, requests
from avd.rpc.limits import MEANINGS, Limits

PAGE = Path(__file__).parent.parent / "docs" / "protocol.md"

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_NOTIFICATIONS = {requests.PROGRESS: messages.Progress} | {
    name: kind for kind, name in notices.NAMES.items()
}
# Their keys are listed once, and not again with each type that extends them.
_BASES = (Options, Answer)
_SCALARS = {
    types.StrType: "string",
    types.IntType: "integer",
    types.FloatType: "number",
    types.BoolType: "boolean",
    types.NoneType: "nil",
}
_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def refreshed(page: str) -> str:
    tables = _Tables()
    blocks = {
        "requests": "\n".join(tables.requests()),
        "notifications": "\n".join(tables.notifications()),
        "types": "\n".join(tables.definitions()),
        "limits": "\n".join(_limits()),
    }
    return _BLOCK.sub(lambda found: f"{found[1]}{blocks[found[2]].strip()}\n{found[3]}", page)


class _Tables:
    """Notes each type that it names, so that `definitions` can describe them all."""

    def __init__(self) -> None:
        self._named: list[type] = []

    def requests(self) -> Iterator[str]:
        rows = (
            (
                f"`{each.name}`",
                "" if each.params is messages.Params else self._name(each.params),
                self._name(each.answer),
                each.purpose,
            )
            for each in requests.BY_NAME.values()
        )
        return _table(("Request", "Parameters", "Answer", "Purpose"), rows)

    def notifications(self) -> Iterator[str]:
        rows = (
            (f"`{name}`", self._name(kind), _description(kind).partition(". ")[0].rstrip(".") + ".")
            for name, kind in _NOTIFICATIONS.items()
        )
        return _table(("Notification", "Parameters", "Meaning"), rows)

    def definitions(self) -> Iterator[str]:
        for kind in self._named:
            if kind is Limits:
                continue
            base = next((each for each in _BASES if each in kind.__mro__[1:]), None)
            also = f" It also has the keys of {self._name(base)}." if base else ""
            yield f"\n### {kind.__name__}\n\n{_description(kind)}{also}\n"
            info = types.type_info(kind)
            assert isinstance(info, types.StructType)
            rows = (
                (f"`{field.name}`", self._spell(field.type), _default(field))
                for field in info.fields
                if not (base and field.name in base.__struct_fields__)
            )
            yield from _table(("Key", "Type", "If left out"), rows)

    def _name(self, kind: Any) -> str:
        return self._spell(types.type_info(kind))

    def _spell(self, info: types.Type) -> str:
        match info:
            case types.StructType(cls=kind):
                if kind not in self._named:
                    self._named.append(kind)
                return f"[{kind.__name__}](#{kind.__name__.lower()})"
            case types.UnionType(types=choices):
                return " or ".join(map(self._spell, choices))
            case types.LiteralType(values=values):
                return ", ".join(f'`"{value}"`' for value in values)
            case types.VarTupleType(item_type=item) | types.ListType(item_type=item):
                return f"array of {self._spell(item)}"
            case types.DictType(value_type=value):
                return f"map from string to {self._spell(value)}"
        bounds = [
            f"{sign} {getattr(info, name):,}"
            for name, sign in _BOUNDS.items()
            if getattr(info, name, None) is not None
        ]
        return _SCALARS[type(info)] + (f" ({', '.join(bounds)})" if bounds else "")


def _limits() -> Iterator[str]:
    rows = (
        (f"`{name}`", f"{getattr(Limits(), name):,}", meaning) for name, meaning in MEANINGS.items()
    )
    return _table(("Limit", "Value", "Counts"), rows)


def _description(kind: type) -> str:
    return " ".join(inspect.cleandoc(kind.__doc__ or "").split()).replace("None", "nil")


def _default(field: types.Field) -> str:
    if field.required:
        return ""
    if isinstance(field.default, msgspec.Struct):
        return "its defaults"
    return "nil" if field.default is None else f"`{msgspec.json.encode(field.default).decode()}`"


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for cells in (head, ("---",) * len(head), *rows):
        yield f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
