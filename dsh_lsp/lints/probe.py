"""One expression in its string: what is known about it without trying values, and how to quote its terms."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice
from operator import attrgetter

from dsh_lsp.lints.context import StringContext, plain_typing
from dsh_lsp.model.findings import Rule, TextFinding
from dsh_lsp.model.fixes import TextEdit, TextFix
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.semantics.checker import Typing, kinds_of_terms
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.host import show
from dsh_lsp.semantics.types import Kinds, TypeInfo
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.rich_text import Embed, RichText, Run

ORDERINGS = ("<", "<=", ">", ">=")
EQUALITIES = ("==", "!=")
COMPARISONS = (*EQUALITIES, *ORDERINGS)
HOLE = "\ufffc"  # Stands for the value of an expression in a text.
_NEIGHBOURS = 3


def constant(term: Term) -> Value:
    """The value of a literal or a negated number, else None."""
    if term.op == "neg" and term.operands[0].op == "lit" and isinstance(number := term.operands[0].value, float):
        return -number
    return term.value if term.op == "lit" else None


def written(value: Value) -> str:
    return quoted(value) if isinstance(value, str) else "undefined" if value is None else show(value)


def is_test_of(parent: Term, term: Term) -> bool:
    """Whether only the term's truth matters to its parent."""
    return parent.op in ("!", "&&", "||") or (parent.op == "?:" and term is parent.operands[0])


def gate_of(parent: Term, term: Term) -> bool | None:
    """Returns the truth value that the parent's first operand must have for this operand to be evaluated.

    It is None if the operand is always evaluated.
    """
    if parent.op not in ("?:", "&&", "||") or term is parent.operands[0]:
        return None
    return parent.op != "||" and term is parent.operands[1]


class Probe:
    unreached: Collection[Term] = ()  # These terms are never evaluated. In a plain card, trials find them.

    def __init__(self, embed: Embed, rich: RichText, context: StringContext) -> None:
        self.embed = embed
        self.rich = rich
        self.context = context
        self.expression = embed.expression
        self.terms = embed.expression.terms
        self.types = self._kinds()
        self.operators = frozenset([term.op for term in self.terms])

    def _kinds(self) -> list[Kinds]:
        return kinds_of_terms(self.expression, self.context.types)

    def info(self, term: Term) -> TypeInfo:
        """Returns the term's range, and all else that the checker can prove. This is slower than `type`."""
        return self.typing.types[term.index]

    @cached_property
    def typing(self) -> Typing:
        return plain_typing(self.expression, self.context.domains, self.context.types)

    def type(self, term: Term) -> Kinds:
        return self.types[term.index]

    def domain(self, term: Term) -> Domain | None:
        return self.context.domains.get(str(term.value)) if term.op == "ref" else None

    def parent(self, term: Term) -> Term | None:
        return self.terms[term.parent] if term.parent >= 0 else None

    def ancestry(self, term: Term) -> Iterator[tuple[Term, Term]]:
        """Each parent from the term up to the root, with its operand that leads to the term."""
        while parent := self.parent(term):
            yield parent, term
            term = parent

    def is_tested(self, term: Term) -> bool:
        """Whether only the term's truth matters."""
        parent = self.parent(term)
        return is_test_of(parent, term) if parent else self.context.is_condition

    def shows_if_undefined(self, term: Term) -> bool:
        """Whether the reader would notice if the term were undefined.

        A test or a condition takes undefined as false, and text that it was joined to can still be compared.
        """
        is_joined = False
        for parent, operand in self.ancestry(term):
            if is_test_of(parent, operand) or (is_joined and parent.op in COMPARISONS):
                return False
            is_joined = is_joined or self._joins(parent)
        return not self.context.is_condition

    @property
    def shown(self) -> list[Term]:
        """The terms whose values can end up as text, from left to right."""
        found, stack = [], [self.expression.root]
        while stack:
            term = stack.pop()
            if term.op == "?:" or self._joins(term):
                stack += (term.operands[-1], term.operands[-2])
            else:
                found.append(term)
        return found

    def _joins(self, term: Term) -> bool:
        return term.op == "+" and str in self.type(term) and float not in self.type(term)

    def parts_around(self, most: int) -> tuple[tuple[Run | Embed, ...], tuple[Run | Embed, ...]]:
        """The parts of the string just before this expression, and just after it."""
        parts = self.rich.parts
        index = bisect_left(parts, self.embed.start, key=attrgetter("start"))
        return parts[max(index - most, 0) : index], parts[index + 1 : index + 1 + most]

    def text_around(self, term: Term) -> tuple[str, str]:
        """The end of what the reader sees before a shown term, and the start of what follows it."""
        before = after = ""
        for parent, operand in self.ancestry(term):
            if parent.op == "+" and operand is parent.operands[1]:
                before = "".join(reversed(list(islice(self._pieces(parent.operands[0], -1), _NEIGHBOURS)))) + before
            elif parent.op == "+":
                after += "".join(islice(self._pieces(parent.operands[1], 1), _NEIGHBOURS))
        earlier, later = (
            "".join(part.text if isinstance(part, Run) else HOLE for part in parts)
            for parts in self.parts_around(_NEIGHBOURS)
        )
        return (earlier + before)[-20:], (after + later)[:20]

    def _pieces(self, term: Term, direction: int) -> Iterator[str]:
        stack = [term]
        while stack:
            if self._joins(term := stack.pop()):
                stack += term.operands[::-direction]
            else:
                yield show(term.value) if term.op == "lit" else HOLE

    def source(self, term: Term) -> str:
        """Returns the term's text with its parentheses, so that it keeps its precedence."""
        return self.expression.text[term.outer_start : term.outer_end]

    def bare_source(self, term: Term) -> str:
        return self.expression.text[term.start : term.end]

    def has_parentheses(self, term: Term) -> bool:
        return term.outer_start < term.start

    def finding(
        self, rule: Rule, term: Term, message: str, help: str, fix: TextFix | None = None, fact: object = None
    ) -> TextFinding:
        return TextFinding(rule, term.start, term.end, message, help, fix, fact)

    def advice(self, formula: str, by_hand: str) -> str:
        """Returns help that suggests a formula. In a plain card, it also says what to do without formulas."""
        if self.context.has_formulas:
            return f"write {code(formula)}"
        return f"{by_hand}, or write {code(formula)}, which a `*.dshx.json` card takes as it is"

    def enclosed(self, term: Term, source: str) -> str:
        """Returns `source`, in parentheses if it needs them to stand in the term's place."""
        parent = self.parent(term)
        if parent is None or (parent.op == "?:" and term is parent.operands[2]):
            return source
        is_argument = parent.op in ("call", "list", "entry")
        return source if is_argument or self.has_parentheses(term) else f"({source})"

    def rewrite(self, title: str, sources: Mapping[Term, str]) -> TextFix | None:
        """Replaces the terms, unless the result is too long.

        The fix is unsafe, since it changes what the card shows.
        """
        edits = (TextEdit(term.start, term.end, source) for term, source in sources.items())
        return self.if_it_fits(TextFix(title, False, tuple(dict.fromkeys(edits))))

    def if_it_fits(self, fix: TextFix) -> TextFix | None:
        if self.context.has_formulas:
            return fix
        shape = self.context.shape
        growth = sum(length(text) - (end - start) for start, end, text in fix.edits)
        if length(self.expression.text) + growth > getattr(shape, "longest_expression", MAX_LENGTH):
            return None
        return None if length(self.rich.text) + growth > (getattr(shape, "longest", None) or float("inf")) else fix
