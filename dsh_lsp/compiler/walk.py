"""The walk over any tool's arguments.

pydantic validates one object at a time with its model. A good object is then only read. A bad one is gone through
field by field, to say what is wrong in our words, and to check whatever lies beside and below the mistake.
"""

from collections.abc import Collection
from typing import Any

from dsh_lsp.catalog.fields import ListOf, MapOf, Record
from dsh_lsp.catalog.shapes import Shape
from dsh_lsp.compiler import keys, values
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.facts import Slot
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.json_tree import BROKEN

MAX_SHOWN = 200


class Walk:
    def __init__(self, root: JsonPath) -> None:
        self.root = root
        self.findings: list[Finding] = []

    @property
    def is_forgiving(self) -> bool:
        """Whether a misspelt word is read as what it resembles. That is slow, and later findings are only counted."""
        return len(self.findings) < 2 * MAX_SHOWN

    def record(self, record: Record, value: object, path: JsonPath) -> Fields | None:
        """Checks a value that is not a field of another object, such as a payload's root."""
        if isinstance(value, dict):
            return self.fill(Fields(record, path, value))
        if value is not BROKEN:
            self.findings.append(values.wrong_root(record, value, path))
        return None

    def fill(self, fields: Fields, skip: Collection[str] = ()) -> Fields:
        """Checks an object, and gives it the values of all its keys but those in `skip`."""
        if instance := fields.record.validated(fields.raw):
            fields.instance = instance
            self._read_fields(fields, skip)
        else:
            self.explain(fields, skip)
        return fields

    def read(self, shape: Shape, value: Any, path: JsonPath) -> Any:
        """Converts a valid value to the form that `Fields.values` holds."""
        if isinstance(shape, ListOf):
            return [self.read(shape.item, item, path + (index,)) for index, item in enumerate(value)]
        if isinstance(shape, Record):
            return self._read_fields(Fields(shape, path, value))
        if isinstance(shape, MapOf):
            return {key: self.read(shape.item, item, path + (key,)) for key, item in value.items()}
        return value

    def _read_fields(self, fields: Fields, skip: Collection[str] = ()) -> Fields:
        specs = fields.record.fields
        for key, value in fields.raw.items():
            if key not in skip and (read := self.read(specs[key].shape, value, fields.path + (key,))) is not None:
                fields.values[key] = read
        return fields

    def explain(self, fields: Fields, skip: Collection[str]) -> None:
        specs, skip = fields.record.fields, (*skip, "$schema") if fields.path == self.root else skip
        if strange := [key for key in fields.raw if key not in specs and key not in skip]:
            self.findings += keys.check_unknown(fields, strange, is_forgiving=self.is_forgiving)
            specs = specs | {key: specs[name] for name, key in fields.written_as.items() if name in specs}
        for key, value in fields.raw.items():
            if key in skip:
                continue
            if (spec := specs.get(key)) is None:
                self.salvage(value, fields.path + (key,))
            elif (checked := self.check(Slot(spec.shape, fields, spec), value, fields.path + (key,))) is not None:
                fields.values[spec.name] = checked
        self.findings += [keys.missing_field(fields, name) for name in fields.lacking if name not in skip]

    def check(self, slot: Slot, value: Any, path: JsonPath) -> Any:
        """Like `read`, for a value that may be bad. What is bad is reported, and becomes None."""
        return self.check_value(slot, value, path)

    def check_value(self, slot: Slot, value: Any, path: JsonPath) -> Any:
        shape = slot.shape
        if type(value) not in shape.types:
            return self.refuse(slot, value, path)
        if isinstance(shape, Record):
            return self.fill(Fields(shape, path, value))
        if not isinstance(shape, ListOf | MapOf):
            return self.read(shape, value, path) if shape.accepts(value) else self.refuse(slot, value, path)
        inner = slot._replace(shape=shape.item)
        if isinstance(shape, MapOf):
            return {key: self.check(inner, item, path + (key,)) for key, item in value.items()}
        if not shape.count.allows(len(value)) and not any(map(values.is_loop, value)):
            self.findings.append(values.wrong_count(path, len(value), shape.count))
        return [self.check(inner, item, path + (index,)) for index, item in enumerate(value)]

    def refuse(self, slot: Slot, value: object, path: JsonPath) -> None:
        if value is not BROKEN:
            self.findings.append(values.bad_value(slot, value, path))
            self.salvage(value, path)

    def salvage(self, value: object, path: JsonPath) -> None:
        """Looks into a value that was refused as a whole."""
