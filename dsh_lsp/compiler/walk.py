"""The walk over any tool's arguments. It owns the recursion, so that one mistake never hides another."""

from collections.abc import Collection
from typing import Any

from dsh_lsp.catalog.fields import Count, FieldSpec, ListOf, MapOf, Record
from dsh_lsp.catalog.shapes import Shape
from dsh_lsp.compiler import keys, values
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.conversions import Slot
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.json_tree import BROKEN

MAX_SHOWN = 200


class Walk:
    def __init__(self, root: JsonPath) -> None:
        self.root = root
        self.findings: list[Finding] = []

    @property
    def guesses(self) -> bool:
        """Looking for near misses is slow, and of no use for findings that will only be counted."""
        return len(self.findings) < 2 * MAX_SHOWN

    def record(self, record: Record, value: object, path: JsonPath) -> Fields | None:
        """A payload's root, or any other object that is not a field of one."""
        if isinstance(value, dict):
            return self.fill(Fields(record, path, value))
        if value is not BROKEN:
            self.findings.append(values.wrong_root(record, value, path))
        return None

    def fill(self, fields: Fields, skip: Collection[str] = ()) -> Fields:
        """Checks every key but those in `skip`."""
        raw, specs = fields.raw, fields.record.fields
        if fields.path == self.root:
            skip = (*skip, "$schema")
        required = self.required_of(fields)
        if strange := [key for key in raw if key not in specs and key not in skip]:
            self.findings += keys.check_unknown(fields, strange, required, guess=self.guesses)
            specs = specs | {key: specs[name] for name, key in fields.written_as.items() if name in specs}
        for key, value in raw.items():
            if key in skip:
                continue
            if (spec := specs.get(key)) is None:
                self.salvage(value, fields.path + (key,))
            elif (checked := self.value(spec.shape, value, fields.path + (key,), fields, spec)) is not None:
                fields.values[spec.name] = checked
        for name in required:
            if name not in raw and name not in fields.written_as and name not in skip:
                self.findings.append(keys.missing_field(fields, name))
        return fields

    def value(self, shape: Shape, value: Any, path: JsonPath, owner: Fields, spec: FieldSpec) -> Any:
        """The checked value, or None if it is bad."""
        if type(value) not in shape.types:
            return self.refuse(shape, value, path, owner, spec)
        if isinstance(shape, ListOf):
            if not (count := self.count_of(shape, spec)).allows(len(value)):
                self.findings.append(values.wrong_count(path, len(value), count))
            return [self.value(shape.item, item, path + (index,), owner, spec) for index, item in enumerate(value)]
        if isinstance(shape, Record):
            return self.fill(Fields(shape, path, value))
        if isinstance(shape, MapOf):
            return {key: self.value(shape.item, item, (*path, key), owner, spec) for key, item in value.items()}
        return value if shape.accepts(value) else self.refuse(shape, value, path, owner, spec)

    def refuse(self, shape: Shape, value: object, path: JsonPath, owner: Fields, spec: FieldSpec) -> None:
        if value is not BROKEN:
            self.findings.append(values.bad_value(Slot(shape, path, owner, spec), value, guess=self.guesses))
            self.salvage(value, path)

    def required_of(self, fields: Fields) -> tuple[str, ...]:
        return fields.record.required

    def count_of(self, shape: ListOf, spec: FieldSpec) -> Count:
        return shape.count

    def salvage(self, value: object, path: JsonPath) -> None:
        """Looks into a value that was refused as a whole."""
