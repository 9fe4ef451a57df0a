"""The fixer for each fact that the compiler reports."""

from dsh_lsp.compiler import facts
from dsh_lsp.fixes import addresses, constants, keys, names, values, wrappers
from dsh_lsp.fixes.scene import Fixer
from dsh_lsp.model.fixes import Remove, unsafe_fix

FIXERS: dict[type, Fixer] = {
    facts.BadValue: values.bad_value,
    facts.UnknownKey: keys.unknown_key,
    facts.MissingKey: keys.missing_key,
    facts.BadStart: values.bad_start,
    facts.KindUnderOtherKey: keys.kind_under_other_key,
    facts.UnknownKind: keys.unknown_kind,
    facts.ChartAsKind: keys.chart_as_kind,
    facts.NodeAsColumn: wrappers.node_as_column,
    facts.TooDeep: wrappers.one_level_less,
    facts.SpecAsArguments: wrappers.spec_as_arguments,
    facts.EmptyBesideCard: wrappers.empty_beside_card,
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
