"""Making expressions of the host shorter: by repeating less, or by splitting them into cases."""

from collections.abc import Collection

from dsh_lsp.export.lowering.effort import NODE, Effort
from dsh_lsp.export.nodes import Node, build, choose, constant, copies_in, operands_first

_MOST_TESTS = 20
_Linear = tuple[Node | None, Node | None]  # `a + b * x`. None stands for a term that is not there.


def cases_of(root: Node, test: Node) -> tuple[Node, Node]:
    """The expression where the test holds, and where it does not."""
    return _assuming(root, test, True), _assuming(root, test, False)


def _assuming(root: Node, test: Node, holds: bool) -> Node:
    new: dict[Node, Node] = {}
    for node in operands_first(root):
        operands = tuple([new[operand] for operand in node.operands])
        if node.op == "?:" and (_implies(test, node.operands[0]) if holds else _implies(node.operands[0], test)):
            new[node] = operands[1 if holds else 2]
        else:
            new[node] = node if operands == node.operands else build(node.op, *operands)
    return new[root]


def _implies(test: Node, other: Node) -> bool:
    """As `x < 5` does `x < 9`."""
    if test is other or test.op != other.op or test.op not in ("<", "<=", ">", ">="):
        return test is other
    (x, bound), (y, other_bound) = test.operands, other.operands
    if x is not y or not type(bound.value) is type(other_bound.value) is float:
        return False
    return bool(bound.value < other_bound.value if test.op.startswith("<") else bound.value > other_bound.value)


def split_by_tests(overlong: list[Node], longest: int, most: int, effort: Effort) -> list[Node] | None:
    """A piece that is too long becomes two, one for each outcome of a test in it. `most` bounds their total size."""
    pieces: list[Node] = []
    tests: dict[Node, Node | None] = {}  # By guard. The pieces of a figure are alike, so one choice serves them all.
    stack = [(piece, constant(True)) for piece in reversed(overlong)]
    while stack:
        piece, guard = stack.pop()
        if (guarded := choose(guard, piece, "")).size <= longest:
            pieces.append(guarded)
            most -= guarded.size
            continue
        if guard not in tests:
            tests[guard] = _best_test(piece, effort)
        if (test := tests[guard]) is None or most < 0:
            return None
        effort.spend(NODE * len(operands_first(piece)))
        guards = build("&&", guard, test), build("&&", guard, build("!", test))
        stack += zip(cases_of(piece, test), guards, strict=True)
    return pieces


def _best_test(piece: Node, effort: Effort) -> Node | None:
    """The one that leaves the shortest cases, if they are shorter at all."""
    copies = copies_in(piece)
    choices = sorted((node for node in copies if node.op == "?:"), key=lambda node: -copies[node] * node.size)
    tests = list(dict.fromkeys(node.operands[0] for node in choices))[:_MOST_TESTS]
    effort.spend(NODE * len(copies) * len(tests) // 2)
    sizes = {test: max(case.size for case in cases_of(piece, test)) + test.size + 5 for test in tests}
    return min((test for test in tests if sizes[test] < piece.size), key=sizes.__getitem__, default=None)


def hoisted(root: Node, effort: Effort) -> Node:
    """With its most repeated test asked once, at the top, if that is shorter. The value stays the same to the bit."""
    copies = copies_in(root)
    effort.spend(NODE * len(copies) // 4)
    choices = [node for node in copies if node.op == "?:" and copies[node] > 2]
    if not choices:
        return root
    effort.spend(2 * NODE * len(copies))
    test = max(choices, key=lambda node: copies[node] * node.size).operands[0]
    new = choose(test, *cases_of(root, test))
    return new if new.size < root.size else root


def collected(root: Node, parts: Collection[Node], effort: Effort) -> Node:
    """A sum or quotient with one copy of the largest of `parts` that both its sides hold, if that is shorter.

    The last bits may change, so this is for approximations, which are checked afterwards.
    """
    left, right = map(operands_first, root.operands)
    effort.spend(NODE * (len(left) + len(right)) // 4)
    shared = set(left).intersection(right, parts)
    for x in [node for node in sorted(left, key=lambda node: -node.size) if node in shared][:3]:
        new = _quotient(root, x) if root.op == "/" else _written(_linear(root, x), x)
        if new and new.size < root.size:
            return collected(new, parts, effort) if new.op in ("+", "-") else new
    return root


def _quotient(root: Node, x: Node) -> Node | None:
    """`(a + bx) / (c + dx)`."""
    above, below = (_linear(side, x) for side in root.operands)
    if above is None or below is None:
        return None
    (a, b), (c, d) = above, below
    if not (b and d):
        return None
    if a is None:
        return b / (d + c / x if c else d)
    if c is None:
        return (a / x + b) / d
    ratio = b if d.value == 1 else b / d
    return ratio + (a - ratio * c) / (c + _times(d, x))


def _linear(root: Node, x: Node) -> _Linear | None:
    forms: dict[Node, _Linear | None] = {x: (None, constant(1))}
    for node in operands_first(root, {x}):
        parts = [forms[operand] for operand in node.operands]
        sound = [part for part in parts if part]
        if len(sound) < len(parts):
            forms[node] = None
        else:
            forms[node] = _combined(node, sound) if any(slope for _, slope in sound) else (node, None)
    return forms[root]


def _combined(node: Node, parts: list[_Linear]) -> _Linear | None:
    (a, b), (c, d) = parts[0], parts[-1]
    first, last = node.operands[0], node.operands[-1]
    match node.op:
        case "neg":
            return a and -a, b and -b
        case "+":
            return a + c if a and c else a or c, b + d if b and d else b or d
        case "-":
            return (a - c if a else -c) if c else a, (b - d if b else -d) if d else b
        case "*" if d is None:
            return a and _times(a, last), b and _times(b, last)
        case "*" if b is None:
            return c and _times(c, first), d and _times(d, first)
        case "/" if d is None:
            return a and a / last, b and b / last
        case "?:" if b is None:
            e, f = parts[1]
            return (c or e) and choose(first, e or 0, c or 0), choose(first, f or 0, d or 0)
    return None


def _times(factor: Node, node: Node) -> Node:
    return node if factor.value == 1 else factor * node


def _written(form: _Linear | None, x: Node) -> Node | None:
    if form is None or form[1] is None:
        return None
    return form[0] + _times(form[1], x) if form[0] else _times(form[1], x)
