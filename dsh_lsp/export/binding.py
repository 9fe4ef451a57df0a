"""From a formula's text to its graph: names are looked up, and calls are checked and filled in."""

from collections.abc import Mapping
from typing import NamedTuple

from dsh_lsp.catalog.values import OneOption, Subset
from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.export.functions import MAX_DIGITS, Function, Parameter, function_named
from dsh_lsp.export.lets import Let, Lets
from dsh_lsp.export.lowering.tables import decision
from dsh_lsp.export.nodes import Node, build, constant, reference
from dsh_lsp.export.variables import Variable, variable_of
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code, codes, count, quoted
from dsh_lsp.semantics.rules import FORMULA_LIMIT, INVALID_CALL
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.javascript import parse_number
from dsh_lsp.syntax.markup import parse_markup, without_markup
from dsh_lsp.syntax.rich_text import Embed, Run

MAX_NESTING = 40  # Of calls to the functions of `let`.
MAX_TERMS = 100_000  # In a card, counting a function's formula again for each call with other arguments.
MAX_TEXT = 2000  # That a formula can give.


class UnknownFunction(NamedTuple):
    name: str


class UnknownFormulaName(NamedTuple):
    name: str
    known: tuple[str, ...]


class Surroundings(NamedTuple):
    """Where a formula stands."""

    path: JsonPath
    locals: Mapping[str, Node] = {}  # Parameters, or loop variables and their fields.
    in_list: CardNode | None = None


class Binder:
    """Its methods give None for a formula with an error in it, which has then been reported once."""

    def __init__(self, lets: Lets, card: Card, loop_values: Mapping[JsonPath, Mapping[str, Node]]) -> None:
        self.lets = lets
        self.card = card
        self.loop_values = loop_values  # By the path of a string.
        self.findings: dict[Place, Finding] = {}
        self.named: dict[str, Node | None] = {}  # The graph of each formula without parameters.
        self._sound = {let.key for let in lets.in_order}
        self._calls: dict[tuple[str, tuple[Node, ...]], Node | None] = {}
        self._references: dict[tuple[str, CardNode | None], Node] = {}
        self._terms = 0
        self._depth = 0
        self._labelling: set[str] = set()

    def check_lets(self) -> None:
        for let in self.lets.in_order:
            if let.parameters is None:
                self._value_of(let)
            else:  # Its mistakes are worth knowing even if nothing calls it.
                self._call_let(let, tuple(reference(Variable(name)) for name in let.parameters))

    def in_site(self, site: Site, embed: Embed) -> Node | None:
        return self.bind(embed, Surroundings(site.path, self.loop_values.get(site.path, {}), site.in_list))

    def bind(self, embed: Embed, around: Surroundings) -> Node | None:
        nodes = self.bind_terms(embed, around)
        return nodes[-1] if nodes and not embed.expression.problems else None

    def bind_terms(self, embed: Embed, around: Surroundings) -> list[Node | None]:
        expression = embed.expression
        nodes: list[Node | None] = []
        self._terms += len(expression.terms)
        if self._terms > MAX_TERMS or self._depth > MAX_NESTING:
            self._refuse_nest(embed, around)
            return []
        for term in expression.terms:
            operands = [nodes[operand.index] for operand in term.operands]
            if term.op == "lit":
                node: Node | None = constant(term.value)
            elif term.op == "ref":
                node = self._name(str(term.value), around)
            elif term.op == "field":
                node = self._name(expression.source(term), around)
            elif term.op == "call":
                node = self._call(_Call(term, embed, around), operands)
            else:
                node = None if None in operands else build(term.op, *operands)
            if node and term.operands and node.facts.longest > MAX_TEXT and node.is_known:
                message = f"this text can be over {MAX_TEXT:,} characters long"
                node = self._report(FORMULA_LIMIT, _place(term, embed, around), message, "split it into several nodes")
            nodes.append(node)
        return nodes

    def _name(self, name: str, around: Surroundings) -> Node | None:
        if name in around.locals:
            return around.locals[name]
        if name in self.lets.values:
            return self._value_of(self.lets.by_key[name])
        key = name, around.in_list
        if key not in self._references:
            self._references[key] = reference(variable_of(self.card, name, around.in_list))
        return self._references[key]

    def _value_of(self, let: Let) -> Node | None:
        if let.name not in self.named:
            # In their order, so that a long chain of formulas does not recurse.
            needed = {used.key for used in self.lets.used_by(let.expression)} if let.expression else set()
            for used in (
                [each for each in self.lets.in_order if each.key in needed] if needed - self.named.keys() else []
            ):
                if used.parameters is None and used.name not in self.named:
                    self.named[used.name] = self._body(used, {})
            self.named[let.name] = self._body(let, {})
        return self.named[let.name]

    def _body(self, let: Let, arguments: Mapping[str, Node]) -> Node | None:
        if let.rich is None or let.key not in self._sound:
            return None if let.constant is None else constant(let.constant)
        self._depth += 1
        node = self.bind(let.rich.embeds[0], Surroundings(let.path, arguments))
        self._depth -= 1
        return node

    def _call_let(self, let: Let, arguments: tuple[Node, ...]) -> Node | None:
        if (let.key, arguments) not in self._calls:
            self._calls[let.key, arguments] = self._body(let, dict(zip(let.parameters or (), arguments, strict=True)))
        return self._calls[let.key, arguments]

    def _call(self, call: "_Call", given: list[Node | None]) -> Node | None:
        name, let = str(call.term.value), self.lets.by_key.get(f"{call.term.value}(")
        function = function_named(name)
        if let:
            is_right = len(given) == len(let.parameters or ())
            signature = f"{name}({', '.join(let.parameters or ())})"
        elif function:
            is_right, signature = function.takes(len(given)), function.signature
        else:
            message = f"there is no function {code(name)}"
            self.findings[call.head] = INVALID_CALL.at(call.head, message, fact=UnknownFunction(name))
            return None
        if not is_right:
            message = f"{code(name)} is given {count(len(given), 'argument')}"
            return self._report(INVALID_CALL, call.head, message, f"write {code(signature)}")
        arguments = tuple([node for node in given if node])
        if len(arguments) < len(given):
            return None
        if let:
            return self._call_let(let, arguments)
        assert function
        return self._call_function(function, arguments, call)

    def _call_function(self, function: Function, arguments: tuple[Node, ...], call: "_Call") -> Node | None:
        if function.name == "number" and arguments[0].facts.is_number:
            return arguments[0]
        if not all(argument.is_known for argument in arguments):
            return reference(Variable(function.name))  # Nothing can be said until its names are mended.
        for index, argument in enumerate(arguments):
            if objection := _objection_to(function, function.parameter(index), argument, arguments[0]):
                place = _place(call.term.operands[index], call.embed, call.around)
                return self._report(INVALID_CALL, place, *objection)
        if function.name == "label":
            return self._label(arguments[0], call)
        defaults = [constant(parameter.default) for parameter in function.parameters[len(arguments) :]]
        return build(function.name, *arguments, *defaults)

    def _label(self, control: Node, call: "_Call") -> Node | None:
        name = control.value.name
        if name in self._labelling:
            return self._report(INVALID_CALL, call.head, f"a label of {code(name)} uses itself", "write the text out")
        self._labelling.add(name)
        labels = {option.get("value"): option.get("label") for option in self.card.controls[name].each("options")}
        texts = [
            self._text_of(labels[value]) if labels.get(value) else constant(value) for value in control.value.values
        ]
        self._labelling.remove(name)
        sound = [text for text in texts if text]
        return decision([control.value], sound) if len(sound) == len(texts) else None

    def _text_of(self, label: Site) -> Node | None:
        """Without its markup, which the host does not read in a value."""
        text = constant("")
        for part in label.rich.parts:
            if isinstance(part, Run):
                has_markup = getattr(label.shape, "markup", False)
                text = text + (without_markup(parse_markup(part.text)) if has_markup else part.text)
            elif node := self.in_site(label, part):
                text = text + node
            else:
                return None
        return text

    def _refuse_nest(self, embed: Embed, around: Surroundings) -> None:
        if not any(finding.rule is FORMULA_LIMIT for finding in self.findings.values()):
            limit = f"{MAX_NESTING} levels" if self._depth > MAX_NESTING else f"{MAX_TERMS:,} terms"
            place = Place(around.path, "string", Span(embed.start, embed.end))
            help = "each call is written out in full, so use fewer calls within calls"
            self._report(FORMULA_LIMIT, place, f"the formulas are nested past the limit of {limit}", help)

    def _report(self, rule: Rule, place: Place, message: str, help: str) -> Node | None:
        """Gives the graph of what has this mistake, which is none."""
        self.findings.setdefault(place, rule.at(place, message, help))
        return None


class _Call(NamedTuple):
    term: Term
    embed: Embed
    around: Surroundings

    @property
    def head(self) -> Place:
        start = self.embed.offset + self.term.start
        return Place(self.around.path, "string", Span(start, start + len(str(self.term.value))))


def _place(term: Term, embed: Embed, around: Surroundings) -> Place:
    return Place(around.path, "string", Span(embed.offset + term.start, embed.offset + term.end))


def _objection_to(function: Function, parameter: Parameter, argument: Node, first: Node) -> tuple[str, str] | None:
    """A message and its help. A number of the wrong type is for the lints, as it is with an operator."""
    name, value = code(function.name), argument.value
    takes = first.value.takes if first.op == "ref" else None
    if parameter.takes == "digits":
        least = 1 if function.name == "pad" else -MAX_DIGITS
        if not (argument.op == "lit" and type(value) is float and value.is_integer() and least <= value <= MAX_DIGITS):
            message = f"{code(parameter.name)} must be a constant whole number from {least} to {MAX_DIGITS}"
            return message, "to let the reader choose, write one call for each case, with `? :`"
    elif parameter.takes == "checklist" and not isinstance(takes, Subset):
        return f"{name} takes the id of a checklist", "for any other control, compare its value with `==`"
    elif function.name == "label" and not isinstance(takes, OneOption):
        return f"{name} takes the id of a select, radio or choice", "for a checklist, test each option with `has`"
    elif function.name == "number" and (takes and not isinstance(takes, OneOption)):
        help = "write `x ? 1 : 0`" if takes.value_type is bool else "use a `number` control for what is typed"
        return f"{name} takes the id of a select, radio or choice", help
    elif function.name == "number" and takes and all(parse_number(choice) is None for choice in takes.choices):
        return f"no option of {code(first.value.name)} is a number", 'give the options values such as `"12"`'
    elif parameter.takes == "text" and str not in argument.facts.types:
        example = "'$'" if function.name == "money" else "'value'"
        return f"{code(parameter.name)} must be text, such as {code(example)}", f"write {code(function.signature)}"
    elif function.name == "has" and argument.op == "lit" and takes and value not in takes.choices:
        return f"{code(first.value.name)} has no option {quoted(str(value))}", f"it has {codes(takes.choices, 'and')}"
    return None


def uses_formulas(expression: Expression) -> bool:
    """Whether it has anything that the host's expressions lack."""
    return any(
        token.type in ("FORMULA", "FUNCTION", "POWER") or (token.type == "NUMBER" and "e" in token.text.lower())
        for token in expression.tokens
    )
