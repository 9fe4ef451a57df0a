"""The fixes for text that is not quite JSON. A safe one has one reading, and keeps every word, digit and comment."""

import re
from random import Random

import pytest

import dsh_lsp
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_tree import BROKEN
from tests.cards import card, check, text
from tests.recorded import FAULTS

CARD = card(text("Ready"))


def mended(source, *, unsafe):
    """With the JSON's own fixes, all of them or none."""
    document = Document(Excerpt.of_file(source))
    fixes = [finding.fix for finding in document.syntax_findings(())]
    if not all(fix and (unsafe or fix.safe) for fix in fixes):
        return source
    places = [(document.resolve(change.place), change.text) for fix in fixes for change in fix.changes]
    return apply_edits(source, [excerpt.edit(start, end, new) for (excerpt, start, end), new in places])


def fault(name):
    return (FAULTS / "fixes" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[.50, 5., 1_234_567_890_123_456_789]", "[0.50, 5, 1234567890123456789]"),
        (r"['don\'t\n']", r"""["don't\n"]"""),
        ('["a\r\nb"]', r'["a\nb"]'),
        ('{"a":: 1,, "b": [{},, {}]}', '{"a": 1, "b": [{}, {}]}'),
        ("[1,200,]", "[1,200]"),
        ('{"a": "x""b": 1}', '{"a": "x","b": 1}'),
        ("{“a”：“他说“你好”，然后走了”}", '{"a":"他说“你好”，然后走了"}'),
        ("[“选“甲”，“乙”都行”，“丙”]", '["选“甲”，“乙”都行","丙"]'),
        ("[“他说“你好””, ‘it’s’]", '["他说“你好”", "it’s"]'),
        ("{“a“: “b“}", '{"a": "b"}'),
        ('{"a": [{"b": [{}}], {}]}', '{"a": [{"b": [{}]}, {}]}'),
        ('{"a": [1\r\n  }\r\n]', '{"a": [1\r\n  ]\r\n}'),
    ],
)
def test_one_reading(source, expected):
    assert mended(source, unsafe=False) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{"a": 50,000}', '{"a": 50000}'),
        ('{"a": 1,234,567.50, "b": -1，200}', '{"a": 1234567.50, "b": -1200}'),
        ('{"a": 73,5, "b": 0,125, "c": 1.234,50}', '{"a": 73.5, "b": 0.125, "c": 1234.50}'),
        ("[2,050]", "[2050]"),
        ("[12,000, 15,050]", "[12000, 15050]"),
        ('[1,200, "a]", 950, 3,000]', '[1200, "a]", 950, 3000]'),
        ("[1,5, 0,05]", "[1.5, 0.05]"),
        ("[02134, 0x1F]", '["02134", 31]'),
        ("[1,,3]", "[1,3]"),
        ("[+3.10]", "[3.10]"),
        ("[3 -1]", "[3, -1]"),
        ("[12:30, 2024/01/02]", '["12:30", "2024/01/02"]'),
        ('["a ""b"" c"]', '["a ","b"," c"]'),
        ("[1 200]", "[1, 200]"),
        ('{"a": #fff, "b": https://a.example/c}', '{"a": "#fff", "b": "https://a.example/c"}'),
        ('{"a": 1 /* why */}', '{"a": 1}'),
        (r'["C:\Users\new\test.txt"]', r'["C:\\Users\\new\\test.txt"]'),
        (r"['C:\Users\new']", r'["C:\\Users\\new"]'),
        (r'["\\server\share\new"]', r'["\\\\server\\share\\new"]'),
        (r'["\alpha + \frac{1}{2} \times \beta"]', r'["\\alpha + \\frac{1}{2} \\times \\beta"]'),
        (r'{"a": "C:\temp\", "b": 1}', r'{"a": "C:\\temp\\", "b": 1}'),
        (r'["don\'t\nstop \u4e2d"]', '["don\'t\\nstop \\u4e2d"]'),
        (r'["say \"\d\""]', r'["say \"\\d\""]'),
        (r'["Due:\n\$5"]', r'["Due:\n\\$5"]'),
        (r'["docs\new\data"]', r'["docs\\new\\data"]'),
        ('["a, 1, "b"]', '["a, 1", "b"]'),
        ('{"a": 30"}', '{"a": "30"}'),
        ('["size 5""]', '["size 5"]'),
        ('{"a": [1, 2}, "b": 1}', '{"a": [1, 2], "b": 1}'),
        ('{"a": [1, 2), "b": 1}', '{"a": [1, 2], "b": 1}'),
        ('{"a": 1, ["b": [2], "c": 3]}', '{"a": 1, "b": [2], "c": 3}'),
        ('{"a": 1, ["b": [2]}', '{"a": 1, "b": [2]}'),
        ('{["a": 1], "b": 2,}', '{"a": 1, "b": 2}'),
        ('{"a": 1, {"b": "}"}}', '{"a": 1, "b": "}"}'),
        ('[["a": 1, "b": 2], {}]', '[{"a": 1, "b": 2}, {}]'),
        ('{"a": {"x", "y"}}', '{"a": ["x", "y"]}'),
        ('{"a": ("x", "y")}', '{"a": ["x", "y"]}'),
        ("```json for you\n{}\n```", "{}"),
    ],
)
def test_a_guess(source, expected):
    assert mended(source, unsafe=False) == source
    assert mended(source, unsafe=True) == expected


@pytest.mark.parametrize("source", ["[120,000,150,000]", "[9,10,08]", '{"a":1,2,3}', '{"a": 50 000}', '{"a": """b"""}'])
def test_no_fix_is_sure(source):
    assert mended(source, unsafe=True) == source


@pytest.mark.parametrize(
    "before",
    [
        '<think>I need {title} and a "text": node.</think>\n',
        "I need {title}.\n</think>\n\n",
        "<THINKING>{}</THINKING>Here it is: ",
        'Here is the "card", with {title} and [more]:\n',
        "**卡片**如下：",
    ],
)
def test_what_comes_before_the_json_is_one_mistake(before):
    (finding,) = dsh_lsp.check(before + CARD)
    assert (finding.code, finding.fix.safe) == ("invalid-json", False)
    assert dsh_lsp.fix(before + CARD, unsafe=True) == CARD


def test_a_whole_reply_gives_its_card():
    reply = f"<think>So.</think>\nHere:\n```json\n{CARD}\n```\nEnjoy!"
    assert mended(reply, unsafe=False) == reply
    assert mended(reply, unsafe=True).strip() == CARD


def test_members_before_a_brace_are_no_prose():
    source = 'title: "T", controls: [\n{"kind": "divider"}]'
    assert "title" in dsh_lsp.fix(source, unsafe=True)


@pytest.mark.parametrize(
    ("name", "old", "new", "is_safe"),
    [
        ("thousands.dsh.json", "50,000", "50000", False),
        ("decimal-comma.dsh.json", "73,5", "73.5", False),
        ("backslashes.dsh.json", "\\", "\\\\", False),
        ("swapped-closers.dsh.json", "}}]", "}]}", True),
        ("thinking.dsh.json", '<think>I need {title} and a "text" node.</think>\n', "", False),
    ],
)
def test_the_recorded_faults(name, old, new, is_safe):
    source = fault(name)
    assert {found.code for found in dsh_lsp.check(source) if found.severity == "error"} == {"invalid-json"}
    assert mended(source, unsafe=True) == source.replace(old, new)
    assert dsh_lsp.fix(source) == (source.replace(old, new) if is_safe else source)


def test_comments_and_what_is_not_ours_stay():
    assert dsh_lsp.fix(fault("comments.md"), form="markdown") == fault("comments.md")
    assert dsh_lsp.fix(fault("not-ours.json"), unsafe=True) == fault("not-ours.json")


def test_findings_are_placed_after_backslashes_that_are_no_escapes():
    check(card(text(r"C:«\U»sers\new {= «m» }")), "invalid-json", "unknown-name")


WORDS = [
    "1",
    "050",
    "2.50",
    ".5",
    "1_0",
    "0x1F",
    "-",
    "a",
    "true",
    "中",
    "// c\n",
    "/* d */",
    "# e\n",
    "```",
    "</think>",
]
MARKS = [*'"""\'“”{}[],,::，\\\n ', '"k": ', '"s"', "\\n", "\\u4e2d"]


def test_safe_fixes_keep_every_word_digit_and_comment():
    def words(source):
        return re.findall(r"[^\W_]|//|/\*|#", re.sub(r"\\n|(?<![0-9_])0(?=\.)|```[^\r\n{]*", "", source))

    random, fixed_count = Random(1), 0
    for _ in range(3000):
        source = '{"a": [10, 2.50, "x y"], "b": {"c": "d\\te", "f": 300}}'
        for _ in range(random.randint(1, 2)):
            at = random.randrange(len(source) + 1)
            source = source[:at] + random.choice([*WORDS, *MARKS, *[""] * 9]) + source[at + random.randrange(2) :]
        if (fixed := mended(source, unsafe=False)) != source:
            fixed_count += 1
            assert words(fixed) == words(source), source
    assert fixed_count > 300


def test_a_template_may_have_comments_and_placeholders():
    source = '{"a": <MAX>, "b": {{n}}, /* c */ "d": [1 ... 2, ${x}], "e": {"f": 1, ... more\n}, <KEY>: …} // g'
    document = Document(Excerpt(source), is_template=True)
    assert document.is_valid
    expected = {"a": BROKEN, "b": BROKEN, "d": [1, BROKEN, 2, BROKEN], "e": {"f": 1}, "<KEY>": BROKEN}
    assert (document.root.value, document.cut_off) == (expected, {("d",), ("e",)})
    assert not Document(Excerpt('{"a": <MAX> "b": 1}'), is_template=True).is_valid
