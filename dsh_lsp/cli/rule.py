"""`dsh-lsp rule`."""

import textwrap
from argparse import Namespace

from dsh_lsp.analysis.rules import all_rules, paragraphs
from dsh_lsp.cli.terminal import FINE
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code, nearest


def run(options: Namespace) -> int:
    rules = all_rules()
    if options.code is None:
        width = max(map(len, rules))
        print("\n".join(f"{rule.code:<{width}}  {rule.severity:<7}  {paragraphs(rule)[0]}" for rule in rules.values()))
    elif rule := rules.get(options.code):
        blocks = [f"{rule.code} ({rule.severity})", *(textwrap.fill(text, 100) for text in paragraphs(rule))]
        examples = (("Wrong", rule.wrong), ("Right", rule.right))
        print(
            "\n\n".join(blocks + [f"{title}:\n\n{textwrap.indent(text, '    ')}" for title, text in examples if text])
        )
    else:
        near = nearest(options.code, rules)
        hint = f"did you mean {code(near)}?" if near else "`dsh-lsp rule` lists them"
        raise DshError(f"there is no rule {code(options.code)}; {hint}")
    return FINE
