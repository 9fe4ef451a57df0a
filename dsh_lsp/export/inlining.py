"""From a formula's code to its graph. What cannot be written out becomes one node that the interpreter works out."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.refusal import CannotLower, unknown_date
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.constants import TODAY
from dsh_lsp.model.wording import code as quoted_code
from dsh_lsp.semantics.binder import definition_of
from dsh_lsp.semantics.code import Code, Reference, operands_of, operations_in
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.types import NUMBER, UNDEFINED
from dsh_lsp.semantics.values import item_of, truth_of

Locals = Mapping[str, Node]

_DEEPEST_CALL = 60
_MOST_ITEMS = 200  # Of a list that is written out. No longer one could fit an expression.


class _NotWrittenOut(Exception):
    """A recursion or a list is too long to write out, or its length follows a control."""


class Inliner:
    """`names` has the node of each control. For a plain card, `card` is an empty one, since it defines nothing."""

    def __init__(self, graph: Graph, card: FormulaCard, names: Mapping[str, Node]) -> None:
        self._graph = graph
        self._card = card
        self._controls = names
        self._names = dict(names)
        self._calls: dict[object, Node] = {}
        self._callers: list[tuple[str, int]] = []  # Each function that is being written out, with `_live_tests` then.
        self._live_tests = 0  # How many tests that follow a control are around the present term.
        self._library_name = ""  # Of the outermost of our own functions that is being written out.

    def graph_of(self, code: Code, locals_: Locals) -> Node:
        if TODAY in self._card.reach(code.references):
            raise unknown_date()
        return self._term(code.json, locals_)

    def items_of(self, node: Node) -> Sequence[Node] | None:
        """None unless it is a list whose length is known."""
        if node.op == "lit" and node.kind is list:
            return [self._graph.constant(item) for item in node.value]
        return node.operands if node.op == "list" else None

    def _term(self, code: Any, locals_: Locals) -> Node:
        self._graph.budget.spend(10)
        if type(code) is not list or code[0] == "data":
            return self._graph.constant(code[1] if type(code) is list else code)
        match code[0]:
            case "local":
                return locals_.get(code[1]) or self._graph.constant(None)
            case "name":
                return self._name(code[1])
            case "?:":
                return self._conditional(code, locals_)
            case "==" | "!=" if (subject := _tested_for_emptiness(code)) is not None:
                return self._emptiness_test(code[0], self._term(subject, locals_))
            case "each" | "call":
                return self._written_out_or_whole(code, locals_)
        operands = [self._term(operand, locals_) for operand in operands_of(code)]
        if code[0] == "library":
            return self._library_call(code[1], operands)
        if code[0] == "record":
            return self._graph.make("record", *operands, value=tuple(code[1::2]))
        return self._operation(code[0], operands)

    def _name(self, name: str) -> Node:
        if name not in self._names:
            if not (name in self._card.lets or self._card.is_added(name)):
                raise CannotLower(f"there is no name {quoted_code(name)} here")
            self._names[name] = self._term(self._card.code_of_name(name).json, {})
        return self._names[name]

    def _conditional(self, code: Any, locals_: Locals) -> Node:
        test = self._term(code[1], locals_)
        if test.op == "lit":
            truth = bool(test.value) if self._graph.is_plain else truth_of(test.value)
            return test if truth is None else self._term(code[2 if truth else 3], locals_)
        self._live_tests += 1
        try:
            return self._graph.make("?:", test, self._term(code[2], locals_), self._term(code[3], locals_))
        finally:
            self._live_tests -= 1

    def _emptiness_test(self, op: str, subject: Node) -> Node:
        make, constant = self._graph.make, self._graph.constant
        if subject.kind is float:
            return make(op, make("??", make("*", subject, constant(0.0)), constant(1.0)), constant(1.0))
        text = self._operation("??", [subject, constant("")])
        return make(op, text if text.kind is str else make("+", text, constant("")), constant(""))

    def _written_out_or_whole(self, code: Any, locals_: Locals) -> Node:
        is_recursion = code[0] == "call" and any(name == code[1] for name, _ in self._callers)
        try:
            if code[0] == "each":
                return self._graph.make("list", *self._items(code[1], code[2:], locals_))
            return self._call(code[1], [self._term(operand, locals_) for operand in code[2:]])
        except _NotWrittenOut:
            if is_recursion:
                raise
            return self._whole(code, locals_)

    def _whole(self, json: Any, locals_: Locals) -> Node:
        code, card, graph = Code(json), self._card, self._graph
        used = sorted({part[1] for part in operations_in(json) if part[0] == "local"} & locals_.keys())
        controls = sorted(
            name for kind, name in card.reach(code.references) if kind == "name" and name in self._controls
        )

        def apply(*values: Any) -> Any:
            state = dict(zip(controls, values[len(used) :], strict=True))
            return graph.run(card.machine(state), code, dict(zip(used, values, strict=False)))

        node = graph.custom("code", [*(locals_[name] for name in used), *map(self._name, controls)], apply)
        if node.op != "lit":
            node.name = json[1] if json[0] == "call" else self._library_name or "for"
        return node

    def _call(self, name: str, arguments: list[Node]) -> Node:
        if (key := (name, *arguments)) not in self._calls:
            has_live_end = any(caller == name and tests < self._live_tests for caller, tests in self._callers)
            if has_live_end or len(self._callers) > _DEEPEST_CALL:
                raise _NotWrittenOut
            parameters, body = self._card.function(name)
            self._callers.append((name, self._live_tests))
            try:
                self._calls[key] = self._term(body.json, dict(zip(parameters, arguments, strict=False)))
            finally:
                self._callers.pop()
        return self._calls[key]

    def _items(self, item: Any, clauses: list[Any], locals_: Locals) -> list[Node]:
        if not clauses:
            return [self._term(item, locals_)]
        clause, operand = clauses[0], self._term(clauses[0][-1], locals_)
        if clause[0] == "if" and operand.op == "lit" and operand.value is not None:
            return self._items(item, clauses[1:], locals_) if truth_of(operand.value) else []
        if clause[0] == "if" or (values := self._few_items(operand)) is None:
            raise _NotWrittenOut
        items: list[Node] = []
        for value in values:
            items += self._items(item, clauses[1:], {**locals_, clause[1]: value})
            if len(items) > _MOST_ITEMS:
                raise _NotWrittenOut
        return items

    def _few_items(self, node: Node) -> Sequence[Node] | None:
        return None if node.op == "lit" and node.kind is list and len(node.value) > _MOST_ITEMS else self.items_of(node)

    def _library_call(self, name: str, arguments: list[Node]) -> Node:
        make = self._graph.make
        # These two have shorter forms than their definitions, which compare with a tolerance that they do not need.
        if name == "abs":
            return make(name, *arguments)
        if name == "clamp" and all(each.kind is float for each in arguments):
            x, low, high = arguments
            if low.bounds.high <= high.bounds.low:
                return make("max", low, make("min", high, x))
        parameters, body = definition_of(FUNCTIONS[name])
        is_constant = not (any(each.variables for each in arguments) or self._card.controls_read_by(body.references))
        if is_constant or Reference("library", name) in body.references:  # The interpreter ends its recursion.
            return make(name, *arguments, name=self._library_name)
        outer, self._library_name = self._library_name, self._library_name or name
        try:
            return self._term(body.json, dict(zip(parameters, arguments, strict=True)))
        finally:
            self._library_name = outer

    def _operation(self, op: str, operands: list[Node]) -> Node:
        graph = self._graph
        if op == "??" and (operands[0].op == "lit" or not operands[0].may_lack_value):
            return operands[operands[0].may_lack_value]
        if op == "[]" and (item := self._item(*operands)):
            return item
        if op == "number" and operands[0].kind is float:
            return operands[0]
        if op in ("min", "max"):
            operands = [item for each in operands for item in self._few_items(each) or [each]]
        if op in ("count", "sum", "product") and operands[0].op == "list":
            items = operands[0].operands
            if op == "count":
                return graph.constant(float(len(items)))
            if all(item.type.kinds <= NUMBER | UNDEFINED for item in items):
                return reduce(lambda a, b: graph.make("+" if op == "sum" else "*", a, b), items)
        return graph.make(op, *operands, name=self._library_name)

    def _item(self, container: Node, key: Node) -> Node | None:
        """Of a list or record that the formula makes. A key with few values picks its item by a chain of tests."""
        graph = self._graph
        if key.op == "lit" and container.op in ("list", "record"):
            parts = container.operands
            by_key = list(parts) if container.op == "list" else dict(zip(container.value, parts, strict=True))
            found: Any = item_of(by_key, key.value)
            return found or graph.constant(None)
        if container.op == "?:" and key.op == "lit":
            test, *branches = container.operands
            return graph.make("?:", test, *(self._operation("[]", [branch, key]) for branch in branches))
        keys = graph.few_values_of(key) if container.op in ("list", "record") and key.kind in (str, float) else None
        if not keys or key.may_lack_value:
            return None
        *others, chain = (self._operation("[]", [container, graph.constant(each)]) for each in keys)
        for each, item in reversed(list(zip(keys, others, strict=False))):
            chain = graph.make("?:", graph.make("==", key, graph.constant(each)), item, chain)
        return chain


def _tested_for_emptiness(comparison: Any) -> Any:
    """The `x` of `x == ''`, which the binder has made into `(x ?? '') + '' == ''`."""
    match comparison:
        case [_, ["+", ["??", subject, ""], ""], ""]:
            return subject
    return None
