"""What is certain about a value before the card runs: its types, its range, and what a list or record holds."""

from collections.abc import Iterable, Mapping
from functools import cache, reduce
from types import NoneType
from typing import Any, NamedTuple

from dsh_lsp.catalog.values import OneOption, Range
from dsh_lsp.catalog.values.additions import Dates
from dsh_lsp.model.wording import series
from dsh_lsp.semantics import host, intervals
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.intervals import ANY_NUMBER, INF, Interval, interval, interval_of
from dsh_lsp.semantics.operators import OPERATORS
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.syntax.dates import parse_date

Kinds = frozenset[type]  # The Python types that a value can have.

NUMBER, TEXT, BOOLEAN, LIST, RECORD, UNDEFINED = (Kinds([kind]) for kind in (float, str, bool, list, dict, NoneType))
SCALAR = NUMBER | TEXT | BOOLEAN | UNDEFINED
ANY = SCALAR | LIST | RECORD
EITHER = frozenset([True, False])
HERE = frozenset([""])  # The risk that the formula at hand brings itself.

_KINDS_OF = {kind: Kinds([kind]) for kind in ANY}
_SPECIMENS: dict[type, Any] = {float: 1.0, str: "a", bool: True, list: [], dict: {}, NoneType: None}
_WORDS = {float: "a number", str: "text", bool: "a boolean", list: "a list", dict: "a record"}
_MOST_TEXTS = 64
_MOST_PARTS = 400  # Of one description. Records that hold each other twice would double it at each step.
_DEEPEST_DATA = 8


class TypeInfo(NamedTuple):
    """Each part holds whenever the value is of the type that the part is about."""

    kinds: Kinds
    numbers: Interval = ANY_NUMBER
    texts: frozenset[str] | None = None  # None if it can be any text.
    truths: frozenset[bool] = EITHER
    is_date: bool = False
    is_figure: bool = False  # A number that has been formatted for the reader.
    joined_decimals: float = 0  # The most decimals of a bare number that has been joined into the text.
    item: "TypeInfo | None" = None  # None if nothing is known of a list's items.
    length: Interval = Interval(0.0, INF, 0, 1.0)
    fields: "tuple[tuple[str, TypeInfo], ...] | None" = None  # All that any of the records has. None if not known.
    # The entries of `let` (or `HERE`) whose formulas may fail to give a value. An empty control is not such a failure.
    risks: frozenset[str] = frozenset()
    domain: Domain | None = None  # Set if the value is that of a control, unchanged.
    parts: int = 1
    is_fixed: bool = False  # One constant list, so the ends of its items' ranges are really among them.

    @property
    def cache_size(self) -> int:
        return self.parts

    @property
    def may_have_no_value(self) -> bool:
        return NoneType in self.kinds

    @property
    def items(self) -> "TypeInfo":
        """Of a list. `NEVER` if it is none, or always empty."""
        return (self.item or UNKNOWN) if list in self.kinds else NEVER

    @property
    def field_types(self) -> dict[str, "TypeInfo"]:
        return dict(self.fields or ()) if dict in self.kinds else {}

    def or_no_value(self, risks: frozenset[str] = frozenset()) -> "TypeInfo":
        return self._replace(kinds=self.kinds | UNDEFINED, risks=self.risks | risks)


NEVER = TypeInfo(Kinds())  # Of the items of an empty list.
UNKNOWN = TypeInfo(ANY)
NO_VALUE = TypeInfo(UNDEFINED)
FAILURE = TypeInfo(UNDEFINED, risks=HERE)
ANY_TEXT = TypeInfo(TEXT)
DATE = TypeInfo(TEXT, is_date=True)


def kinds_of(value: object) -> Kinds:
    return _KINDS_OF[type(value)]


@cache
def kinds_of_result(op: str, left: Kinds, right: Kinds, is_plain: bool) -> Kinds:
    """Of a binary operator. It asks the real one, so that the checker cannot disagree with the interpreter."""
    pairs = [(_SPECIMENS[a], _SPECIMENS[b]) for a in left for b in right]
    if is_plain:
        return Kinds(type(host.BINARY[op](a, b)) for a, b in pairs)
    return Kinds(type(OPERATORS[op](Meter(), a, b)) for a, b in pairs)


def describe_kinds(kinds: Kinds, no_value: str = "undefined") -> str:
    words = [word for kind, word in (_WORDS | {NoneType: no_value}).items() if kind in kinds]
    return series(words or [no_value])


def number_in(numbers: Interval) -> TypeInfo:
    return TypeInfo(NUMBER, numbers)


def list_of(item: TypeInfo, fewest: float = 0.0, most: float = INF) -> TypeInfo:
    length = interval(float(fewest), float(most), 0)
    if item.parts >= _MOST_PARTS:
        return TypeInfo(LIST, length=length)
    return TypeInfo(LIST, item=item, length=length, parts=item.parts + 1)


def record_of(fields: Mapping[str, TypeInfo]) -> TypeInfo:
    parts = 1 + sum([field.parts for field in fields.values()])
    return TypeInfo(RECORD, fields=tuple(fields.items()), parts=parts) if parts <= _MOST_PARTS else TypeInfo(RECORD)


def type_of(value: object) -> TypeInfo:
    if type(value) is float:
        return TypeInfo(NUMBER, interval(value, value, intervals.decimals_of(value), abs(value) or 1e308))
    return type_of_values([value])


def type_of_values(values: list[Any], depth: int = 0) -> TypeInfo:
    """Of something that is any one of these."""
    if depth > _DEEPEST_DATA:
        return UNKNOWN
    by_kind: dict[type, list[Any]] = {}
    for value in values:
        by_kind.setdefault(type(value), []).append(value)
    return join_all(_type_of_alike(kind, alike, depth) for kind, alike in by_kind.items())


def _type_of_alike(kind: type, values: list[Any], depth: int) -> TypeInfo:
    if kind is float:
        return number_in(interval_of(values))
    if kind is str:
        texts = frozenset(values)
        return TypeInfo(TEXT, texts=texts if len(texts) <= _MOST_TEXTS else None, is_date=all(map(parse_date, texts)))
    if kind is bool:
        return TypeInfo(BOOLEAN, truths=frozenset(values))
    if kind is list:
        lists = {id(each): each for each in values}.values()  # A computed constant can hold one list very many times.
        items = type_of_values([item for each in lists for item in each], depth + 1)
        return list_of(items, min(map(len, lists)), max(map(len, lists)))._replace(is_fixed=len(lists) == 1)
    if kind is not dict:
        return NO_VALUE
    records = {id(each): each for each in values}.values()
    columns: dict[str, list[Any]] = {}
    for record in records:
        for name, value in record.items():
            columns.setdefault(name, []).append(value)
    fields: dict[str, TypeInfo] = {}
    parts = 0
    for name, column in columns.items():
        field = type_of_values(column, depth + 1)
        fields[name] = field if len(column) == len(records) else field.or_no_value(HERE)
        if (parts := parts + field.parts) > _MOST_PARTS:
            return TypeInfo(RECORD)
    return record_of(fields)


def type_of_control(domain: Domain, *, is_confined: bool = True) -> TypeInfo:
    """A confined reader keeps to a box's ends and steps, and does not clear it."""
    takes = domain.takes
    is_typed = domain.is_typed and isinstance(takes, Range | Dates)
    if isinstance(takes, Range):
        found = number_in(ANY_NUMBER if is_typed and not is_confined else domain.numbers)
    elif isinstance(takes, OneOption) and takes.is_known:
        found = type_of_values(list(takes.reachable()))
    else:
        found = DATE if isinstance(takes, Dates) else TypeInfo(_KINDS_OF[takes.value_type])
    may_be_empty = domain.starts_empty or (is_typed and not is_confined)
    return found._replace(kinds=found.kinds | UNDEFINED if may_be_empty else found.kinds, domain=domain)


def join(a: TypeInfo, b: TypeInfo) -> TypeInfo:
    """Of a value that is either."""
    if a is b or not b.kinds:
        return a
    if not a.kinds:
        return b
    both = a.kinds & b.kinds
    numbers, texts, truths, lists, records = (a if kind in a.kinds else b for kind in (float, str, bool, list, dict))
    if str in both:
        known = a.texts | b.texts if a.texts is not None and b.texts is not None else None
        texts = TypeInfo(TEXT, texts=known if known and len(known) <= _MOST_TEXTS else None)
        texts = texts._replace(is_date=a.is_date and b.is_date, is_figure=a.is_figure and b.is_figure)
    if list in both:
        length = intervals.union(a.length, b.length)
        lists = list_of(join(a.items, b.items), length.low, length.high)
    if dict in both:
        records = _joined_records(a, b)
    domains = {each.domain for each in (a, b) if each.kinds != UNDEFINED}
    return TypeInfo(
        a.kinds | b.kinds,
        intervals.union(a.numbers, b.numbers) if float in both else numbers.numbers,
        texts.texts,
        a.truths | b.truths if bool in both else truths.truths,
        texts.is_date,
        texts.is_figure,
        max(a.joined_decimals, b.joined_decimals),
        lists.item,
        lists.length,
        records.fields,
        a.risks | b.risks,
        domains.pop() if len(domains) == 1 else None,
        lists.parts if lists is records else lists.parts + records.parts - 1,
    )


def _joined_records(a: TypeInfo, b: TypeInfo) -> TypeInfo:
    if a.fields is None or b.fields is None:
        return TypeInfo(RECORD)
    left, right = dict(a.fields), dict(b.fields)
    return record_of({name: join(left.get(name, FAILURE), right.get(name, FAILURE)) for name in left | right})


def join_all(types: Iterable[TypeInfo]) -> TypeInfo:
    return reduce(join, types, NEVER)


def possible_truths(info: TypeInfo) -> frozenset[bool]:
    """What a test can make of it, where it has a value."""
    if info.kinds == BOOLEAN:
        return info.truths
    found = set(info.truths if bool in info.kinds else ())
    found |= {True} if dict in info.kinds else set()
    if str in info.kinds:
        found |= EITHER if info.texts is None else set(map(bool, info.texts))
    for kind, numbers in ((float, info.numbers), (list, info.length)):
        if kind in info.kinds:
            found |= ({False} if numbers.may_be_zero else set()) | ({True} if numbers.peak else set())
    return frozenset(found)


def shown_decimals(info: TypeInfo) -> float:
    """The most decimals that a number can have in the text of this value."""
    own = max(info.joined_decimals, info.numbers.decimals if float in info.kinds else 0)
    return max(own, shown_decimals(info.item)) if info.item and list in info.kinds else own


def all_risks(info: TypeInfo) -> frozenset[str]:
    """Its own, and those of its items and fields."""
    if info.parts == 1:
        return info.risks
    inner = [*([info.item] if info.item else []), *(field for _, field in info.fields or ())]
    return info.risks.union(*map(all_risks, inner))
