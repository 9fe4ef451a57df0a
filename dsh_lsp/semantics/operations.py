"""The types of what the operators give, and what a test proves about its operands."""

from types import NoneType

from dsh_lsp.semantics import intervals
from dsh_lsp.semantics.intervals import INF, Interval
from dsh_lsp.semantics.numbers import TOLERANCE
from dsh_lsp.semantics.types import (
    EITHER,
    FAILURE,
    HERE,
    LIST,
    NEVER,
    NO_VALUE,
    NUMBER,
    UNDEFINED,
    UNKNOWN,
    TypeInfo,
    join,
    join_all,
    kinds_of_result,
    shown_decimals,
)
from dsh_lsp.semantics.values import show
from dsh_lsp.syntax.expression_tree import Term

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

_MOST_JOINED = 16  # Texts that are worked out for `+`.


def binary(op: str, a: TypeInfo, b: TypeInfo, *, is_plain: bool = False) -> TypeInfo:
    """Operands that never fit give no value and no risk: that is a certain fault, which needs no search."""
    risks = a.risks | b.risks
    if a.kinds == b.kinds == NUMBER and op not in OPPOSITE:
        kinds, may_fail = NUMBER, False
    else:
        kinds = kinds_of_result(op, a.kinds, b.kinds, is_plain)
        if kinds <= UNDEFINED:
            return TypeInfo(kinds, risks=risks)
        may_fail = NoneType in kinds_of_result(op, a.kinds - UNDEFINED, b.kinds - UNDEFINED, is_plain)
    if op in OPPOSITE:
        may_differ_in_type = not is_plain and op in ("==", "!=") and len((a.kinds | b.kinds) - UNDEFINED) > 1
        truths = EITHER if may_differ_in_type else _outcomes(op, a, b)
        return TypeInfo(kinds, truths=truths, risks=risks | HERE if may_fail else risks)
    numbers = intervals.ANY_NUMBER
    if float in kinds:
        numbers = intervals.OPERATORS[op](a.numbers, b.numbers)
        may_fail = may_fail or intervals.may_have_no_result(op, a.numbers, b.numbers)
    if may_fail:
        kinds, risks = kinds | UNDEFINED, risks | HERE
    if str not in kinds:
        return TypeInfo(kinds, numbers, risks=risks)
    risks |= a.items.risks | b.items.risks
    decimals = max(shown_decimals(a), shown_decimals(b))
    return TypeInfo(kinds, numbers, _joined_texts(a, b), joined_decimals=decimals, risks=risks)


def _joined_texts(a: TypeInfo, b: TypeInfo) -> frozenset[str] | None:
    if not (a.kinds == b.kinds == {str} and a.texts and b.texts) or len(a.texts) * len(b.texts) > _MOST_JOINED:
        return None
    texts = frozenset(x + y for x in a.texts for y in b.texts)
    return texts if max(map(len, texts)) < 200 else None


def _outcomes(op: str, a: TypeInfo, b: TypeInfo) -> frozenset[bool]:
    both = (a.kinds & b.kinds) - UNDEFINED
    if both == NUMBER:
        ops = {True: op, False: OPPOSITE[op]}
        return frozenset(truth for truth, each in ops.items() if _satisfying(a.numbers, each, b.numbers))
    if both == {str} and op in ("==", "!=") and a.texts is not None and b.texts is not None:
        return frozenset((x == y) == (op == "==") for x in a.texts for y in b.texts)
    return EITHER


def _satisfying(a: Interval, op: str, b: Interval) -> Interval | None:
    """The part of `a` that can stand in this relation to some number of `b`."""
    is_whole = a.is_whole and b.is_whole
    is_strict, is_zero = op in ("<", ">", "!="), b.low == b.high == 0
    if op == "!=":
        step = is_whole and b.is_single
        low, high = a.low + (step and a.low == b.low), a.high - (step and a.high == b.low)
    elif is_whole or is_strict:
        low, high = b.low + (is_strict and is_whole), b.high - (is_strict and is_whole)
    else:  # Numbers that are nearly equal count as equal.
        low, high = b.low - 2 * TOLERANCE * abs(b.low), b.high + 2 * TOLERANCE * abs(b.high)
    low, high = -INF if op[0] == "<" else low, INF if op[0] == ">" else high
    rules_out_zero = is_strict and (is_zero or (op == ">" and b.low >= 0) or (op == "<" and b.high <= 0))
    return intervals.intersection(a, Interval(low, high, may_be_zero=not rules_out_zero))


def tests_for_empty(comparison: Term) -> bool:
    """`box == ''` asks whether a box of any type is empty, as in a plain card, although a cleared box has no value."""
    a, b = comparison.operands
    is_asked = any(x.op in ("ref", "field") and y.op == "lit" and y.value == "" for x, y in ((a, b), (b, a)))
    return is_asked and comparison.op in ("==", "!=")


def narrowed(a: TypeInfo, op: str, b: TypeInfo, *, is_plain: bool = False) -> TypeInfo:
    """`a`, where the comparison is true. In a formula, `!=` is also true of values of different types."""
    if op == "!=" and not is_plain and len(b.kinds - UNDEFINED) > 1:
        return a._replace(kinds=a.kinds - UNDEFINED or a.kinds, risks=frozenset())
    numbers, texts = a.numbers, a.texts
    if float in a.kinds and float in b.kinds:
        numbers = _satisfying(a.numbers, op, b.numbers) or numbers
    if op == "==" and b.texts is not None:
        texts = b.texts if texts is None else texts & b.texts
    elif op == "!=" and texts and b.texts and len(b.texts) == 1:
        texts -= b.texts
    kinds = a.kinds & b.kinds
    if op == "!=" and not is_plain:
        kinds = a.kinds - {str} if texts is not None and not texts else a.kinds
    return a._replace(kinds=kinds - UNDEFINED or a.kinds, numbers=numbers, texts=texts, risks=frozenset())


def item_of(container: TypeInfo, key: TypeInfo) -> TypeInfo:
    """`xs[i]`, `r.name` and `r[key]`."""
    if not (container.kinds and key.kinds):
        return NEVER
    found = NEVER
    if list in container.kinds and float in key.kinds:
        index = key.numbers
        is_inside = index.is_whole and index.low >= 0 and index.high < container.length.low
        found = container.items if is_inside else container.items.or_no_value(HERE)
    if dict in container.kinds and not key.kinds.isdisjoint((str, float)):
        found = join(found, _field(container, key))
    if not found.kinds:
        return NO_VALUE.or_no_value(container.risks | key.risks)
    fits = (container.kinds - UNDEFINED, key.kinds - UNDEFINED)
    if not ((fits[0] == {dict} and fits[1] <= {str, float}) or fits == (LIST, NUMBER)):
        found = found.or_no_value(HERE)
    has_gaps = container.may_have_no_value or key.may_have_no_value
    return found.or_no_value(container.risks | key.risks) if has_gaps else found


def _field(record: TypeInfo, key: TypeInfo) -> TypeInfo:
    if record.fields is None:
        return UNKNOWN.or_no_value(HERE)
    fields, names = dict(record.fields), key.texts if str in key.kinds else frozenset()
    if float in key.kinds and names is not None:
        names = names | {show(key.numbers.low)} if key.numbers.is_single else None
    if names is None:
        return join_all([*fields.values(), FAILURE])
    return join_all([fields.get(name, FAILURE) for name in sorted(names)])
