"""Working out a 360-row schedule again after a slider moves: the browser's interpreter beside HyperFormula, in Node."""

import json
import subprocess
from pathlib import Path

import dsh_lsp
from benchmarks.report import Row

_LETS = {
    "r": "rate / 1200",
    "pay": "-pmt(r, 360, loan)",
    "balance(m)": "m == 0 ? loan : balance(m - 1) - repaid(m)",
    "interest(m)": "balance(m - 1) * r",
    "repaid(m)": "pay - interest(m)",
}
_CONTROLS = [
    {
        "kind": "slider",
        "id": "loan",
        "label": "Loan",
        "min": 10_000,
        "max": 900_000,
        "step": 10_000,
        "initial": 300_000,
    },
    {"kind": "slider", "id": "rate", "label": "Rate", "min": 0, "max": 12, "step": 0.05},
]
_COLUMNS = ("interest", "repaid", "balance")


def schedule():
    """Both give three figures a month. As numbers they do the same work; as text, we also write each sum of money."""
    series = [{"name": name, "values": f"{{= [{name}(m) for m in seq(1, 360)] }}"} for name in _COLUMNS]
    chart = {"kind": "chart", "chart": "line", "categories": "{= seq(1, 360) }", "series": series}
    cells = ["{= m }", *(f"{{= money({name}(m), '$') }}" for name in _COLUMNS)]
    table = {
        "kind": "table",
        "columns": ["Month", *_COLUMNS],
        "rows": [{"for": "m", "from": 1, "to": 360, "each": cells}],
    }
    cards = [{"title": "Loan", "let": _LETS, "controls": [*_CONTROLS, node]} for node in (chart, table)]
    programs = json.dumps([dsh_lsp.compile(card, formulas=True).program for card in cards])
    command = ["node", Path(__file__).with_suffix(".mjs")]
    as_numbers, as_text, peer = json.loads(subprocess.check_output(command, input=programs, text=True))
    yield Row("A 360-row schedule after a slider moves, as numbers", "HyperFormula", as_numbers, peer, "ms", 1)
    yield Row("The same as a table of money, written out", "HyperFormula's numbers", as_text, peer, "ms", 1)
