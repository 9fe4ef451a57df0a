"""Fixes that look at a whole node. They replace those of single fields, which could only drop what does not fit."""

from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.reshaping import charts, content, nodes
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
    by_path = {node.path: node for node in card.nodes}
    for index, finding in enumerate(findings[: 2 * MAX_SHOWN]):
        path = finding.path
        node = next((by_path[path[:size]] for size in reversed(range(len(path))) if path[:size] in by_path), None)
        if node is None or not node.kind:
            continue
        key = str(path[len(node.path)])
        if fix := next(filter(None, (each(card, node, key) for each in _RESHAPES)), None):
            has_advice = finding.help and not (finding.fix and finding.fix.title == finding.help)
            findings[index] = finding._replace(fix=fix, help=finding.help if has_advice else fix.title)
