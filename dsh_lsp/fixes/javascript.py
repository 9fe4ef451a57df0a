"""Reading an expression in the style of JavaScript, Python or a spreadsheet as the formula that it means."""

import math
import re
from collections.abc import Collection
from typing import NamedTuple

from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.syntax.expression_habits import pair_parentheses
from dsh_lsp.syntax.expression_tokens import ends_operand, tokenize
from dsh_lsp.syntax.expression_tree import Token
from dsh_lsp.syntax.expression_writer import as_operand, literal

_NAMESPACES = ("Math", "math", "Number")
# With one argument, these mean the same in JavaScript, Python and spreadsheets. `log` does not: Excel's has base 10.
_SAME_EVERYWHERE = ("abs", "sqrt", "exp", "floor", "ceil", "trunc", "round", "sin", "cos", "tan")
_OTHER_NAMES = {"len": "count", "sorted": "sort", "reversed": "reverse", "average": "mean", "avg": "mean"}
_WITH_ARROW = {
    "map": "[{body} for {name} in {items}]",
    "filter": "[{name} for {name} in {items} if {body}]",
    "find": "first({name} for {name} in {items} if {body})",
    "some": "any({body} for {name} in {items})",
    "every": "all({body} for {name} in {items})",
}
_ARROW = re.compile(r"\(?\s*(?P<name>\w+)\s*\)?\s*=>\s*(?P<body>[^{\s].*)", re.DOTALL)
_ADDING_ARROW = re.compile(r"\(\s*(?P<sum>\w+)\s*,\s*(?P<name>\w+)\s*\)\s*=>\s*(?P=sum)\s*\+(?P<body>.+)", re.DOTALL)
_UNTRANSLATED = re.compile(r"\.\.\.|[\w\s(),]*=>|(?:key\s*=\s*)?lambda\s")
_TEMPLATE_STRING = re.compile(r"`([^`\\]*\$\{[^`\\]*)`")
_PLACEHOLDER = re.compile(r"\$\{([^{}]+)\}")
_NO_ADDEND = ("QUESTION", "FALLBACK", "OR", "AND", "EQUALITY", "ORDERING", "STRING")
# Maps a test of `.length` to the comparison with `''` that replaces it.
_EMPTINESS_TESTS = {">0": "!=", "!=0": "!=", "==0": "=="}
_MOST_STEPS = 60


class Reading(NamedTuple):
    formula: str
    is_sure: bool  # Every call was a listed alias of one of our functions, so the fix can be safe.


class CardNames(NamedTuple):
    """The names of the card that the translation has to know."""

    values: Collection[str]
    functions: Collection[str]
    single_values: Collection[str]  # The controls that are neither a list nor a checklist.
    has_formulas: bool
    has_length_field: bool = False


class _Step(NamedTuple):
    """The tokens from `first` to `last` become `text`."""

    first: int
    last: int
    text: str
    is_sure: bool


def as_formula(text: str, names: CardNames) -> Reading | None:
    """Translates the expression into a formula.

    Returns None if it calls something that formulas have no equivalent of.
    """
    joined = _TEMPLATE_STRING.sub(_joined, text)
    text, is_sure = joined, joined == text
    for _ in range(_MOST_STEPS):
        reader = _Reader(text, names)
        steps = (reader.step_at(index) for index in range(len(reader.tokens)))
        if (step := next(filter(None, steps), None)) is None:
            return None if reader.is_stuck else Reading(text, is_sure)
        before, after = text[: reader.tokens[step.first].start], text[reader.tokens[step.last].end :]
        is_whole_group = (
            step.text.startswith("(") and as_operand(step.text) == step.text and not (before + after).strip()
        )
        text, is_sure = step.text[1:-1] if is_whole_group else before + step.text + after, is_sure and step.is_sure
    return None


def _joined(template: re.Match[str]) -> str:
    parts = _PLACEHOLDER.split(template[1])
    terms = [
        as_operand(part.strip()) if index % 2 else literal(part)
        for index, part in enumerate(parts)
        if part or not index
    ]
    return f"({' + '.join(terms)})" if template[0] != template.string else " + ".join(terms)


class _Reader:
    """Finds one foreign construct in a text, and what to write for it."""

    def __init__(self, text: str, names: CardNames) -> None:
        self.tokens = [part for token in tokenize(text, (), True, []) for part in _split_at_dot(token)]
        self.is_stuck = False  # It has met a call that it cannot translate.
        self._text = text
        self._names = names
        self._partners = pair_parentheses(self.tokens)

    def step_at(self, index: int) -> _Step | None:
        token = self.tokens[index]
        is_called = index + 1 < len(self.tokens) and self.tokens[index + 1].type == "OPEN"
        if token.text == "^":
            return _Step(index, index, "**", False)
        if token.type == "IF":
            return self._conditional(index)
        if not is_called:
            return self._property(index) if token.type == "FIELD" else None
        is_foreign = token.text not in self._names.functions and token.text not in public_functions()
        if token.type == "FIELD" or (token.type == "NAME" and is_foreign):
            step = self._call(index)
            self.is_stuck |= step is None
            return step
        return None

    def _conditional(self, index: int) -> _Step | None:
        """Translates Python's `a if test else b`."""
        first, last = self._edge(index, -1), self._edge(index, 1)
        middle = next((each for each in _outermost(self.tokens[index:last]) if each.text == "else"), None)
        if middle is None:
            return None
        at = self.tokens.index(middle)
        test, if_true, if_false = (
            self._source(index + 1, at - 1),
            self._source(first, index - 1),
            self._source(at + 1, last),
        )
        return _Step(first, last, f"{test} ? {if_true} : {if_false}", False) if "?" not in test + if_true else None

    def _edge(self, index: int, direction: int) -> int:
        """The first or the last token of the argument, item or group that a token is in."""
        entering = "OPEN" if direction > 0 else "CLOSE"
        while 0 <= (following := index + direction) < len(self.tokens):
            kind = self.tokens[following].type
            if kind.startswith(entering) and following in self._partners:
                index = self._partners[following]
            elif kind.startswith(("OPEN", "CLOSE")) or kind in ("COMMA", "COLON", "FOR"):
                break
            else:
                index = following
        return index

    def _source(self, first: int, last: int) -> str:
        return self._text[self.tokens[first].start : self.tokens[last].end] if first <= last else ""

    def _receiver(self, field: int) -> tuple[int, str] | None:
        """Returns the start and the text of the operand before a `.field`. For `Math.round` the text is empty."""
        first, tokens = field - 2, self.tokens
        if first < 0 or not ends_operand(tokens[first]):
            return None
        while True:
            first = min(self._partners.get(first, first), first)
            if tokens[first].type == "FIELD" and first >= 2:
                first -= 2
            elif tokens[first].type in ("OPEN", "OPEN_LIST") and first and ends_operand(tokens[first - 1]):
                first -= 1  # It is a call or an index.
            else:
                break
        if tokens[first].type == "OPEN" and self._partners.get(first) == field - 2:
            return first, self._source(first + 1, field - 3)
        source = self._source(first, field - 2)
        return first, "" if source in _NAMESPACES and source not in self._names.values else source

    def _property(self, index: int) -> _Step | None:
        if (receiver := self._receiver(index)) is None:
            return None
        (first, source), name, names = receiver, self.tokens[index].text, self._names
        if not source and name.upper() == "PI":
            return _Step(first, index, "PI" if names.has_formulas and "PI" not in names.values else repr(math.pi), True)
        if not source and name.upper() == "E":
            return _Step(first, index, repr(math.e), True)
        following = "".join(token.text for token in self.tokens[index + 1 : index + 3])
        if name == "length" and source in names.single_values and (operator := _EMPTINESS_TESTS.get(following)):
            return _Step(first, index + 2, f"({source} {operator} '')", False)
        if name == "length" and source and source not in names.single_values and not names.has_length_field:
            return _Step(first, index, f"count({source})", False)
        return None

    def _call(self, index: int) -> _Step | None:
        receiver = self._receiver(index) if self.tokens[index].type == "FIELD" else (index, "")
        if receiver is None or (closer := self._partners.get(index + 1)) is None:
            return None
        first, source = receiver
        call = _translated(self.tokens[index].text, [*filter(None, [source]), *self._arguments(index + 1)])
        if call is None or call.formula.partition("(")[0] in self._names.functions:
            return None
        return _Step(first, closer, *call)

    def _arguments(self, opener: int) -> list[str]:
        arguments, first, index, closer = [], opener + 1, opener + 1, self._partners[opener]
        while index <= closer:
            if index == closer or self.tokens[index].type == "COMMA":
                arguments.append(self._source(first, index - 1))
                first = index + 1
            index = max(self._partners.get(index, index), index) + 1
        return [argument for argument in arguments if argument]


def _split_at_dot(token: Token) -> list[Token]:
    """Splits a name at its dot, since the parser takes `xs.map` before a parenthesis for one name."""
    if token.type != "NAME" or "." not in token.text:
        return [token]
    receiver, _, field = token.text.partition(".")
    dot = token.start + len(receiver)
    return [
        Token("NAME", receiver, token.start, dot),
        Token("DOT", ".", dot, dot + 1),
        Token("FIELD", field, dot + 1, token.end),
    ]


def _translated(name: str, arguments: list[str]) -> Reading | None:
    """Translates a call, with a method's receiver as its first argument. The result never needs parentheses."""
    match name.lower(), arguments:
        case method, [items, arrow] if method in _WITH_ARROW and (parts := _ARROW.fullmatch(arrow)):
            return Reading(_WITH_ARROW[method].format(items=items, **parts.groupdict()), False)
        case "reduce", [items, arrow, *start] if start in ([], ["0"]):
            return _as_sum(items, arrow)
        case (("min" | "max") as extreme, [items]) if items.startswith("..."):
            return Reading(f"{extreme}({items[3:]})", False)
        case _ if any(map(_UNTRANSLATED.match, arguments)):
            return None
        case (("pow" | "power"), [base, exponent]):
            return Reading(f"({as_operand(base)} ** {as_operand(exponent)})", True)
        case "tofixed", [x, *digits] if len(digits) < 2:
            return Reading(f"fixed({x}, {digits[0] if digits else 0})", True)
        case "tolocalestring", [x, *locale] if len(locale) < 2:  # It would show up to three decimals.
            return Reading(f"grouped({x})", False)
        case "padstart", [x, width, "'0'" | '"0"']:
            return Reading(f"pad({x}, {width})", False)
        case "includes", [collection, value]:
            return Reading(f"has({collection}, {value})", False)
        case (("log10" | "log2" | "ln"), [x]):
            return Reading(f"log({x}, {name[3:]})" if name[3:] else f"log({x})", True)
        case (("number" | "parsefloat"), [x]):
            return Reading(f"number({x})", True)
        case (("parseint" | "int"), [x] | [x, "10"]):
            return Reading(f"trunc(number({x}))", False)
        case "ceiling", [x]:
            return Reading(f"ceil({x})", True)
        case (("string" | "tostring" | "str"), [x]):
            return Reading(f"('' + {as_operand(x)})", False)
        case "range", [end] | [_, end]:  # Python's end is left out, and ours is included.
            return Reading(f"seq({arguments[0] if arguments[1:] else 0}, {_one_less(end)})", False)
        case "if", [test, if_true, if_false]:
            return Reading(f"({as_operand(test)} ? {if_true} : {if_false})", False)
    ours = {each.lower(): each for each in public_functions()} | _OTHER_NAMES
    if (known := ours.get(name.lower())) is None or not public_functions()[known].takes(len(arguments)):
        return None
    is_sure = known in ("min", "max") or (known in _SAME_EVERYWHERE and len(arguments) == 1)
    return Reading(f"{known}({', '.join(arguments)})", is_sure)


def _as_sum(items: str, arrow: str) -> Reading | None:
    """Translates a reduction `(total, x) => total + …` into a sum, if the rest is one addend that does not read the
    total.
    """
    if (parts := _ADDING_ARROW.fullmatch(arrow)) is None:
        return None
    tokens = tokenize(body := parts["body"].strip(), (), True, [])
    is_one_addend = all(token.type not in _NO_ADDEND for token in _outermost(tokens))
    if not is_one_addend or any(token.type == "NAME" and token.text == parts["sum"] for token in tokens):
        return None
    return Reading(f"sum({items})" if body == parts["name"] else f"sum({body} for {parts['name']} in {items})", False)


def _outermost(tokens: list[Token]) -> list[Token]:
    partners, found, index = pair_parentheses(tokens), [], 0
    while index < len(tokens):
        found.append(tokens[index])
        index = max(partners.get(index, index), index) + 1
    return found


def _one_less(source: str) -> str:
    if source.isascii() and source.isdigit() and len(source) < 16:
        return str(int(source) - 1)
    plus_one = re.fullmatch(r"(\w+)\s*\+\s*1", source)
    is_simple = re.fullmatch(r"\w+\(\w+\)", source) is not None
    return plus_one[1] if plus_one else f"{source if is_simple else as_operand(source)} - 1"
