"""Following a value back through names, calls and loops, to the term that is to blame for it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from dsh_lsp.compiler.checked import Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import Let
from dsh_lsp.lints.formulas.search import Trial
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding, Rule, TextFinding
from dsh_lsp.model.fixes import replacement
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.machine import Locals
from dsh_lsp.semantics.names import LoopVariable
from dsh_lsp.semantics.values import Value, truth_of
from dsh_lsp.syntax.expression_tree import Term

# Says where a formula is without its path, which an edit elsewhere may change. It is `name` or `call` with an entry of
# `let`, `loop` with a variable, or else `items` or `site`, for the site that is being tried.
Home = tuple[str, str]

_SITE: Home = ("site", "")
_STEP_COST = 10  # Of looking at one term, beside working it out.


class Traced(NamedTuple):
    """A finding in one of the formulas that a site uses."""

    home: Home
    embed: int  # The index of the expression in its string, or -1 for the whole string.
    found: TextFinding

    def site_for(self, card: FormulaCard, tried: Site) -> Site:
        kind, name = self.home
        site = (card.lets if kind == "name" else card.functions)[name].site if kind in ("name", "call") else None
        return site or _sources_at(tried).get(self.home, tried)

    def finding(self, card: FormulaCard, tried: Site) -> Finding:
        site = self.site_for(card, tried)
        return self.found.finding(site.path, site.rich.embeds[self.embed].offset if self.embed >= 0 else 0)


def _sources_at(site: Site) -> dict[Home, Site]:
    """The formulas that give the lists which the loops and the list around a site run over."""
    found = {("loop", each.name): each.source.get("in") for each in site.bindings if isinstance(each, LoopVariable)}
    found["items", ""] = site.in_list.values.get("items") if site.in_list else None
    return {
        home: source for home, source in found.items() if isinstance(source, Site) and source.rich.is_one_expression
    }


class Spot(NamedTuple):
    """A term, as it is worked out in one trial."""

    trial: Trial
    home: Home
    site: Site
    embed: int
    term: Term
    locals: Locals
    origins: Mapping[str, "Spot"]  # For a parameter its argument, and for a variable its list.
    way_in: "Spot | None" = None  # In a shared file: the card's own name or call that leads there.

    @staticmethod
    def of(trial: Trial, index: int) -> "Spot":
        """One of the expressions of the site that is being tried."""
        site, origins = trial.search.site, dict[str, Spot]()
        for home, source in _sources_at(site).items():
            name = home[1] or (site.in_list.item_name if site.in_list else "")
            origins[name] = Spot(
                trial, home, source, 0, source.rich.embeds[0].expression.root, trial.locals, dict(origins)
            )
        return Spot(trial, _SITE, site, index, site.rich.embeds[index].expression.root, trial.locals, origins)

    @property
    def card(self) -> FormulaCard:
        return self.trial.search.card

    @property
    def source(self) -> str:
        return self.site.rich.embeds[self.embed].expression.source(self.term)

    @property
    def function(self) -> Function | None:
        """The one of ours that it calls."""
        is_ours = self.term.op == "call" and self.term.value not in self.card.functions
        return FUNCTIONS.get(str(self.term.value)) if is_ours else None

    @property
    def code(self) -> Code:
        bound = self.card.bound(self.site)[self.embed]
        codes = _codes_of_terms(bound.code)
        if self.term.index not in codes:
            codes[self.term.index] = Code(bound.terms[self.term.index])
        return codes[self.term.index]

    @property
    def value(self) -> Value:
        self.trial.machine.steps += _STEP_COST
        return self.trial.value(self.code, self.locals)

    @property
    def operands(self) -> list["Spot"]:
        terms = [each.operands[0] if each.op == "entry" else each for each in self.term.operands]
        return [self._replace(term=term) for term in terms]

    def parts(self) -> Iterator["Spot"]:
        """What its value is made from. A branch that is not taken is left out."""
        op, name = self.term.op, str(self.term.value)
        if op == "ref":
            yield from self._meanings(name)
        elif op == "each":
            yield from self._rounds(self.term.operands[1:])
        elif op == "call" and name in self.card.functions:
            yield from self._body(name)
        elif op == "?:":
            truth = truth_of((operands := self.operands)[0].value)
            yield operands[0 if truth is None else 1 if truth else 2]
        elif op == "??":
            yield (operands := self.operands)[operands[0].value is None]
        else:
            yield from self.operands

    def _meanings(self, name: str) -> Iterator["Spot"]:
        json = self.code.json
        if type(json) is list and json[0] == "local" and name in self.origins:
            yield self.origins[name]
        elif type(json) is list and json[0] == "name" and name in self.card.lets:
            yield from self._inside(self.card.lets[name], {}, {})

    def _body(self, name: str) -> Iterator["Spot"]:
        parameters = self.card.function(name).parameters
        arguments: Any = self.trial.value(Code(["list", *self.code.json[2:]]), self.locals)
        locals_, origins = dict(zip(parameters, arguments, strict=False)), zip(parameters, self.operands, strict=False)
        yield from self._inside(self.card.functions[name], locals_, dict(origins))

    def _inside(self, let: Let, locals_: Locals, origins: Mapping[str, "Spot"]) -> Iterator["Spot"]:
        if let.site:
            home, root = (
                ("name" if let.parameters is None else "call", let.name),
                let.site.rich.embeds[0].expression.root,
            )
            yield Spot(
                self.trial, home, let.site, 0, root, locals_, origins, (self.way_in or self) if let.file else None
            )

    def _rounds(self, clauses: tuple[Term, ...]) -> Iterator["Spot"]:
        """Each item, or else the list or the test that leaves the whole comprehension with no value."""
        if not clauses:
            yield self._replace(term=self.term.operands[0])
            return
        clause, given = clauses[0], self._replace(term=clauses[0].operands[0])
        value, name = given.value, str(clause.value)
        if value is None:
            yield given
        elif clause.op == "if":
            yield from self._rounds(clauses[1:]) if truth_of(value) else ()
        else:
            origins = {**self.origins, name: given}
            for item in value if isinstance(value, list) else ():
                yield from self._replace(locals=self.locals | {name: item}, origins=origins)._rounds(clauses[1:])

    def finding(self, rule: Rule, message: str, help: str, fix: tuple[str, str] | None = None) -> Traced:
        """`fix` is a title, and what is to stand in the term's place."""
        if self.way_in:
            return self.way_in.finding(rule, f"in {code(self.home[1])}, {message}", help)
        start, end = self.term.start, self.term.end
        edit = replacement(fix[0], start, end, fix[1], safe=False) if fix else None
        return Traced(self.home, self.embed, TextFinding(rule, start, end, message, help, edit))


def about_the_site(rule: Rule, site: Site, message: str, help: str, fact: object = None) -> Traced:
    return Traced(_SITE, -1, TextFinding(rule, 0, len(site.rich.text), message, help, fact=fact))


@cached
def _codes_of_terms(whole: Code) -> dict[int, Code]:
    """Filled in as they are needed."""
    return {}
