"""Fixes for names: those that cannot be declared, and those that are used but not declared."""

import re
from collections.abc import Collection

from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.facts import BadName, ItemNamedLikeControl, RepeatedId, UnknownItemLabel, UnknownName
from dsh_lsp.compiler.symbols import Symbol, Symbols
from dsh_lsp.fixes.formulas import braces_as_text, rewrite_calls
from dsh_lsp.fixes.scene import Advice, Scene
from dsh_lsp.fixes.spelling import correct_name, correct_reference, is_respelling
from dsh_lsp.formulas.symbols import symbols_of
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, SetValue, Splice, unsafe_fix
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import code, codes, nearest

_MOST_NEW_NAMES = 500  # Each costs a pass over all the names. Any more wait for the next round of fixes.
_LONGEST_STEM = 36  # It leaves room in an id for a letter in front and a number behind.
_EMPTINESS_TEST = re.compile(r"(?P<name>\w+)\.length\s*(?P<operator>>|!==?|===?)\s*0(?![\d.])")


def identifier_for(text: str, taken: Collection[str] = ()) -> str:
    """A name made from any text: `node-price` gives `node_price`, and `月薪` gives `yueXin`."""
    from anyascii import anyascii  # Only a card with a bad name needs its tables.

    stem = "_".join(re.findall("[A-Za-z0-9]+", anyascii(text[:100])))[:_LONGEST_STEM] or "value"
    stem = "n" + stem if stem[0].isdigit() else stem[0].lower() + stem[1:]
    name, number = stem, 1
    while name in taken or name in ("true", "false"):
        number += 1
        name = f"{stem}{number}"
    return name


def _new_names(scene: Scene) -> dict[Place, str]:
    """A new name for each finding that needs one. They are chosen together, so that no two are the same."""
    names: dict[Place, str] = {}
    for finding in scene.findings:
        match finding.fact:
            case BadName(symbol):
                like = symbol.name
            case ItemNamedLikeControl(symbol):
                like = "row"
            case RepeatedId(like):
                symbol = Symbol("control", like)
            case _:
                continue
        names[finding.place] = identifier_for(
            like, scene.once(_symbols).taken_names(_declared_at(finding, symbol, scene)) | set(names.values())
        )
        if len(names) == _MOST_NEW_NAMES:
            break
    return names


def _symbols(scene: Scene) -> Symbols:
    return symbols_of(scene.card)


def _declared_at(finding: Finding, symbol: Symbol, scene: Scene) -> Symbol:
    """Returns the symbol that is declared at the finding.

    In a card with formulas, a row's field may belong to other records too, which only `Symbols` knows.
    """
    if not scene.card.has_formulas or symbol.kind == "control":
        return symbol
    return next((each.symbol for each in scene.once(_symbols).occurrences if each.place == finding.place), symbol)


def bad_name(finding: Finding, fact: BadName | ItemNamedLikeControl, scene: Scene) -> Fix | None:
    if (name := scene.once(_new_names).get(finding.place)) is None:
        return None
    # Where `a` and `b` are controls too, `a-b` in an expression may be their difference.
    parts = fact.symbol.name.split("-")
    is_ambiguous = len(parts) > 1 and all(part.strip() in scene.card.controls or part.isdigit() for part in parts)
    is_safe = is_respelling(fact.symbol.name, name) and not is_ambiguous
    symbols, symbol = scene.once(_symbols), _declared_at(finding, fact.symbol, scene)
    if symbols.objection_to_renaming(symbol, name):
        return None
    changes = symbols.renaming(symbol, name)
    return Fix(f"rename it to {code(name)} everywhere", is_safe, tuple(changes))


def repeated_id(finding: Finding, fact: RepeatedId, scene: Scene) -> Fix | None:
    """Renames a control whose id is taken.

    There is no fix inside a loop, where any new id would be repeated as well.
    """
    name = scene.once(_new_names).get(finding.place)
    if name is None or sum(node.path == finding.path[:-1] for node in scene.card.nodes) > 1:
        return None
    return unsafe_fix(f"rename this one to {code(name)}", SetValue(finding.path, name))


def unknown_item_label(finding: Finding, fact: UnknownItemLabel, scene: Scene) -> Fix | None:
    label = fact.owner.get("itemLabel")
    meant = None if label in fact.owner.item_fields else correct_name(label, fact.owner.shared_fields)
    return Fix(f"write {code(meant.name)}", meant.is_safe, (SetValue(finding.path, meant.name),)) if meant else None


def unknown_name(finding: Finding, fact: UnknownName, scene: Scene) -> Advice | Fix:
    card, place, (site, name) = scene.card, finding.place, fact
    in_list, names = site.in_list, card.names_in(site.in_list)
    base, dot, key = name.partition(".")

    def write(new: str, *, is_safe: bool = False) -> Fix:
        return Fix(f"write {code(new)}", is_safe, (Splice(place, new),))

    if dot and (fix := _emptiness_test(place, site.rich.text, scene) or rewrite_calls(finding, fact, scene)):
        return fix
    if in_list and name == in_list.item_name:
        fields = names[: len(in_list.item_fields)]
        help = f"name a field: {codes(fields)}" if fields else "give the items a field"
        return Advice(help, write(fields[0]) if len(fields) == 1 else None)
    if key == "length" and base in card.controls and isinstance(card.controls[base].takes, Subset):
        return Advice(f"a `*.dshx.json` card takes {code(f'count({base})')} for the number of ticks")
    if dot and base in card.controls:
        help = "there are no properties; test for empty text with `== ''`"
        return write(base) if key in ("value", "checked") else Advice(help)
    if name in ("null", "undefined", "None"):
        return Advice("a control always has a value: compare with `''` or `0`, or test the name itself")
    used = scene.words_in(site).difference(("true", "false"))
    if in_list and (field := f"{in_list.item_name}.{key or name}") in names:
        return Advice(f"did you mean {code(field)}?", write(field))
    if meant := correct_reference(name, [*names, "true", "false"], has_locals=in_list is not None, used=used):
        return Advice(f"did you mean {code(meant.name)}?", write(meant.name, is_safe=meant.is_safe))
    if near := nearest(name, [other for other in names if other not in used]):
        return Advice(f"did you mean {code(near)}?")
    if dot and not in_list and any(node.is_list for node in card.nodes):
        return Advice("an item's fields are names only inside its list's `template`")
    help = f"the names here are {codes(names, 'and')}" if names else "a name is the `id` of a control"
    return Advice(help, braces_as_text(finding, scene))


def _emptiness_test(place: Place, text: str, scene: Scene) -> Fix | None:
    """Rewrites a test such as `name.length > 0` as a comparison with empty text."""
    test = _EMPTINESS_TEST.match(text, place.span.start)
    control = scene.card.controls.get(test["name"]) if test else None
    if test is None or control is None or control.takes.value_type is not str:
        return None
    source = f"({test['name']} {'==' if test['operator'].startswith('=') else '!='} '')"
    return unsafe_fix("compare the whole value instead", Splice(place._replace(span=Span(*test.span())), source))
