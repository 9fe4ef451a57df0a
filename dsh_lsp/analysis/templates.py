"""In a template, `<NAME>`, `{{name}}` and `...` stand for anything, so whatever could follow from one is no finding.

The JSON parser reads those that stand in place of a value. Those in strings are checked as text, and excused here.
"""

import re
from dataclasses import replace

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import nearest
from dsh_lsp.syntax.json_tree import BROKEN

_PLACEHOLDER = re.compile(r"<[^\s<>=/][^<>&?{}\n]{0,80}>|\{\{[^{}\n]{1,80}\}\}|\$\{\w+\}|(?<![\w.])(?:\.\.\.|…)")
_DEEPEST = 64

# These errors compare a node's fields, or count their items.
_ABOUT_A_WHOLE_NODE = ("wrong-length", "invalid-starting-value", "invalid-template", "duplicate-option")
_ABOUT_NAMES = ("unknown-name", "unknown-state-key")


def without_placeholder_findings(payload: Payload) -> Payload:
    excuses = _Excuses(payload)
    findings = [finding for finding in payload.findings if not excuses.cover(finding)]
    compiles = not any(finding.severity == "error" for finding in findings)
    return replace(payload, findings=findings, compiles=compiles, is_template=True, is_cut_off=False)


class _Excuses:
    def __init__(self, payload: Payload) -> None:
        self.payload = payload
        self.texts: dict[JsonPath, str] = {}  # The strings that have a placeholder.
        self.unknown: set[JsonPath] = set()  # The paths of the values and keys that are, or contain, a placeholder.
        self.open_objects: set[JsonPath] = set()
        self._find(payload.request.value, payload.request.path)
        if payload.card and (spec := payload.card.spec) and spec.path not in self.open_objects:
            # A spec in `source` is one string, which would count as unknown as a whole.
            self.unknown.discard(spec.path)
            self.texts.pop(spec.path, None)
            self._find(spec.raw, spec.path)
        self.around = {path[:length] for path in self.unknown for length in range(len(path))}
        self.around.update(payload.request.document.cut_off)  # The parser lists a container with `...` as cut off.

    def _find(self, value: object, path: JsonPath) -> None:
        if value is BROKEN:
            self.unknown.add(path)
        elif isinstance(value, str) and _PLACEHOLDER.search(value):
            self.unknown.add(path)
            self.texts[path] = value
        elif isinstance(value, dict | list) and len(path) < _DEEPEST:
            for step, member in value.items() if isinstance(value, dict) else enumerate(value):
                self._find(member, (*path, step))
                if isinstance(step, str) and _PLACEHOLDER.search(step):
                    self.unknown.add((*path, step))
                    self.open_objects.add(path)

    def cover(self, finding: Finding) -> bool:
        path, rule = finding.path, finding.rule
        if rule.code == "invalid-json":  # JSON in a string is parsed as it stands, placeholders and all.
            holder = self.payload.request.document.find(finding.place.path).node.value
            return isinstance(holder, str) and _PLACEHOLDER.search(holder) is not None
        if self.payload.request.path in self.unknown:
            return True
        if path[:-1] in self.open_objects and (rule.code == "missing-field" or _PLACEHOLDER.search(str(path[-1]))):
            return True
        node, _ = self.payload.field_at(path)
        if node and (*node.path, "kind") in self.unknown:
            return True
        if finding.place.part == "string" and path in self.texts:
            if self._is_about_placeholder(finding, self.texts[path]):
                return True
        elif path in self.unknown and finding.place.part != "key":
            return True
        if rule.code in _ABOUT_NAMES:
            return self._may_be_declared(finding)
        is_incomplete = (node.path if node else path) in self.around
        if rule.severity == "error":
            return rule.code in _ABOUT_A_WHOLE_NODE and is_incomplete
        # A warning may depend on the values of any control, or on a control being unused.
        return is_incomplete or self._has_unknown_control() or (rule.severity == "hint" and bool(self.unknown))

    def _is_about_placeholder(self, finding: Finding, text: str) -> bool:
        """Whether a placeholder may be the cause.

        Beside one, an expression's names can still be judged, but not its syntax or its types.
        """
        start, end = finding.place.span
        if finding.rule.code != "unknown-name":
            following = text.find("{=", end)
            start, end = max(text.rfind("{=", 0, start + 2), 0), len(text) if following < 0 else following
        return any(found.start() < end and start < found.end() for found in _PLACEHOLDER.finditer(text))

    def _may_be_declared(self, finding: Finding) -> bool:
        """Whether the name may be declared in a part that the template leaves out.

        A typo of a known name is still reported.
        """
        card = self.payload.card
        if not (card and any(map(_may_declare, self.unknown | self.payload.request.document.cut_off))):
            return False
        value = self.payload.request.document.find(finding.path).node.value
        is_in_text = finding.place.part == "string" and isinstance(value, str)
        name = value[slice(*finding.place.span)] if is_in_text else str(finding.path[-1])
        return nearest(name, card.controls) is None

    def _has_unknown_control(self) -> bool:
        nodes = self.payload.card.nodes if self.payload.card else []
        return any(node.is_control and node.path in self.around for node in nodes)


def _may_declare(path: JsonPath) -> bool:
    keys = [step for step in path if isinstance(step, str)]
    return bool(keys) and (keys[-1] in ("id", "itemName", "kind", "controls", "children", "items") or "let" in keys)
