"""Writes the pages that are made from the code. Run `python -m docs.generate` after changing the catalog or a rule."""

from pathlib import Path

from dsh_lsp.analysis.rules import all_rules, paragraphs, rule_markdown
from dsh_lsp.analysis.tools import CARD, TOOLS
from dsh_lsp.catalog.additions import ADDED_NODES, WITH_FORMULAS
from dsh_lsp.catalog.card import FAMILIES, NODES, Ask, CardArguments, Spec
from dsh_lsp.catalog.charts import CHART_DOCS, CHARTS, Chart
from dsh_lsp.catalog.fields import ListOf, Record, record_of
from dsh_lsp.catalog.node import Node
from dsh_lsp.ide.docs import takes
from dsh_lsp.semantics.functions import FAMILIES as FUNCTION_FAMILIES

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by docs/generate.py. Edit the source in dsh_lsp/ instead. -->"
LEVELS = {
    "error": "The payload has no program: in a plain card, the host would refuse it. These cannot be turned down.",
    "warning": "It compiles, but the reader sees something wrong. `--strict` fails on these.",
    "hint": "Worth knowing. These never fail a check.",
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def field_rows(record, skip=(), prefix=""):
    """The fields of an object in an array follow that array, as `options[].label`."""
    for name, field in record.fields.items():
        if name in skip:
            continue
        label, shape = f"`{prefix}{name}`{'' if field.required else '?'}", field.shape
        if isinstance(shape, ListOf) and isinstance(shape.item, Record):
            yield label, f"an array of {shape.count.describe()} objects".replace("number", "number of"), field.doc
            yield from field_rows(shape.item, prefix=f"{prefix}{name}[].")
        else:
            yield label, takes(field), field.doc


def entry(heading, model, doc=None, skip=("visibleWhen",)):
    record = record_of(model)
    rows = list(field_rows(record, skip))
    return [heading, doc or record.doc, *([table(["Field", "Takes", "Meaning"], rows)] if rows else [])]


def reference():
    yield "# Reference"
    yield "Every field of every payload; `?` marks an optional one. [Language](language.md) explains expressions."
    yield from (
        f"**{family}:** " + ", ".join(f"[{kind}](#{kind.lower()})" for kind in NODES if NODES[kind] in models)
        for family, models in FAMILIES.items()
    )
    yield "## Cards"
    for heading, model in (("Arguments", CardArguments), ("Spec", Spec), ("Ask", Ask)):
        yield from entry(f"### {heading}", model)
    yield from entry("### Every node", Node, "A node is an object with a `kind`, that kind's fields, and:", skip=())
    for family, models in FAMILIES.items():
        yield f"## {family}"
        for model in models:
            yield from entry(f"### {record_of(model).kind}", model)
            for chart in dict.fromkeys(CHARTS.values()) if model is Chart else ():
                names = [name for name in CHARTS if CHARTS[name] is chart]
                doc = "\n".join(f"- `{name}`: {CHART_DOCS[name]}" for name in names)
                yield from entry(f"#### {', '.join(names)}", chart, doc, skip=record_of(Chart).fields)
    yield from with_formulas()
    yield "## Other tools"
    for tool in TOOLS:
        if tool is not CARD:
            yield from entry(f"### {tool.name}", tool.arguments)


def with_formulas():
    yield "## With formulas"
    yield "What [a card with formulas](formulas.md) adds or changes."
    for kind, model in ADDED_NODES.items():
        yield from entry(f"### {kind}", model)
    rows = []
    for plain, extended in WITH_FORMULAS.items():
        record, known = record_of(extended), set(field_rows(record_of(plain)))
        types = [name for name in CHARTS if CHARTS[name] is plain]
        owner = ", ".join(types) or record.kind or {Spec: "spec", Ask: "ask"}.get(plain)
        rows += [(owner, *row) for row in field_rows(record) if owner and row not in known]
        rows += [(owner, f"`{name}`?", "`null`", "Starts with no value.") for name in extended.nullable]
    yield from ("### Fields", table(["In", "Field", "Takes", "Meaning"], rows), "## Functions")
    for family, functions in FUNCTION_FAMILIES.items():
        rows = [
            (f"`{each.signature}`", each.doc, "`{}` shows {}".format(*each.example) if each.example[0] else "")
            for each in functions
            if each.doc
        ]
        yield table([family, "Gives", "Example"], rows)


def rules():
    yield "# Rules"
    yield "`dsh-lsp rule CODE` prints the same explanations. [Settings](settings.md) can change a rule's level."
    by_level = {level: [rule for rule in all_rules().values() if rule.severity == level] for level in LEVELS}
    for level, members in by_level.items():
        yield f"**{level.title()}s.** {LEVELS[level]}"
        yield table(["Code", "Meaning"], [(f"[{rule.code}](#{rule.code})", paragraphs(rule)[0]) for rule in members])
    for level, members in by_level.items():
        yield f"## {level.title()}s"
        yield from (f"### {rule.code}\n\n{rule_markdown(rule)}" for rule in members)


def pages():
    return {FOLDER / f"{write.__name__}.md": "\n\n".join([NOTICE, *write()]) + "\n" for write in (reference, rules)}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
