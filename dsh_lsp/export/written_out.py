"""A formula with its names written out, as one tree of terms, for the lints and the editor to evaluate.

Each term keeps its span in the text that the author wrote. A name becomes a `let` term, with the name's own span, over
the terms that it stands for.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from dsh_lsp.export.binding import MAX_NESTING
from dsh_lsp.export.functions import function_named
from dsh_lsp.export.lets import Let
from dsh_lsp.export.nodes import Node
from dsh_lsp.model.caches import cached
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Origin, Term, Value
from dsh_lsp.syntax.rich_text import RichText

MAX_TERMS = 1500  # A formula that is larger when written out is left without terms, and so is not linted.
_MOST_IN_A_STRING = 10_000

Labels = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]  # By a control's id, and then by an option's value.


class _Scope(NamedTuple):
    origin: Origin | None
    constants: Mapping[str, Node]
    arguments: Mapping[str, tuple[Term, "_Scope"]]


class _CannotWriteError(Exception):
    pass


@cached
def written_out(
    rich: RichText,
    are_sound: tuple[bool, ...],
    lets: tuple[Let, ...],
    loop_values: tuple[tuple[str, Node], ...],
    labels: Labels,
) -> RichText:
    """`lets` has all the formulas that the text uses. An expression that is not sound gets no terms."""
    inner_names = [name for let in lets if let.expression for name in let.expression.names]
    embeds, room = [], _MOST_IN_A_STRING
    for embed, is_sound in zip(rich.embeds, are_sound, strict=True):
        old = embed.expression
        writer = _Writer({let.key: let for let in lets}, dict(labels))
        try:
            if not is_sound or room < 0:
                raise _CannotWriteError
            writer.write(old.root, _Scope(None, dict(loop_values), {}), 0)
            names = [str(term.value) for term in writer.terms if term.op == "ref"] or old.names
            new = Expression(old.text, old.tokens, tuple(writer.terms), tuple(dict.fromkeys(names)), old.problems)
        except _CannotWriteError:
            new = replace(old, terms=(), names=tuple(dict.fromkeys([*old.names, *inner_names])))
        room -= len(writer.terms)
        embeds.append(replace(embed, expression=new))
    return rich.with_embeds(embeds)


def _itself(value: Value) -> Value:
    return value


class _Writer:
    def __init__(self, lets: Mapping[str, Let], labels: Mapping[str, tuple[tuple[str, str], ...]]) -> None:
        self.lets, self.labels = lets, labels
        self.terms: list[Term] = []

    def write(self, root: Term, scope: _Scope, depth: int) -> Term:
        if depth > MAX_NESTING:
            raise _CannotWriteError
        done: list[Term] = []
        stack = [(root, False)]
        while stack:
            term, is_ready = stack.pop()
            name = str(term.value)
            if term.op == "ref" or (term.op == "call" and f"{name}(" in self.lets):
                done.append(self._name(term, name, scope, depth))
            elif term.operands and not is_ready:
                stack += [(term, True), *((operand, False) for operand in reversed(term.operands))]
            else:
                operands = tuple(done[len(done) - len(term.operands) :])
                del done[len(done) - len(operands) :]
                apply = self._function(name, operands) if term.op == "call" else None
                done.append(self._add(term, scope, term.op, term.value, operands, apply))
        return done[0]

    def _name(self, term: Term, name: str, scope: _Scope, depth: int) -> Term:
        let = self.lets.get(name if term.op == "ref" else f"{name}(")
        if term.op == "ref" and name in scope.constants:
            inner = self._add(term, scope, "lit", scope.constants[name].value)
        elif term.op == "ref" and name in scope.arguments:
            inner = self.write(*scope.arguments[name], depth + 1)
        elif let is None:
            return self._add(term, scope, "ref", name)
        elif let.constant is not None:
            inner = self._add(term, scope, "lit", let.constant)
        else:
            assert let.expression
            arguments = {key: (given, scope) for key, given in zip(let.parameters or (), term.operands, strict=True)}
            origin = Origin(let.path, let.expression.text, bool(arguments))
            inner = self.write(let.expression.root, _Scope(origin, {}, arguments), depth + 1)
        return self._add(term, scope, "let", name, (inner,), _itself)

    def _function(self, name: str, operands: tuple[Term, ...]) -> Callable[..., Value]:
        function = function_named(name)
        assert function
        if name == "label":
            labels = dict(self.labels.get(str(operands[0].meant.value), ()))
            return lambda value: labels.get(value, value)
        return function.apply

    def _add(
        self,
        like: Term,
        scope: _Scope,
        op: str,
        value: Value,
        operands: tuple[Term, ...] = (),
        apply: Callable[..., Value] | None = None,
    ) -> Term:
        if (index := len(self.terms)) >= MAX_TERMS:
            raise _CannotWriteError
        for operand in operands:
            operand.parent = index
        spans = like.start, like.end, like.outer_start, like.outer_end
        self.terms.append(term := Term(op, operands, value, *spans, index, -1, apply, scope.origin))
        return term
