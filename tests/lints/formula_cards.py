"""Small cards with formulas."""

import json


def slider(id, low, high, **more):
    return {"kind": "slider", "id": id, "label": id, "min": low, "max": high, **more}


def box(id, **more):
    return {"kind": "number", "id": id, "label": id, **more}


def options(id, *values, kind="select", **more):
    return {"kind": kind, "id": id, "label": id, "options": [{"value": v, "label": str(v)} for v in values], **more}


def text(content, when=None):
    return {"kind": "text", "text": content} | ({"visibleWhen": when} if when else {})


def rows(items, *children, **more):
    return {"kind": "list", "items": items, "template": {"kind": "row", "children": list(children)}, **more}


def loop(name, each, values):
    return {"for": name, "in": values, "each": each}


def chart(categories, *series, **more):
    return {
        "kind": "chart",
        "chart": "bar",
        "categories": categories,
        "series": [{"values": s} for s in series],
        **more,
    }


def source(*nodes, let=None, ask=None):
    spec = {"title": "T"} | ({"let": let} if let else {}) | {"controls": list(nodes)}
    return json.dumps({"spec": spec, "ask": ask} if ask else spec, ensure_ascii=False)
