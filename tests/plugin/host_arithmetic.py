"""How the host shows a stored text, written again so that a test's answer does not rest on our own runtime.

`None` is the host's undefined.
"""

import math
import operator

_ON_NUMBERS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod}
_ON_NUMBERS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def shown(rich, values):
    results = (part["v"] if part["k"] == "lit" else _evaluate(part["e"], values) for part in rich["parts"])
    return "".join(_printed(result) for result in results if result is not None)


def _evaluate(tree, values):
    def part(key):
        return _evaluate(tree[key], values)

    match tree["t"]:
        case "lit":
            return _typed(tree["v"])
        case "ref":
            return _typed(values[tree["name"]])
        case "un":
            return _binary("-", 0.0, part("a")) if tree["op"] == "-" else not part("a")
        case "and":
            return bool(part("a") and part("b"))
        case "or":
            return bool(part("a") or part("b"))
        case "cond":
            return part("a") if part("c") else part("b")
    return _binary(tree["op"], part("a"), part("b"))


def _binary(op, a, b):
    if op in ("==", "!="):
        return (a == b) == (op == "==") if a is not None and type(a) is type(b) else None
    if op == "+" and str in (type(a), type(b)):
        return _printed(a) + _printed(b)
    if not type(a) is type(b) is float or (op in ("/", "%") and b == 0):
        return None
    result = _ON_NUMBERS[op](a, b)
    return result if math.isfinite(result) else None


def _typed(value):
    return value if isinstance(value, str | bool) else float(value)


def _printed(value):
    if isinstance(value, float):
        return repr(value + 0).removesuffix(".0")
    return {None: "undefined", True: "true", False: "false"}.get(value, value)
