"""Reading JSON that has mistakes, token by token. The standard parser still reads each container that is valid."""

import re
from dataclasses import dataclass
from typing import Literal

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.json_noise import skip_noise
from dsh_lsp.syntax.json_numbers import WITH_COMMAS, has_commas_in_numbers
from dsh_lsp.syntax.json_rules import INPUT_LIMIT, INVALID_JSON, MAX_DEPTH
from dsh_lsp.syntax.json_surroundings import Surroundings
from dsh_lsp.syntax.json_tokens import read_string, read_with_commas, read_word
from dsh_lsp.syntax.json_tree import BROKEN, CLOSING_QUOTES, Entry, JsonNode, Parsed, StrictReader

# These bound the time that hopeless text can take.
_MAX_PROBLEMS = 500
_MAX_TOKENS = 300_000
_DEEPEST_PATH = 32  # A mistake that lies deeper is given the path of its container at this depth.

_COLON_NEXT = re.compile(r"[ \t]*[:：]")
_BRACKET_BEFORE_KEY = re.compile(r'\[\s*+"[^"\r\n]*+"\s*+:')
_ONE_FIGURE = re.compile(r"[0-9] (?:[0-9]{3}(?![0-9])|[-+])")  # `1 200` and `3 -1` may each be one item.
_PLACEHOLDER = re.compile(
    r'<[^<>\r\n]*+>|\{\{[^{}"\r\n]*+\}\}|\$\{[^{}"\r\n]*+\}'
    r'|(?P<more>(?:\.{3,}|…+)(?:[ \t]*+\(?[^\W\d][^"{}\[\],\r\n]*+)?)'
)
_FULL_WIDTH = dict(zip("，：｛｝［］", ",:{}[]", strict=True))


@dataclass(slots=True)
class _Open:
    """A container whose closing bracket has not come yet."""

    node: JsonNode
    step: str | int
    closer: str
    expects: Literal["entry", "colon", "value", "comma"] = "entry"
    key: JsonNode | None = None
    comma: int | None = None  # A comma that no entry has followed yet.
    needs_comma: bool = True  # A template's `...` needs none on either side.
    has_commas_in_numbers: bool | None = None  # Worked out at most once for an array.
    stray_bracket: int | None = None  # A `[` before one of an object's keys, whose `]` has not come yet.

    @property
    def wants_key(self) -> bool:
        return self.closer == "}" and self.expects in ("entry", "comma")


class RecoveringParser:
    def __init__(self, strict: StrictReader, is_template: bool) -> None:
        self.strict = strict
        self.text = strict.text
        self.is_template = is_template
        self.cut_off: set[JsonPath] = set()
        self.at = 0
        self.last_end = 0  # Of the last token, which is where a missing one belongs.
        self.stack: list[_Open] = []
        self.root: JsonNode | None = None
        self.problems: list[tuple[JsonPath, TextFinding]] = []
        self.ends_in_string = False

    def parse(self) -> Parsed:
        text = self.text
        surroundings = Surroundings(text)
        self.at = surroundings.json_start
        finished = self._read_tokens(surroundings)
        self.cut_off.update(self._path(depth) for depth in range(1, min(len(self.stack), _DEEPEST_PATH) + 1))
        if finished:
            self._finish(surroundings)
        for container in self.stack:
            container.node.end, container.node.closed = len(text), False
        root = self.root or JsonNode(text, len(text), len(text), BROKEN)
        has_duplicate_keys = bool(self.strict.duplicate_keys)
        return Parsed(root, self.problems, has_duplicate_keys, frozenset(self.cut_off), self._may_be_misread(root))

    def _may_be_misread(self, root: JsonNode) -> bool:
        """One problem is suspect too if a container has no key, the root ended early, or a key ran over its colon."""
        if len(self.problems) != 1:
            return bool(self.problems)
        problem = self.problems[0][1]
        marked = self.text[problem.start : problem.end]
        is_keyless_container = marked in ("{", "[") and problem.fix is None
        return is_keyless_container or bool(self.text[root.end :].strip()) or ":" in marked

    def _read_tokens(self, surroundings: Surroundings) -> bool:
        """Reads the root value. False if the text is too broken to go on."""
        for _ in range(_MAX_TOKENS):
            if self.root and not self.stack:
                return True
            self._skip_noise()
            if self.at >= len(self.text) or surroundings.is_closing_fence(self.at):
                return True
            if len(self.stack) > MAX_DEPTH:
                message = f"the JSON is nested more than {MAX_DEPTH:,} levels deep"
                self.problems = [((), TextFinding(INPUT_LIMIT, self.last_end - 1, self.last_end, message))]
                self.root, self.stack = None, []
                return False
            if len(self.problems) >= _MAX_PROBLEMS:
                break
            self._read_token()
            self.last_end = self.at
        message = "the JSON is too broken to be read past this point"
        self.problems.append(((), TextFinding(INPUT_LIMIT, self.at, self.at, message)))
        return False

    def _finish(self, surroundings: Surroundings) -> None:
        if self.stack:
            self._report_cut_off()
        elif self.root is None:
            self._report(0, 0, "there is no JSON here", 'a card starts like `{"title": "…", "controls": […]}`')
        self._skip_noise()
        self.problems += [((), mistake) for mistake in surroundings.mistakes(self.at)]

    def _read_token(self) -> None:
        if self.is_template and self.stack and (placeholder := _PLACEHOLDER.match(self.text, self.at)):
            self._placeholder(placeholder)
            return
        char = self.text[self.at]
        if char in _FULL_WIDTH:
            wide, char = char, _FULL_WIDTH[char]
            fix = replacement(f"write {code(char)}", self.at, self.at + 1, char, safe=True)
            self._report(self.at, self.at + 1, f"{code(wide)} is a full-width character", fix.title, fix)
        if char in "{[":
            self._open(char)
        elif char in "}]":
            self._close(char)
        elif char in ",:":
            self._separator(char)
        else:
            self._scalar(char)

    def _placeholder(self, placeholder: re.Match[str]) -> None:
        top, self.at = self.stack[-1], placeholder.end()
        node = JsonNode(self.text, *placeholder.span(), BROKEN)
        if top.wants_key and _COLON_NEXT.match(self.text, self.at):
            node.value = placeholder[0]
            self._add_key(node)
        elif top.wants_key or (top.closer == "]" and placeholder["more"]):  # It stands for any number of entries.
            self.cut_off.add(self._path())
            top.needs_comma = False
            if top.closer == "]":
                self._add_value(node)
            top.expects, top.comma, top.needs_comma = "comma", None, False
        else:
            self._add_value(node)

    def _open(self, bracket: str) -> None:
        top = self.stack[-1] if self.stack else None
        if top and top.wants_key and top.stray_bracket is None and _BRACKET_BEFORE_KEY.match(self.text, self.at):
            top.stray_bracket = self.at
            self.at += 1
            return
        if len(self.stack) > 1 and self.stack[-1].wants_key and self.stack[-2].closer == "]":
            self._abandon()
        start = self.at
        if node := self.strict.node_at(start):
            self.at = node.end
            self._add_value(node)
            return
        node = JsonNode(self.text, start, start + 1, {} if bracket == "{" else [], [])
        step = self._add_value(node)
        self.stack.append(_Open(node, step, "}" if bracket == "{" else "]"))
        self.at += 1

    def _close(self, bracket: str) -> None:
        if self.stack and self.stack[-1].stray_bracket is not None and bracket == "]":
            self._report_stray_bracket(partner=self.at)
            self.at += 1
            return
        if len(self.stack) > 1 and self.stack[-1].closer != bracket and self.stack[-2].closer == bracket:
            self._abandon()
        if not self.stack or self.stack[-1].closer != bracket:
            self._remove(self.at, self.at + 1, f"this {code(bracket)} closes nothing", safe=False)
        else:
            self._end_member()
            self._report_stray_bracket()
            if (comma := self.stack[-1].comma) is not None:
                self._remove(comma, comma + 1, "JSON allows no comma before a closing bracket")
            self.stack.pop().node.end = self.at + 1
        self.at += 1

    def _report_stray_bracket(self, partner: int | None = None) -> None:
        """Reports the `[` of `{"a": 1, ["b": 2]}`, if the innermost object has one. Its `]` is no second mistake."""
        top = self.stack[-1]
        start, top.stray_bracket = top.stray_bracket, None
        if start is None:
            return
        edits = tuple(TextEdit(at, at + 1, "") for at in (start, partner) if at is not None)
        fix = TextFix("remove it" if partner is None else "remove it and its `]`", False, edits)
        self._report(start, start + 1, "this `[` stands where the object needs a key", fix.title, fix)

    def _abandon(self) -> None:
        """Ends the innermost container, whose closing bracket was left out."""
        self._end_member()
        self._report_stray_bracket()
        top = self.stack[-1]
        end = self.last_end if top.comma is None else top.comma
        fix = replacement(f"add the {code(top.closer)}", end, end, top.closer, safe=False)
        opener = top.node.start
        self._report(opener, opener + 1, f"this {code(self.text[opener])} is never closed", fix.title, fix)
        top.node.end, top.node.closed = self.at, False
        self.stack.pop()
        if top.comma is not None:
            self.stack[-1].expects, self.stack[-1].comma = "entry", top.comma

    def _separator(self, char: str) -> None:
        top = self.stack[-1] if self.stack else None
        if top and char == ":" and top.expects == "colon":
            top.expects = "value"
        elif top and char == "," and top.expects != "entry":
            self._end_member()
            top.expects, top.comma = "entry", self.at
        else:
            is_safe = self._is_plainly_stray(char)
            self._remove(self.at, self.at + 1, f"this {code(char)} separates nothing", safe=is_safe)
        self.at += 1

    def _is_plainly_stray(self, separator: str) -> bool:
        """`[12:30]` may be a time, and `[1,,3]` may have a gap."""
        if separator == ":" or not self.stack:
            return self.text[self.last_end - 1 : self.last_end] == ":"
        top = self.stack[-1]
        return top.closer == "}" or (bool(top.node.value) and isinstance(top.node.value[-1], dict))

    def _scalar(self, char: str) -> None:
        problems: list[TextFinding] = []
        if char in CLOSING_QUOTES:
            node = read_string(self.text, self.at, problems)
        elif written := self._number_with_commas():
            node = read_with_commas(written, problems, in_array=self.stack[-1].closer == "]")
        else:
            node = read_word(self.text, self.at, problems, is_key=bool(self.stack) and self.stack[-1].wants_key)
        if self.stack and isinstance(node.value, str) and _COLON_NEXT.match(self.text, node.end):
            self._end_member()
            if len(self.stack) > 1 and self.stack[-1].closer == "]" and self.stack[-2].closer == "}":
                self._abandon()
        self.at, self.ends_in_string = node.end, not node.closed
        if self.stack and self.stack[-1].wants_key:
            self._add_key(node)
        else:
            self._add_value(node)
        self.problems += [(self._path(), problem) for problem in problems]

    def _number_with_commas(self) -> re.Match[str] | None:
        if not self.stack or self.stack[-1].wants_key:
            return None
        top = self.stack[-1]
        if top.closer == "]" and top.has_commas_in_numbers is None:
            top.has_commas_in_numbers = has_commas_in_numbers(self.text, self.at)
        return WITH_COMMAS.match(self.text, self.at) if top.closer == "}" or top.has_commas_in_numbers else None

    def _start_entry(self, first: JsonNode) -> _Open:
        top = self.stack[-1]
        if top.expects == "comma" and top.needs_comma and (not top.node.entries or top.node.entries[-1].node.closed):
            fix = self._missing_comma(top, first)
            end = first.start + 1 if isinstance(first.value, dict | list) else first.end
            help = fix.title if fix else 'if the quotes belong to the text, write each as `\\"`'
            self._report(first.start, end, "a comma is missing before this", help, fix)
        top.comma, top.needs_comma = None, True
        return top

    def _missing_comma(self, top: _Open, following: JsonNode) -> TextFix | None:
        is_key = bool(_COLON_NEXT.match(self.text, following.end))
        has_doubled_quote = not is_key and self.text.startswith('""', self.last_end - 1)
        if has_doubled_quote and top.wants_key:
            return None
        is_safe = not has_doubled_quote and not _ONE_FIGURE.match(self.text, self.last_end - 1)
        return replacement("add the comma", self.last_end, self.last_end, ",", safe=is_safe)

    def _add_key(self, key: JsonNode) -> None:
        top = self._start_entry(key)
        top.key, top.expects = key, "colon"

    def _add_value(self, node: JsonNode) -> str | int:
        """Puts a value into the open container, and returns its key or index there."""
        if not self.stack:
            self.root = node
            return ""
        top = self._start_entry(node)
        key, top.key = top.key, None
        step: str | int = ""
        if top.closer == "]":
            step = len(top.node.value)
            top.node.value.append(node.value)
        elif key is None:
            self._report(node.start, node.start + 1, "this value has no key", 'write `"key":` before it')
            top.expects = "comma"
            return step
        else:
            if top.expects == "colon" and key.closed and node.value is not BROKEN:
                fix = replacement("add the colon", key.end, key.end, ":", safe=True)
                self._report(key.start, key.end, "a colon is missing after this key", fix.title, fix)
            step = key.value
            if step in top.node.value:
                self.strict.duplicate_keys.append(True)
            top.node.value[step] = node.value
        top.node.entries.append(Entry(key, node))
        top.expects = "comma"
        return step

    def _end_member(self, *, quietly: bool = False) -> None:
        """Gives a key that is still waiting for its value a broken one."""
        if key := self.stack[-1].key:
            if not quietly and key.closed:
                if self.problems and self.problems[-1][1].start == key.start:  # Mending its quotes would not do.
                    self.problems.pop()
                self._report(key.start, key.end, f"{code(key.value)} has no value")
            at = self.last_end if self.stack[-1].expects == "value" else key.end
            self._add_value(JsonNode(self.text, at, at, BROKEN))

    def _report_cut_off(self) -> None:
        top = self.stack[-1]
        self._end_member(quietly=True)
        if not self.ends_in_string:
            closers = "".join(container.closer for container in reversed(self.stack))
            fix = replacement(f"add {code(closers)}", self.last_end, self.last_end, closers, safe=False)
            message = f"the JSON ends before this {code(self.text[top.node.start])} is closed"
            self._report(top.node.start, top.node.start + 1, message, fix.title, fix)

    def _skip_noise(self) -> None:
        room = _MAX_PROBLEMS - len(self.problems)
        self.at, problems = skip_noise(self.text, self.at, room, allows_comments=self.is_template)
        self.problems += [(self._path(), problem) for problem in problems]

    def _remove(self, start: int, end: int, message: str, *, safe: bool = True) -> None:
        self._report(start, end, message, "remove it", replacement("remove it", start, end, "", safe=safe))

    def _report(self, start: int, end: int, message: str, help: str | None = None, fix: TextFix | None = None) -> None:
        self.problems.append((self._path(), TextFinding(INVALID_JSON, start, end, message, help, fix)))

    def _path(self, depth: int = _DEEPEST_PATH) -> JsonPath:
        return tuple(container.step for container in self.stack[1:depth])
