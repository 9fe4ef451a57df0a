"""What the hosts of the three other tools let pass, but should not be sent."""

import re
from collections.abc import Iterable, Iterator

from dsh_lsp.catalog.question_tools import AUDIO_EXTENSIONS, IMAGE_EXTENSIONS
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.question_tools import board_example, local_media
from dsh_lsp.compiler.request import Request
from dsh_lsp.lints.raw_values import count_chinese
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.fixes import SetValue, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.runtime.question_tools import board_sends
from dsh_lsp.syntax.javascript import trim

_BOLD = '{"kind": "text", "title": "Bold"}'

FOLLOWUP_STYLE = Rule(
    "followup-style",
    "warning",
    """A followup breaks the style that its plugin asks for, though it does not enforce it.

    The hook is one question, of at most 40 Chinese characters or 25 English words, and no stock offer of more help.
    Replies are in the user's voice, and differ from each other.""",
    wrong='{"hook": "Is there anything else I can help with?", "replies": ["No"]}',
    right='{"hook": "Kitchen or study first?", "replies": ["The kitchen"]}',
)
REPEATED_CHOICE = Rule(
    "repeated-choice",
    "warning",
    "Two rows send the same text, or two ids or labels are the same, so the model cannot tell which was meant.",
    wrong=board_example('{"kind": "text", "title": "Plain"}'),
    right=board_example(_BOLD),
)
EMPTY_TEXT = Rule(
    "empty-text",
    "warning",
    "A row, question or option has no label, or sends nothing.",
    wrong=board_example('{"kind": "text"}'),
    right=board_example(_BOLD),
)
MISSING_NONE_LABEL = Rule(
    "missing-none-label",
    "warning",
    "A board always gets a last row. Without `noneLabel` it shows and sends only a dash.",
    wrong=board_example(_BOLD, ""),
    right=board_example(_BOLD),
)
DOUBTFUL_MEDIA = Rule(
    "doubtful-media",
    "warning",
    """A board's picture or sound has the other kind's extension, or is a local file that is missing or too large.

    DSH may run on another machine, so a file is looked for only if its path is of this platform.""",
    wrong=board_example('{"kind": "image", "title": "Theme", "src": "https://example.com/theme.mp3"}'),
    right=board_example('{"kind": "audio", "title": "Theme", "src": "https://example.com/theme.mp3"}'),
)

_STOCK_OFFER = (
    r"(?i)anything else|any (?:other|more|further) questions|let me know if|(?:can|may) i (?:help|assist)"
    r"|need (?:any )?(?:more|further) help"
    r"|还有(?:什么|其他|别的).{0,6}(?:帮|问题|需要)|需要.{0,4}帮助|随时(?:告诉|问|找)我"
)
_ASSISTANT_VOICE = (
    r"(?i)(?:would you like|do you want|shall i|want me to|let me (?:help|explain|show)"
    r"|i(?: can|'ll| will) (?:help|show) you)\b"
    r"|(?:我(?:可以|来|能)?帮[你您]|(?:需要|要不要|是否需要)我|[你您](?:想|需要|是否))"
)


def lint_followup(followup: Fields, request: Request) -> Iterator[Finding]:
    if hook := trim(followup.get("hook") or ""):
        characters, words = count_chinese(hook), len(re.findall(r"[A-Za-z0-9]+(?:['’-]\w+)*", hook))
        faults = {
            f"has {characters} Chinese characters; keep it to 40": characters > 40,
            f"has {words} words; keep it to 25": words > 25,
            "asks more than one question": len(re.findall(r"[?？]+", hook)) > 1,
            "is not a question": hook[-1] in ".。!！" and not re.search("[?？]", hook),
            "is a stock offer of more help": re.search(_STOCK_OFFER, hook),
        }
        if fault := next((fault for fault, is_there in faults.items() if is_there), None):
            help = "ask one short question about what comes next"
            yield FOLLOWUP_STYLE.at(followup.path_of("hook"), f"the hook {fault}", help)
    spellings: dict[str, str] = {}
    for index, reply in enumerate(followup.values.get("replies", ())):
        path, text = (*followup.path_of("replies"), index), trim(reply or "").lower()
        if re.match(_ASSISTANT_VOICE, text):
            yield FOLLOWUP_STYLE.at(
                path, "this reply is in the assistant's voice", "a click sends it as the user's words"
            )
        elif (bare := re.sub(r"[\s.,!?。，！？]", "", text)) and spellings.setdefault(bare, text) != text:
            yield FOLLOWUP_STYLE.at(path, "this reply differs from another only in punctuation", "offer another way on")


def _repeats(texts: Iterable[tuple[JsonPath, object]], message: str) -> Iterator[Finding]:
    seen = set()
    for path, text in texts:
        if isinstance(text, str) and trim(text):
            if text in seen:
                yield REPEATED_CHOICE.at(path, f"{message} {quoted(text)}", "make them differ")
            seen.add(text)


def lint_board(board: Fields, request: Request) -> Iterator[Finding]:
    *sends, none = board_sends(board, request.settings.choice_language)
    rows = [(row, sent) for row, sent in zip(board.values.get("options", ()), sends, strict=True) if row]
    sent_from = []
    for row, sent in rows:
        name = next((name for name in ("value", "title", "id") if name in row.values), None)
        path = row.path_of(name) if name else row.path
        if name != "id":  # Repeated ids are reported as such.
            sent_from.append((path, sent))
        has_stray_fields = bool(row.raw.keys() - {"kind", *row.record.fields})  # One of them may be the label.
        if not trim(sent):
            yield EMPTY_TEXT.at(path, "picking this row sends nothing", "give it a `title` or a `value`")
        elif not trim(str(row.raw.get("title") or row.raw.get("id") or "")) and not has_stray_fields:
            yield EMPTY_TEXT.at(
                Place(row.path, "head"), f"this row has no label, and sends {quoted(sent)}", "add a `title`"
            )
        yield from _check_extension(row)
    yield from _repeats([*sent_from, (board.path_of("noneLabel"), none)], "another row also sends")
    yield from _repeats(((row.path_of("id"), row.get("id")) for row, _ in rows), "another row has the id")
    if rows and not board.raw.get("noneLabel"):
        path = board.path_of("noneLabel")
        label = "都不选" if count_chinese("".join(sends)) else "None of these"
        fix = unsafe_fix(f"add {quoted(label)}", SetValue(path, label))
        yield MISSING_NONE_LABEL.at(path, "the board's last row will show and send only `—`", "add `noneLabel`", fix)
    for row in local_media(board):
        if request.probe_media and (fault := request.probe_media(row.get("src"))):
            help = "DSH refuses the call unless it finds the file"
            yield DOUBTFUL_MEDIA.at(row.path_of("src"), f"{code(row.get('src'))} {fault}", help)


def _check_extension(row: Fields) -> Iterator[Finding]:
    other, extensions = {"image": ("audio", AUDIO_EXTENSIONS), "audio": ("image", IMAGE_EXTENSIONS)}.get(
        row.get("kind"), ("", ())
    )
    if re.split("[?#]", row.get("src") or "")[0].lower().endswith(extensions):
        fix = unsafe_fix(f"make the row an {code(other)}", SetValue(row.path_of("kind"), other))
        message = f"the row's kind is {code(row.get('kind'))}, but this is an {other} file"
        yield DOUBTFUL_MEDIA.at(row.path_of("src"), message, fix=fix)


def lint_questions(form: Fields, request: Request) -> Iterator[Finding]:
    questions = form.each("questions")
    yield from _repeats(((each.path_of("id"), each.get("id")) for each in questions), "another question has the id")
    for question in questions:
        options = question.each("options")
        yield from _repeats(((each.path_of("label"), each.get("label")) for each in options), "another option says")
        for fields, name in [(question, "id"), (question, "question"), *((option, "label") for option in options)]:
            if (text := fields.get(name)) is not None and not trim(text):
                yield EMPTY_TEXT.at(fields.path_of(name), f"{code(name)} is empty", "give it some text")
