"""Inlay hints, semantic tokens and budgets. Editors ask for them at every keystroke, so unchanged parts are cached."""

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.ide.budget import BudgetLabel, budget_of
from dsh_lsp.ide.passages import Passage, passages
from dsh_lsp.model.caches import Cache
from dsh_lsp.server.hints import Hints
from dsh_lsp.server.tokens import Tokens


class Decorations:
    def __init__(self) -> None:
        self.hints = Hints()
        self.tokens = Tokens()
        self._sizes = Cache()
        self._analysis: Analysis | None = None
        self._passages: list[Passage] = []  # The passages of that analysis.

    def passages(self, analysis: Analysis) -> list[Passage]:
        if analysis is not self._analysis:
            self._analysis, self._passages = analysis, list(passages(analysis))
        return self._passages

    def budgets(self, analysis: Analysis) -> list[BudgetLabel | None]:
        with self._sizes.in_use():
            return [budget_of(payload) for payload in analysis.payloads]
