"""The table of results, in Markdown."""

from typing import NamedTuple

HEADER = "| Work | Beside | dsh-lsp | Other | Ratio | Limit |\n|---|---|--:|--:|--:|--:|"


class Row(NamedTuple):
    work: str
    peer: str
    ours: float
    theirs: float
    unit: str
    limit: float | None = None

    @property
    def is_missed(self):
        return self.limit is not None and self.ours / self.theirs > self.limit

    def __str__(self):
        amounts = [
            f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f} {self.unit}"
            for value in (self.ours, self.theirs)
        ]
        limit = f"{self.limit:g}×{', missed' if self.is_missed else ''}" if self.limit else ""
        return f"| {' | '.join([self.work, self.peer, *amounts, f'{self.ours / self.theirs:.2f}×', limit])} |"
