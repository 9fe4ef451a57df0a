"""A card with formulas as the arguments of a plain card, or the findings that say why there is none."""

from typing import Any

from dsh_lsp.catalog.card import MAX_SPEC_BYTES, Ask, Spec
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.catalog.shapes import RichString
from dsh_lsp.compiler.card import check_card
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.structure import spec_size
from dsh_lsp.export.fields import FieldExporter, TooLarge
from dsh_lsp.export.nodes import NodeExporter, start_for_host
from dsh_lsp.export.refusal import OutOfWork, unknown_date
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.check import once_each
from dsh_lsp.formulas.constants import TODAY
from dsh_lsp.formulas.program import templates_of
from dsh_lsp.model.findings import Finding
from dsh_lsp.semantics.steps import deep_recursion
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.rich_text import parse_rich_text

_ONLY_WITH_FORMULAS = ("let", "use", "tests")


def export_card(card: FormulaCard, request: Request) -> tuple[Any, list[Finding]]:
    """For a card without errors. The arguments are None if there are findings."""
    assert card.spec
    fields = FieldExporter(card)
    nodes, arguments = NodeExporter(card, fields), None
    for site in card.constants:
        if TODAY in card.reach(card.code_of(site).references):
            fields.refuse(site.path, unknown_date())
    try:
        with deep_recursion():
            arguments = _arguments(card, request, nodes)
        if not fields.findings:
            _check_as_plain_card(arguments, request, nodes, fields)
    except OutOfWork:
        message = "exporting this card takes too long, so the formulas from here on were not tried"
        fields.report(fields.place, message, "use larger steps, or fewer powers, roots and logarithms")
    except TooLarge:
        size, place = fields.largest
        message = f"as a plain card, the spec has more than the {MAX_SPEC_BYTES:,} bytes that the host takes"
        fields.report(place, message, f"this is its largest text, at {size:,}; `round` is much shorter than `money`")
    if fields.findings or arguments is None:
        return None, once_each(fields.findings)
    if card.spec.path[len(request.path) :] == ("source",):
        return {"source": json_text(arguments.pop("spec"))} | arguments, []
    return arguments, []


def _arguments(card: FormulaCard, request: Request, nodes: NodeExporter) -> dict[str, Any]:
    """A `source` becomes a `spec`."""
    assert card.spec
    templates = templates_of(card, request.settings, locate=lambda fields: fields)
    own = templates | {"controls": templates["nodes"]}
    written = {key: own.get(key, value) for key, value in card.spec.raw.items() if key not in _ONLY_WITH_FORMULAS}
    spec = nodes.top_object(written, record_of(Spec), card.spec.path)
    if "state" in spec:
        spec["state"] = {name: start_for_host(card.controls[name], value) for name, value in card.state.items()}
    _move_long_description(spec)
    if card.spec.path == request.path:
        return spec
    arguments: dict[str, Any] = {"spec" if key == "source" else key: value for key, value in request.value.items()}
    if card.ask:
        own = templates["ask"] | templates["submit"] | {"submitLabel": templates["submit"]["label"]}
        written = {key: own.get(key, value) for key, value in card.ask.raw.items()}
        arguments["ask"] = nodes.top_object(written, record_of(Ask), card.ask.path)
    return arguments | {"spec": spec}


def _move_long_description(spec: dict[str, Any]) -> None:
    """It allows only short expressions, and a `text` node long ones."""
    shape, text = record_of(Spec).fields["description"].shape, spec.get("description", "")
    assert isinstance(shape, RichString) and shape.longest
    sizes = (length(embed.expression.text) for embed in parse_rich_text(text).embeds)
    if length(text) > shape.longest or max(sizes, default=0) > shape.longest_expression:
        spec["controls"] = [{"kind": "text", "text": spec.pop("description")}, *spec.get("controls", ())]


def _check_as_plain_card(arguments: Any, request: Request, nodes: NodeExporter, fields: FieldExporter) -> None:
    """The host's own rules have the last word, as on the counts of nodes and rows."""
    if spec_size(arguments.get("spec", arguments)) > MAX_SPEC_BYTES:
        raise TooLarge
    document = Document(Excerpt(json_text(arguments)))
    plain = Request(document, (), document.root.value, request.settings, request.tool, request.is_call)
    for error in (finding for finding in check_card(plain)[1] if finding.severity == "error"):
        fields.report(nodes.origin_of(arguments, error.path, request.path), f"in a plain card, {error.message}")
