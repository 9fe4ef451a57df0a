"""Formatting. Only blanks change: keys keep their order, and strings and numbers their spelling."""

from dsh_lsp.model.errors import DshError
from dsh_lsp.syntax.excerpt import line_end_of
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_tree import Entry, JsonNode
from dsh_lsp.syntax.lines import Lines

WIDTH = 100
_MAX_DEPTH = 64


def format_text(text: str, indent: str = "  ") -> str:
    """Keeps the text's BOM and its kind of line end."""
    body = text.removeprefix("\ufeff")
    root, problems, *_ = parse_json(body)
    if problems:
        problem = problems[0][1]
        line, column = Lines(body).position(problem.start)
        raise DshError(f"it is not valid JSON at {line + 1}:{column + 1}: {problem.message}")
    laid_out = laid_out_node(body, root, indent) + "\n"
    return text[: len(text) - len(body)] + laid_out.replace("\n", line_end_of(text))


def laid_out_node(text: str, node: JsonNode, indent: str = "  ", depth: int = 0) -> str:
    """Formats a node of valid JSON for a line that is `depth` indents deep."""
    return _Layout(text, indent).block(node, depth)


class _Layout:
    def __init__(self, text: str, indent: str) -> None:
        self.text = text
        self.indent = indent

    def block(self, node: JsonNode, depth: int) -> str:
        """Formats a container with one entry on each line."""
        if not node.entries:
            return self._flat(node)
        if depth > _MAX_DEPTH:
            raise DshError(f"it is nested more than {_MAX_DEPTH} levels deep")
        inside = self.indent * (depth + 1)
        lines = [inside + self._entry(entry, depth + 1) for entry in node.entries]
        return f"{self.text[node.start]}\n" + ",\n".join(lines) + f"\n{self.indent * depth}{self.text[node.end - 1]}"

    def _entry(self, entry: Entry, depth: int) -> str:
        key, value = self._key(entry), entry.node.value
        if _is_flat(value):
            line = key + self._flat(entry.node)
            is_row = isinstance(value, list) and (not key or all(isinstance(item, float) for item in value))
            if is_row or 2 * depth + _width_of(line) < WIDTH:
                return line
        return key + self.block(entry.node, depth)

    def _key(self, entry: Entry) -> str:
        return f"{self.text[entry.key.start : entry.key.end]}: " if entry.key else ""

    def _flat(self, node: JsonNode, depth: int = 0) -> str:
        if not isinstance(node.value, dict | list) or depth > _MAX_DEPTH:
            return self.text[node.start : node.end]
        inner = ", ".join(self._key(entry) + self._flat(entry.node, depth + 1) for entry in node.entries)
        if isinstance(node.value, list):
            return f"[{inner}]"
        return f"{{ {inner} }}" if inner else "{}"


def _is_flat(value: object) -> bool:
    """Whether the value is a scalar, an array of scalars, or an object whose members are of those two sorts."""
    members = value.values() if isinstance(value, dict) else [value]
    items = (item for member in members for item in (member if isinstance(member, list) else [member]))
    return not any(isinstance(item, dict | list) for item in items)


def _width_of(line: str) -> int:
    from wcwidth import wcswidth  # It is slow to import, and `check` lays nothing out.

    return max(wcswidth(line), len(line))
