"""The plugin's section of DSH's system prompt: the instructions for any model, and then what holds only in DSH."""

from dsh_lsp.plugin.prompt import instructions

_IN_DSH = """\
## Cards in this conversation

- A card appears below your answer when your turn ends. Several cards may follow each other.
- The card works out its figures for the reader. Do not calculate them yourself or repeat them in your text.
- If a result asks you to correct a card, call the tool again with the whole card and the same title.
- After `ask_with_ui`, end your turn. The reader's values come as a message that starts with `[Intelligent UI]`."""

_OUTPUT_POLICIES = {
    "cards-first": "- Answer with a card whenever there is something to compare, calculate, choose, chart or follow "
    "step by step, in place of a Markdown table or a long list. Keep plain text for short facts and conversation.",
    "balanced": "- Answer with a card where changing its values, or seeing a chart, helps the reader. "
    "Where text is enough, write text.",
}


def prompt_sections(*, formulas: bool) -> dict[str, str]:
    """The section for each value of the setting `outputPolicy`, which may change while Python runs."""
    shared = f"{instructions(formulas=formulas)}\n\n{_IN_DSH}"
    return {policy: f"{shared}\n{advice}" for policy, advice in _OUTPUT_POLICIES.items()}
