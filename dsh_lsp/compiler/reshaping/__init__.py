"""Fixes that need the whole node or card. They replace those of single fields, which could only drop what is wrong."""

from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.reshaping import charts, content, nodes
from dsh_lsp.compiler.reshaping.properties import without_property
from dsh_lsp.compiler.walk import MAX_SHOWN
from dsh_lsp.model.findings import Finding

# Each takes a card, a node and the key that a finding is at or below. The first fix wins.
_RESHAPES = (
    *(charts.from_records, charts.from_other_series, charts.from_matrix),
    *(nodes.other_kind, nodes.range_as_bounds, nodes.progress_of_total, nodes.opposite_condition),
    *(nodes.marked_options, nodes.current_step, nodes.data_from_state, nodes.template_for_items),
    *(content.into_own_text, content.into_neighbour),
)


def reshape(card: Card, findings: list[Finding]) -> None:
    nodes_at, texts_at = {node.path: node for node in card.nodes}, {site.path: site.rich.text for site in card.sites}
    for index, finding in enumerate(findings[: 2 * MAX_SHOWN]):
        path, fix = finding.path, None
        if finding.place.part == "string" and path in texts_at:
            fix = without_property(card, finding.place, texts_at[path])
        elif node := next(filter(None, (nodes_at.get(path[:size]) for size in reversed(range(len(path))))), None):
            key = str(path[len(node.path)])
            fix = next(filter(None, (each(card, node, key) for each in _RESHAPES if node.kind)), None)
        if fix:
            has_advice = finding.help and not (finding.fix and finding.fix.title == finding.help)
            findings[index] = finding._replace(fix=fix, help=finding.help if has_advice else fix.title)
