"""Which controls can change how much work a card is. Work grows only through `seq` and through recursion."""

from collections.abc import Iterator
from typing import Any

from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.cycles import possibly_cyclic, uses_among_definitions
from dsh_lsp.semantics.code import Code, Reference, free_locals, operands_of, operations_in, references_in
from dsh_lsp.semantics.templates import Array, Repeat, codes_in

_SEQ = Reference("primitive", "seq")
_TESTS = ("?:", "&&", "||", "??")


class Growth:
    def __init__(self, card: FormulaCard) -> None:
        self._card = card
        uses = uses_among_definitions(card)
        self._recursive = possibly_cyclic(uses)
        # Our own functions are left out: they take no longer than their arguments took to make.
        self._growing = {_SEQ, *self._recursive}
        bodies = {each: code.references for each in uses if (code := card.code_behind(each))}
        while fresh := {each for each, used in bodies.items() if used & self._growing} - self._growing:
            self._growing |= fresh

    def is_in(self, template: Any) -> bool:
        return any(code.references & self._growing for code in codes_in(template))

    def controls(self, template: Any) -> list[str]:
        """Those that reach the arguments of a `seq` or a recursion, or a test that leads to one."""
        inputs = set(self._template_inputs(template))
        for each in self._card.reach(reference for code in codes_in(template) for reference in code.references):
            if each in self._recursive:
                inputs.add(each)
            elif each in self._growing and (code := self._card.code_behind(each)):
                inputs.update(self._inputs(code))
        read = self._card.controls_read_by(inputs)
        return [name for name in self._card.start if name in read]

    def _template_inputs(self, template: Any) -> Iterator[Reference]:
        if not self.is_in(template):
            return
        if isinstance(template, Repeat):
            yield from template.source.references if self.is_in(template.each) else self._inputs(template.source)
            yield from self._template_inputs(template.each)
        elif isinstance(template, Array | dict):
            if isinstance(template, dict) and "visibleWhen" in template:
                yield from (each for code in codes_in(template["visibleWhen"]) for each in code.references)
            for member in template.items if isinstance(template, Array) else template.values():
                yield from self._template_inputs(member)
        else:
            yield from (each for code in codes_in(template) for each in self._inputs(code))

    def _inputs(self, code: Code) -> Iterator[Reference]:
        if not code.references & self._growing:
            return
        if code.height > 50:  # Going through each of its parts would take square time.
            yield from code.references
            return
        for part in operations_in(code.json):
            if part[0] == "seq" or (part[0] == "call" and Reference("call", part[1]) in self._growing):
                arguments = ["list", *operands_of(part)]
                # A variable may have come from anything else in the formula.
                yield from code.references if free_locals(arguments) else references_in(arguments)
            elif part[0] in _TESTS and references_in(["list", *part[2:]]) & self._growing:
                yield from references_in(part[1])
