"""Fixes that rearrange a whole node, where it is written in another library's way."""

from dsh_lsp.fixes.reshaping import charts, content, nodes
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.model.fixes import Fix
from dsh_lsp.model.places import JsonPath

# Each takes a node, the key that a finding is at or below, and the scene. The first fix wins.
_RESHAPES = (
    charts.from_records,
    charts.from_other_series,
    charts.from_matrix,
    nodes.other_kind,
    nodes.range_as_bounds,
    nodes.live_progress,
    nodes.progress_of_total,
    nodes.opposite_condition,
    nodes.always_hidden,
    nodes.marked_options,
    nodes.current_step,
    nodes.data_from_state,
    nodes.template_for_items,
    content.into_own_text,
    content.into_neighbour,
)


def reshaped(path: JsonPath, scene: Scene) -> Fix | None:
    node = scene.card.node_at(path[:-1]) if path else None
    if node is None or not node.kind:
        return None
    key = str(path[len(node.path)])
    return next(filter(None, (reshape(node, key, scene) for reshape in _RESHAPES)), None)
