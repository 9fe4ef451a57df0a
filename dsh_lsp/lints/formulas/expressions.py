"""The faults of one formula that its types show, whatever the reader does."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dsh_lsp.catalog.additions import BareFormula
from dsh_lsp.catalog.shapes import Boolean, Code, RichString, Shape, Text
from dsh_lsp.catalog.values import Subset
from dsh_lsp.lints import comparisons, type_faults
from dsh_lsp.lints.checklists import CHECKLIST_EQUALS, STANDS_ALONE
from dsh_lsp.lints.context import NodeContext, StringContext
from dsh_lsp.lints.figures import HOURS, UNPADDED_TIME
from dsh_lsp.lints.formula_rules import UNQUOTED_DATE
from dsh_lsp.lints.json_quirks import SPLIT_NUMBER
from dsh_lsp.lints.markup import markup_in_values
from dsh_lsp.lints.probe import EQUALITIES, Probe, constant
from dsh_lsp.lints.raw_values import raw_values
from dsh_lsp.lints.type_faults import STRING_ADDITION, Fault, bad_arithmetic, operator_of, what_it_is
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import replacement
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.checker import Typing, fits
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.function import TYPES
from dsh_lsp.semantics.types import BOOLEAN, NUMBER, TEXT, UNDEFINED, Kinds, describe_kinds
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.json_numbers import GROUPED_NUMBER
from dsh_lsp.syntax.rich_text import Embed, RichText

_DATE = re.compile(r"(?:19|20)\d\d([-/])(0?[1-9]|1[0-2])\1(0?[1-9]|[12]\d|3[01])")
_MAY_HOLD_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d")
_MAY_BE_SPLIT = re.compile(r"\d,\d{3}")
_WANTED = {"numbers": "a list of numbers", "date": "a date", "ordered": "numbers or dates"}


class FormulaContext(StringContext):
    has_formulas = True

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, NodeContext((), (), 0))
        self.is_condition = self.is_condition or isinstance(shape, Boolean)
        self.is_text = self.is_text and isinstance(shape, Text) and not isinstance(shape, BareFormula)


_context_for = cached(FormulaContext)


class FormulaProbe(Probe):
    """A term that may have no value has the type of its value here, since an empty box is no fault."""

    def __init__(self, embed: Embed, rich: RichText, shape: Shape, typing: Typing) -> None:
        self.typing = typing
        self.unreached = typing.unreached
        super().__init__(embed, rich, _context_for(shape))

    def _kinds(self) -> list[Kinds]:
        return [info.kinds - UNDEFINED or info.kinds for info in self.typing.types]

    def domain(self, term: Term) -> Domain | None:
        return self.info(term).domain if term.op in ("ref", "field") else None


@cached
def lint_formula(rich: RichText, index: int, shape: Shape, typing: Typing) -> tuple[TextFinding, ...]:
    """In a function's body, `typing` takes each parameter to be anything."""
    probe = FormulaProbe(rich.embeds[index], rich, shape, typing)
    if dates := tuple(_unquoted_dates(probe)):  # The rest would only complain that they are numbers.
        return dates
    lints = [
        _wrong_types,
        type_faults.boolean_as_text,
        comparisons.impossible_comparisons,
        comparisons.always_true_options,
        comparisons.lone_alternatives,
        _unpadded_time,
        _split_numbers,
    ]
    if isinstance(shape, RichString):
        lints += raw_values, markup_in_values
    return tuple([found for lint in lints for found in lint(probe)])


@cached
def lint_call(rich: RichText, shape: Shape, typing: Typing) -> tuple[TextFinding, ...]:
    """A function's body, with the arguments of one call. It may test for values that this call never gives it."""
    if all([info.kinds == NUMBER or info.kinds == BOOLEAN for info in typing.types]):
        return ()
    probe = FormulaProbe(rich.embeds[0], rich, shape, typing)
    tests = {(term.start, term.end) for term in probe.terms if term.op in EQUALITIES}
    return tuple([found for found in _wrong_types(probe) if (found.start, found.end) not in tests])


def _wrong_types(probe: Probe) -> Iterator[TextFinding]:
    return type_faults.wrong_types(probe, _diagnose)


def _diagnose(probe: Probe, term: Term) -> Fault | None:
    if not term.operands or UNDEFINED in map(probe.type, term.operands):
        return None
    if term.op == "+" and probe.type(term) == TEXT:
        return _text_plus_number(probe, term)
    if probe.type(term) != UNDEFINED:
        return None
    if term.op == "call":
        return _bad_argument(probe, term)
    if term.op == "index":
        return _bad_index(probe, term)
    for operand in term.operands if term.op in ("-", "*", "/", "%", "**", "+") else ():
        info, message = probe.info(operand), f"{what_it_is(probe, operand)}, so {operator_of(term)} gives no value"
        if probe.type(operand) == TEXT and (info.is_date or info.is_figure):
            advice = "use `daysBetween` or `addDays`" if info.is_date else "calculate first, and format the result"
            return Fault(operand, message, advice)
        if probe.type(operand) <= {list, dict}:
            return Fault(operand, message, "take one of its parts, or use `sum` or `[… for x in xs]`")
    return None


def _text_plus_number(probe: Probe, term: Term) -> Fault | None:
    left, right = term.operands
    for text, other in ((left, right), (right, left)):
        info, is_number = probe.info(text), probe.type(other) == NUMBER
        message = f"{code(probe.source(text))} is text, so `+` joins instead of adding"
        if probe.type(text) == TEXT and info.is_figure and (is_number or probe.info(other).is_figure):
            return Fault(text, message, "add first, and format the sum", rule=STRING_ADDITION)
        if probe.type(text) == TEXT and info.is_date and is_number:
            source = f"addDays({probe.bare_source(text)}, {probe.bare_source(other)})"
            fix = probe.rewrite("add days", {term: source})
            return Fault(text, message, f"write {code(source)}", fix, rule=STRING_ADDITION)
    return None


def _bad_argument(probe: Probe, call: Term) -> Fault | None:
    function = probe.typing.function_of(call)
    for index, argument in enumerate(call.operands):
        if function is None or function.table or fits(function, index, probe.info(argument)):
            continue
        declared = function.parameter(index).type
        if float in TYPES[declared] and not probe.type(argument) & {list, dict}:
            return bad_arithmetic(probe, call, argument)
        given = what_it_is(probe, argument)
        if declared == "numbers" and list in probe.type(argument):
            items = describe_kinds(probe.info(argument).items.kinds - UNDEFINED)
            given = f"each item of {code(probe.source(argument))} is {items}"
        wanted = _WANTED.get(declared) or describe_kinds(Kinds(TYPES[declared]))
        advice = f"{code(function.name)} takes {wanted} as {code(function.parameter(index).name)}"
        return Fault(argument, f"{given}, so {operator_of(call)} gives no value", advice)
    return None


def _bad_index(probe: Probe, term: Term) -> Fault | None:
    holder, key = term.operands
    if list in probe.type(holder) and float not in probe.type(key):
        fault = bad_arithmetic(probe, term, key)
        return fault._replace(message=f"{what_it_is(probe, key)}, but the index of a list is a number")
    if probe.type(holder) and not probe.type(holder) & {list, dict}:
        return Fault(
            holder, f"{what_it_is(probe, holder)}, so `[ ]` gives no value", "only a list or a record has parts"
        )
    return None


def _unpadded_time(probe: Probe) -> Iterator[TextFinding]:
    if isinstance(probe.context.shape, Code) or not (":" in probe.rich.text or "：" in probe.rich.text):
        return
    for term in probe.shown:
        if probe.type(term) != NUMBER or term in probe.unreached:
            continue
        numbers, domain = probe.info(term).numbers, probe.info(term).domain
        step = domain.range.stride if domain and domain.range else 1
        fills_the_hour = numbers.is_whole and numbers.low in (0, -59) and numbers.high + step == 60
        if fills_the_hour and HOURS.search(probe.text_around(term)[0]):
            fix = probe.rewrite("add the leading zero", {term: f"pad({probe.bare_source(term)}, 2)"})
            message = "this is shown as 0 where a clock has 00"
            yield probe.finding(UNPADDED_TIME, term, message, "write `pad(…, 2)`", fix)


def _unquoted_dates(probe: Probe) -> Iterator[TextFinding]:
    if not _MAY_HOLD_DATE.search(probe.expression.text):
        return
    for term in probe.terms:
        if date := _DATE.fullmatch(probe.bare_source(term)):
            if date[1] == "/" and "/0" not in date[0] and probe.parent(term):  # `2000/12/30` may be a real quotient.
                continue
            text = literal(f"{date[0][:4]}-{date[2]:0>2}-{date[3]:0>2}")
            message = f"without quotes, {code(date[0])} is worked out as a number"
            fix = probe.rewrite("put it in quotes", {term: text})
            yield probe.finding(UNQUOTED_DATE, term, message, f"write {code(text)}", fix)


def _split_numbers(probe: Probe) -> Iterator[TextFinding]:
    text = probe.expression.text
    for term in probe.terms if _MAY_BE_SPLIT.search(text) else ():
        if term.op not in ("call", "list") or len(term.operands) < 2:
            continue
        runs = [[term.operands[0]]]  # Numbers with only bare commas between them.
        for before, operand in pairwise(term.operands):
            if text[before.end : operand.start] == "," and None not in (constant(before), constant(operand)):
                runs[-1].append(operand)
            else:
                runs.append([operand])
        has_blanks = any(text[a[-1].outer_end : b[0].outer_start] != "," for a, b in pairwise(runs))
        function = probe.typing.function_of(term)
        for run in runs:
            start, end = run[0].start, run[-1].end
            if len(run) < 2 or not GROUPED_NUMBER.fullmatch(written := text[start:end]):
                continue
            is_free = term.op == "list" or (function and function.takes_more)
            may_be_meant = not (is_free or (function and run is not runs[0] and function.takes(len(runs))))
            if ",0" in written or (has_blanks and not may_be_meant):
                joined = written.replace(",", "")
                fix = replacement("remove the thousands separators", start, end, joined, safe=False)
                help = f"write {code(joined)}, or put a blank after each comma that separates two numbers"
                message = f"a formula reads {code(written)} as {len(run)} numbers"
                yield TextFinding(SPLIT_NUMBER, start, end, message, help, fix)


@cached
def checklist_comparisons(
    rich: RichText, index: int, shape: Shape, typing: Typing
) -> list[tuple[Domain, TextFinding | None]]:
    """Each checklist that is compared with an option. None stands for a sign that the author means just that."""
    probe = FormulaProbe(rich.embeds[index], rich, shape, typing)
    found: list[tuple[Domain, TextFinding | None]] = []
    compared: dict[Domain, dict[Term, tuple[Term, str]]] = {}
    for term in probe.terms:
        for name, other in (term.operands, term.operands[::-1]) if term.op in EQUALITIES else ():
            domain, text = probe.domain(name), constant(other)
            if domain and isinstance(domain.takes, Subset) and isinstance(text, str):
                compared.setdefault(domain, {})[term] = name, text
    for domain, uses in compared.items():
        options = [choice for choice in domain.takes.choices if not STANDS_ALONE.fullmatch(choice)]
        texts = [text for _, text in uses.values()]
        tests = {
            term: f"{'' if term.op == '==' else '!'}has({probe.source(name)}, {literal(text)})"
            for term, (name, text) in uses.items()
            if text in options
        }
        if any("," in text for text in texts):
            found.append((domain, None))
        elif tests and len(options) > 1 and "" not in texts:
            first, test = next(iter(tests.items()))
            message = f"{code(domain.name)} equals {code(literal(uses[first][1]))} only while no other box is ticked"
            fix = probe.rewrite("ask whether it is ticked", tests)
            found.append((domain, probe.finding(CHECKLIST_EQUALS, first, message, f"write {code(test)}", fix)))
    return found
