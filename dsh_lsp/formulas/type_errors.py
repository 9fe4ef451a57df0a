"""The errors that types reveal: a field that no record has, and an argument that its function can never take."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from dsh_lsp.catalog.values import OneOption, Subset
from dsh_lsp.compiler.checked import Site
from dsh_lsp.compiler.references import UNKNOWN_NAME
from dsh_lsp.formulas.types import CardTypes
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding, TextFinding
from dsh_lsp.model.fixes import replacement
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code, codes, quoted
from dsh_lsp.semantics.checker import Typing, fits
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.numbers import MAX_DIGITS, as_whole
from dsh_lsp.semantics.rules import INVALID_CALL, MISSING_ITEM_FIELD
from dsh_lsp.semantics.types import LIST, NUMBER, TEXT, UNDEFINED, TypeInfo, describe_kinds, join_all
from dsh_lsp.semantics.values import show
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.javascript import parse_number

_SIZES = ("length", "size", "count", "len")


class UnknownField(NamedTuple):
    name: str
    known: tuple[str, ...]


def type_errors(types: CardTypes, quoted_code: Collection[Site]) -> Iterator[Finding]:
    """It is an error only if it is one for every call of a function, and in every copy that a loop makes."""
    uses: dict[tuple[JsonPath, int], tuple[Site, list[Typing]]] = {}
    for site, typings in types.typings.items():
        for index, typing in enumerate(typings):
            if _has_calls_or_fields(typing.expression) and site not in quoted_code and site not in types.shared:
                uses.setdefault((site.path, index), (site, []))[1].extend(types.typings_of(site, index))
    for (path, index), (site, all_typings) in uses.items():
        for error in _errors_in(tuple(dict.fromkeys(all_typings))):
            yield error.finding(path, site.rich.embeds[index].offset)


def _has_calls_or_fields(expression: Expression) -> bool:
    return bool(expression.terms) and ("(" in expression.text or "." in expression.text or "[" in expression.text)


@cached
def _errors_in(typings: tuple[Typing, ...]) -> tuple[TextFinding, ...]:
    first, errors = typings[0], []
    for term in first.expression.terms:
        if term.op not in ("field", "index", "call"):
            continue
        reached = [typing for typing in typings if term not in typing.unreached]
        operands = [join_all([typing.types[operand.index] for typing in reached]) for operand in term.operands]
        if term.op != "call":
            errors += _unknown_field(term, operands[0], first.expression)
        elif (function := first.function_of(term)) and function.takes(len(operands)) and not function.table:
            for index, operand in enumerate(term.operands):
                if operands[index].kinds - UNDEFINED and (objection := _objection(function, index, operands)):
                    errors.append(TextFinding(INVALID_CALL, operand.start, operand.end, *objection))
    return tuple(errors)


def _unknown_field(term: Term, holder: TypeInfo, expression: Expression) -> list[TextFinding]:
    key, kinds = term.operands[-1], holder.kinds - UNDEFINED
    name = term.value if term.op == "field" else key.value if key.op == "lit" and dict in kinds else None
    if not (isinstance(name, str) and kinds) or (
        dict in kinds and (holder.fields is None or name in holder.field_types)
    ):
        return []
    start, end = (term.end - len(name), term.end) if term.op == "field" else (key.start + 1, key.end - 1)
    source = expression.source(term.operands[0])
    if dict in kinds:
        fact = UnknownField(name, tuple(holder.field_types))
        rule = MISSING_ITEM_FIELD if _has_fallback(term, expression) else UNKNOWN_NAME
        return [TextFinding(rule, start, end, f"{code(source)} has no field {code(name)}", fact=fact)]
    message = f"{code(source)} is {describe_kinds(kinds)}, so it has no field {code(name)}"
    if meant := _meant_by(name, holder, source):
        fix = replacement(f"write {code(meant)}", term.start, term.end, meant, safe=False)
        return [TextFinding(UNKNOWN_NAME, start, end, message, fix.title, fix)]
    help = "only a record has fields"
    if name in holder.items.field_types:
        help = f"its items have; write {code(f'[x.{name} for x in {source}]')}, or {code(f'{source}[0].{name}')}"
    elif kinds == TEXT and name in _SIZES:
        help = "a text's length cannot be read; to ask whether it is empty, compare it with `''`"
    return [TextFinding(UNKNOWN_NAME, start, end, message, help)]


def _has_fallback(term: Term, expression: Expression) -> bool:
    """With `??` after it, the author may know that the field is missing, so it is only a warning."""
    while term.parent >= 0:
        parent = expression.terms[term.parent]
        if parent.op == "??" and parent.operands[0] is term:
            return True
        term = parent
    return False


def _meant_by(name: str, holder: TypeInfo, source: str) -> str | None:
    """What to write for a property of JavaScript's."""
    takes, is_list = holder.domain and holder.domain.takes, holder.kinds - UNDEFINED == LIST
    if name in _SIZES and (is_list or isinstance(takes, Subset)):
        return f"count({source})"
    is_function = (
        (is_list and name in ("first", "last", "sum", "min", "max", "mean") and name not in holder.items.field_types)
        or (holder.is_date and name in ("year", "month", "day", "weekday"))
        or (isinstance(takes, OneOption) and name == "label")
    )
    return f"{name}({source})" if is_function else source if takes and name in ("value", "checked") else None


def _objection(function: Function, index: int, arguments: list[TypeInfo]) -> tuple[str, str] | None:
    """A message and its help. A number of the wrong type is for the lints, as it is with an operator."""
    parameter, argument, is_fit = function.parameter(index), arguments[index], fits(function, index, arguments[index])
    domain, first, name = argument.domain, arguments[0].domain, code(function.name)
    if parameter.type == "digits" and (not is_fit or _is_no_count(argument)):
        message = f"{code(parameter.name)} must be a whole number from {-MAX_DIGITS} to {MAX_DIGITS}"
        return message, f"write {code(function.signature)}"
    if parameter.type == "text" and not is_fit:
        return f"{code(parameter.name)} must be text, in quotes", f"write {code(function.signature)}"
    if parameter.type == "collection":
        is_other_text = argument.texts or argument.is_date or (domain and not isinstance(domain.takes, Subset))
        if not is_fit or (argument.kinds - UNDEFINED == TEXT and is_other_text):
            return f"{name} takes a list, or the id of a checklist", "compare any other value with `==`"
    elif parameter.type == "option":
        if not is_fit:
            return f"{name} takes an option's value", "for a switch, write `x ? 1 : 0`"
        if domain and domain.takes.choices and all(parse_number(choice) is None for choice in domain.takes.choices):
            return f"no option of {code(domain.name)} is a number", "give the options values such as `12`"
    elif index and function.parameter(0).type == "collection" and first and isinstance(first.takes, Subset):
        wanted = _only_value(argument)
        if wanted is not None and first.takes.choices and wanted not in first.takes.choices:
            return f"{code(first.name)} has no option {quoted(wanted)}", f"it has {codes(first.takes.choices, 'and')}"
    return None


def _is_no_count(digits: TypeInfo) -> bool:
    numbers = digits.numbers
    return (
        digits.kinds == NUMBER
        and numbers.is_single
        and (abs(numbers.low) > MAX_DIGITS or as_whole(numbers.low) is None)
    )


def _only_value(info: TypeInfo) -> str | None:
    if info.kinds == NUMBER and info.numbers.is_single:
        return show(info.numbers.low)
    return next(iter(info.texts)) if info.kinds == TEXT and info.texts and len(info.texts) == 1 else None
