"""Valid cards for the benchmarks. Each seed gives other ids, texts and formulas, so no cache spans two cards."""

import json
from random import Random

from dsh_lsp.edits.layout import format_text

WORDS = ["seats", "hours", "budget", "rooms", "guests", "units", "weeks", "boxes", "miles", "pages", "tasks", "users"]
PHRASES = [
    "Monthly total",
    "合计费用",
    "Estimated cost",
    "预计用量",
    "After discount",
    "剩余额度",
    "Per team",
    "参考价格",
]
PLANS = ["free", "team", "pro"]
OPERANDS = ["{}", "{}", "{}", "{}", "({} + {})", "({1} + {0})", "{1} * {0}", "-{}"]
FORMULAS = [
    "{a} * {n}",
    "{a} + {b} * {n}",
    "({a} + {n}) * {b}",
    "{b} > {small} ? {a} * {n} : {b}",
    "{plan} == 'pro' ? {a} * {n} : {a} * {m}",
    "{on} ? {a} * {n} - {b} : {m}",
    "({a} * {n} + {m}) % {b}",
]


MORTGAGE = {
    "title": "Mortgage",
    "let": {"r": "rate / 1200", "payment(n)": "r == 0 ? loan / n : loan * r / (1 - (1 + r) ** -n)"},
    "controls": [
        {"kind": "slider", "id": "loan", "label": "Loan", "min": 10000, "max": 900000, "step": 10000},
        {"kind": "slider", "id": "rate", "label": "Rate (%)", "min": 0, "max": 12, "step": 0.05},
        {"kind": "slider", "id": "years", "label": "Years", "min": 1, "max": 40},
        {"kind": "stat", "label": "Each month", "value": "{= money(payment(years * 12), '$') }"},
        {
            "kind": "table",
            "columns": ["Term", "Each month"],
            "rows": [{"for": "y", "in": [15, 20, 30], "each": ["{= y } years", "{= money(payment(y * 12), '$') }"]}],
        },
    ],
}


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        *self.numbers, self.plan, self.on = (f"{word}{seed}" for word in self.random.sample(WORDS, 6))

    def label(self):
        return f"{self.random.choice(PHRASES)} {self.random.randrange(10_000)}"

    def expression(self):
        (a, b), (n, m) = self.random.sample(self.numbers, 2), self.random.sample(range(2, 5000), 2)
        a = self.random.choice(OPERANDS).format(a, self.random.randrange(1, 99))
        names = {"a": a, "b": b, "plan": self.plan, "on": self.on}
        return "{= " + self.random.choice(FORMULAS).format(n=n, m=m, small=n % 30 + 2, **names) + " }"

    def plotted(self):
        """Scaled to stay under 1,000 after any edit, so that the host has room for the labels of the axis."""
        return self.expression().replace("{= ", "{= (").replace(" }", ") / 10000000 }")

    def controls(self):
        options = [{"value": plan, "label": self.label()} for plan in PLANS]
        return [
            *({"kind": "slider", "id": name, "label": self.label(), "min": 1, "max": 50} for name in self.numbers),
            {"kind": "select", "id": self.plan, "label": self.label(), "options": options},
            {"kind": "switch", "id": self.on, "label": self.label()},
        ]

    def summary(self):
        stats = [{"kind": "stat", "label": self.label(), "value": "$" + self.expression()} for _ in range(3)]
        series = [{"name": self.label(), "values": [self.plotted(), self.plotted(), 40]}]
        items = [{"name": self.label(), "price": self.random.randrange(99)} for _ in range(4)]
        warning = f"{self.numbers[0]} > {self.random.randrange(2, 49)}"
        return [
            {"kind": "row", "children": stats},
            {"kind": "callout", "tone": "warn", "text": f"**{self.label()}** is high.", "visibleWhen": warning},
            {"kind": "chart", "chart": "bar", "categories": ["Now", "Next", "Goal"], "series": series},
            {"kind": "list", "items": items, "template": {"kind": "text", "text": "{= item.name }: {= item.price }"}},
        ]

    def table(self, rows, wordiness):
        def cell():
            return f"{self.label()}: {self.expression()}" + " and so on" * wordiness

        columns = ["Item", "Low", "Mid", "High", "Peak"]
        cells = [[self.label(), *(cell() for _ in columns[1:])] for _ in range(rows)]
        return {"kind": "table", "columns": columns, "rows": cells}

    def card(self, tables):
        controls = [*self.controls(), *self.summary(), *tables]
        return {"spec": {"title": self.label(), "controls": controls}, "ask": {"prompt": "Is this right?"}}


def small(seed):
    """About 3 KB laid out, with 15 expressions."""
    writer = Writer(seed)
    return writer.card([writer.table(2, 0)])


def large(seed):
    """About 120 KB laid out, with 1,007 expressions."""
    writer = Writer(seed)
    return writer.card([writer.table(25, 5) for _ in range(10)])


def with_a_long_string(seed):
    """One text node of about 26 KB, with 500 expressions."""
    writer = Writer(seed)
    text = " ".join(f"{writer.label()}: {writer.expression()}." for _ in range(500))
    return writer.card([{"kind": "text", "text": text}])


def laid_out(card):
    return format_text(on_one_line(card))


def on_one_line(card):
    return json.dumps(card, ensure_ascii=False)
