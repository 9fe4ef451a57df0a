"""Seeded programs of every shape. They are made as code, so they also hold what the checker would refuse."""

import random
from copy import deepcopy

from dsh_lsp.semantics.binder import definition_of
from dsh_lsp.semantics.code import Code, Definition, constant
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.templates import Array, Repeat, Text, Typed, to_json
from dsh_lsp.semantics.views import Viewer
from tests.semantics.cases import SETTINGS

NUMBERS = [0, 1, -1, 2, 3, 7, 12, 100, 0.1, 0.2, 0.3, 0.5, -2.5, 1.005, 1e-7, 1234567.125, 2**-22, 2**53, 1e22, 1e308]
TEXTS = [
    "",
    "a",
    "b",
    "a, b,a",
    " 12 ",
    "0x1F",
    "1e3",
    "__proto__",
    "constructor",
    "length",
    "2",
    "é中😀",
    "\uff5e",
    "YYYY/M/DD",
]
DATES = ["2027-03-12", "2028-02-29", "2027-01-31", "0001-01-01", "0099-12-31", "9999-12-31", "2027-02-30"]
KEYS = ["a", "b", "2", "__proto__", "toString"]
# The last bits of these differ between libraries. They are rounded, so that nothing above them magnifies that.
INEXACT = {"**", "exp", "ln", "log", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "erfc", "normcdf", "norminv"}
INEXACT |= {"lowerTail", "halley", "pmt", "fv", "pv", "annuity", "nper", "rate", "npv", "irr", "stdev", "squares"}
CALLABLE = [function for function in FUNCTIONS.values() if not function.table and function.name != "value"]
LIBRARY = {function.name: definition_of(function) for function in CALLABLE if isinstance(function.body, str)}
# What the generator gives for each type of parameter or result.
SHAPES = {
    "number": ["number"],
    "digits": ["digits"],
    "text": ["text"],
    "date": ["date"],
    "boolean": ["boolean"],
    "key": ["text", "digits"],
    "list": ["list", "numbers"],
    "numbers": ["numbers"],
    "record": ["record"],
    "collection": ["list", "numbers", "text"],
    "ordered": ["number", "numbers", "date"],
    "option": ["text", "number"],
}
ANY = ["number", "text", "date", "boolean", "numbers", "list", "record"]


def twice(code):
    """Lists are remembered by identity, and a stored program shares none."""
    return code, deepcopy(code)


class RandomProgram:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._lets, self._functions = {}, {}
        self.state = {name: self._data(self._random.choice(ANY)) for name in ("s", "__proto__")} | {"none": None}
        self._names = list(self.state)
        for name in ("first", "constructor"):
            self._lets[name] = Code(self._expression("any", 3, []))
            self._names.append(name)
        again = ["call", "down", ["-", ["local", "n"], 1.0], self._expression("any", 2, ["n", "x"])]
        body = ["?:", [">", ["%", ["local", "n"], 20.0], 0.0], again, self._expression("any", 2, ["n", "x"])]
        body[1] = ["&&", body[1], ["<", ["local", "n"], 20.0]]
        self._functions["down"] = Definition(("n", "x"), Code(body))
        self._templates = {"title": "T", "nodes": Array([self._node(2, []) for _ in range(6)], ())}

    def code_of_name(self, name):
        return self._lets[name]

    def function(self, name):
        return self._functions[name]

    def stored(self):
        def stored_functions(functions):
            return {name: {"parameters": each.parameters, "body": each.body.json} for name, each in functions.items()}

        return to_json(self._templates) | {
            "v": "dshx-1",
            "start": {name: constant(value) for name, value in self.state.items()},
            "let": {name: code.json for name, code in self._lets.items()},
            "functions": stored_functions(self._functions),
            "library": stored_functions(LIBRARY),
        }

    def in_python(self):
        machine = Machine(self, self.state, SETTINGS.today)
        return {"view": Viewer(machine).view(self._templates, {}), "steps": machine.steps}

    def _node(self, depth, names):
        pick = self._random.choice

        def code(shape):
            return Code(self._expression(shape, 3, names))

        node = {"kind": "box", "figure": Typed("value", code("any"), ())}
        node["field"] = pick(
            [
                lambda: Text(pick(["rich", "text"]), ["*", code("any"), "", code("number"), "*"], ()),
                lambda: Typed("optional", code("any"), (), pick([{}, {"isRich": True}])),
                lambda: Typed("number", code("option"), (), pick([{}, {"min": 0, "max": 8, "whole": True}])),
                lambda: Typed("choice", code("text"), (), {"among": TEXTS[:4]}),
                lambda: Array([Repeat("k", code("list"), {"x": Typed("flag", Code(["local", "k"]), ())}, ())], ()),
            ]
        )()
        if self._random.random() < 0.3:
            node["visibleWhen"] = Typed("flag", code("boolean"), ())
        match pick(["plain", "control", "loop", "list"]) if depth else "control":
            case "control":
                node["id"] = pick([*self.state, *KEYS])
            case "loop":
                node["children"] = Array([Repeat("i", code("list"), self._node(depth - 1, [*names, "i"]), ())], ())
            case "list":
                items = Array([Repeat("#", code("list"), Typed("value", Code(["local", "#"]), ()), ())], ())
                template = self._node(0, [*names, "item", "itemIndex"])
                node |= {"kind": "list", "items": items, "itemName": "item", "template": template}
        return node

    def _data(self, shape):
        pick, some = self._random.choice, range(self._random.randrange(5))
        match shape:
            case "number":
                return float(pick([pick(NUMBERS), self._random.randrange(-99999, 99999) / pick([1, 8, 200, 1000])]))
            case "digits":
                return float(pick([0, 1, 2, 2, 3, -2, 12, 20, 101, 1.5]))
            case "numbers":
                return [self._data("number") for _ in some]
            case "list":
                shapes = pick([ANY[:4], ["text"], ["record"], ["boolean"], ["date"]])
                return [None if self._random.random() < 0.05 else self._data(pick(shapes)) for _ in some]
            case "record":
                return {pick(KEYS): self._data(pick(["number", "text"])) for _ in some}
        return pick({"text": TEXTS, "date": DATES, "boolean": [True, False]}[shape])

    def _expression(self, wanted, depth, names):
        pick, chance = self._random.choice, self._random.random()
        shape = pick(ANY if chance < 0.04 else SHAPES.get(wanted, ANY))
        if chance > 0.98:
            return None
        if chance > 0.88:
            return pick([["name", name] for name in self._names] + [["local", name] for name in names] * 4)
        if depth == 0 or chance > 0.7 or shape == "digits":
            return constant(self._data(shape))
        code = self._operation(shape, depth - 1, names)
        name = code[1] if code[0] == "library" else code[0]
        return ["number", ["significant", ["/", code, 1e3], 3.0]] if name in INEXACT else code

    def _operation(self, shape, depth, names):
        pick = self._random.choice

        def of(wanted, *more_names):
            return self._expression(wanted, depth, [*names, *more_names])

        def call():
            results = (shape, "item")
            function = pick([function for function in CALLABLE if function.result in results])
            count = pick([count for count in range(5) if function.takes(count)])
            defaults = [each.default for each in function.parameters[count:] if each.default is not None]
            arguments = [of(function.parameter(index).type) for index in range(count)] + defaults
            if function.name == "seq":  # A long one would only make the test slow.
                arguments[:2] = [["%", each, 5.0] for each in arguments[:2]]
                arguments[2] = pick([1.0, -1.0, 0.5, 0.7, 0.0])
            if function.name not in LIBRARY:
                return [function.name, *arguments]
            return ["library", function.name, *([["list", *arguments]] if function.takes_more else arguments)]

        def comprehension():
            clauses = [["for", "x", of("list")], ["if", of("boolean", "x")], ["for", "y", of("list", "x")]]
            count = pick([1, 2, 3])
            return ["each", of("number", *"xy"[: 1 + count // 3]), *clauses[:count]]

        alike = pick(ANY)
        general = [
            lambda: ["?:", of(pick(["boolean", "any"])), of(shape), of(shape)],
            lambda: ["??", of(shape), of(shape)],
            lambda: ["[]", of(pick(["list", "record"])), of("key")],
            lambda: ["call", "down", of("digits"), of("any")] if self._functions else call(),
        ]
        particular = {
            "number": [
                lambda: [pick(["+", "-", "*", "/", "%", "**"]), of(shape), of(shape)],
                lambda: ["neg", of(shape)],
                call,
            ],
            "text": [lambda: ["+", of("text"), of("any")], lambda: ["+", of("any"), of("text")]],
            "boolean": [
                lambda: [pick(["<", "<=", ">", ">=", "==", "!="]), of(alike), of(alike)],
                lambda: [pick(["==", "!="]), *twice(of(alike))],
                lambda: [pick(["&&", "||"]), of(shape), of("any")],
                lambda: ["!", of("any")],
            ],
            "numbers": [comprehension, lambda: ["list", of("number"), of("number")]],
            "list": [comprehension, lambda: ["list", of("any"), of("any")]],
            "record": [lambda: ["record", pick(KEYS), of("any"), pick(KEYS), of("any")]],
        }
        return pick(pick([general, particular.get(shape, [call]), particular.get(shape, [call]), [call], [call]]))()
