"""The fixer for each fact that the compiler reports."""

from typing import Any

from dsh_lsp.compiler import facts
from dsh_lsp.fixes import addresses, constants, keys, names, values, wrappers
from dsh_lsp.fixes.reshaping import reshaped
from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, Remove, unsafe_fix


def _unless_reshaped(fixer: Fixer) -> Fixer:
    """A fix for the whole payload or node comes first, since one for a single field could only drop what is wrong."""

    def advise(finding: Finding, fact: Any, scene: Scene) -> Advice | Fix | None:
        return wrappers.around_owner(fact, scene) or reshaped(finding.path, scene) or fixer(finding, fact, scene)

    return advise


FIXERS: dict[type, Fixer] = {
    facts.BadValue: _unless_reshaped(values.bad_value),
    facts.UnknownKey: _unless_reshaped(keys.unknown_key),
    facts.MissingKey: _unless_reshaped(keys.missing_key),
    facts.BadStart: values.bad_start,
    facts.KindUnderOtherKey: keys.kind_under_other_key,
    facts.UnknownKind: keys.unknown_kind,
    facts.ChartAsKind: keys.chart_as_kind,
    facts.NodeAsColumn: wrappers.node_as_column,
    facts.TooDeep: wrappers.one_level_less,
    facts.SpecAsArguments: wrappers.spec_as_arguments,
    facts.NotAPayload: wrappers.not_a_payload,
    facts.BadName: names.bad_name,
    facts.ItemNamedLikeControl: names.bad_name,
    facts.RepeatedId: names.repeated_id,
    facts.UnknownItemLabel: names.unknown_item_label,
    facts.UnknownName: names.unknown_name,
    facts.UnknownStateKey: constants.unknown_state_key,
    facts.BadAddress: addresses.bad_address,
    facts.InsecureImage: addresses.insecure_image,
    facts.RepeatedReply: lambda finding, fact, scene: unsafe_fix("remove this reply", Remove(finding.path)),
}
