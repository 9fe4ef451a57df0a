"""The cards that every editor is given. Chinese text and an emoji come before each spot that a test looks at."""

from functools import partial

import pytest

GOOD = """\
{
  "title": "报价",
  "description": "共 {= seats } 位",
  "controls": [
    { "kind": "slider", "label": "座位 🪑", "id": "seats", "min": 2, "max": 50 },
    { "kind": "text", "text": "合计 💰 {= seats * 12 } 元" }
  ]
}
"""
MISSPELT = GOOD.replace("seats * 12", "seets * 12")
RENAMED = GOOD.replace("seats", "chairs")
MARKDOWN = f"# 说明 📝\n\n```json\n{MISSPELT}```\n"
OTHER_JSON = '{"title": "别的", "options": [{"kind": "other"}]}'
FORMULAS = """\
{
  "title": "报价",
  "let": { "total": "seats * 12.5" },
  "controls": [
    { "kind": "slider", "label": "座位 🪑", "id": "seats", "min": 2, "max": 50 },
    { "kind": "text", "text": "合计 💰 {= money(total, '¥') }，每天 {= round(seats / 3, 1) }" }
  ]
}
"""
RECORDS = """\
{
  "title": "银行",
  "let": { "banks": [{ "name": "北 🏦", "fee": 300 }, { "name": "南", "fee": 450 }] },
  "controls": [
    { "kind": "text", "text": "最低 💰 {= min(b.fee for b in banks) }" }
  ]
}
"""
RECORDS_RENAMED = RECORDS.replace("fee", "cost")
SKILL_HEAD = "---\nname: skill\ndescription: Shows a card.\n---\n"
UNUSED = GOOD.replace("{= seats }", "2").replace("{= seats * 12 }", "24")
UNROUNDED = GOOD.replace("* 12", "/ 3")
FORMULAS_RENAMED = FORMULAS.replace("total", "price")
FORMULAS_EXTRACTED = FORMULAS.replace("seats / 3", "formula1").replace('12.5"', '12.5", "formula1": "seats / 3"')


def fenced(*cards, tag="dsh"):
    return "# 说明 📝\n" + "".join(f"\n```{tag}\n{card}```\n" for card in cards)


def in_a_file_and_a_fence(test):
    """Runs a test of formulas twice. `holding` gives the file's text for a card."""
    places = [("quote.dshx.json", str), ("notes.md", partial(fenced, tag="dshx"))]
    return pytest.mark.parametrize(("name", "holding"), places, ids=["card", "fence"])(test)


def titled(title):
    return GOOD.replace("报价", title)


def line_of(text, marker):
    return text[: text.index(marker)].count("\n") + 1


TABLE = """{
  "let": {
    "share": 0.1,
    "tax(x)": "x * share"
  }
}
"""
TABLE_USER = """{
  "title": "工资",
  "use": ["../tax.dshx.json"],
  "let": { "net": "pay - tax(pay)" },
  "controls": [
    { "kind": "slider", "id": "pay", "label": "月薪", "min": 0, "max": 9000, "initial": 1000 },
    { "kind": "text", "text": "到手 {= money(net, '¥') }" }
  ],
  "tests": [
    { "set": { "pay": 100 }, "expect": { "net": 90 } }
  ]
}
"""
