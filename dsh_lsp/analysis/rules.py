"""Every rule, by its code. Each is defined beside the check that reports it."""

import pkgutil
import re
from functools import cache
from importlib import import_module

from dsh_lsp.model.findings import Rule

_PACKAGES = ("syntax", "compiler", "lints")
# The rest of these packages would bring in the compiler of formulas, which is slow to import.
_MODULES = ("analysis.payload", "analysis.recognition", "analysis.silencing", "semantics.rules")
_SEVERITIES = ("error", "warning", "hint")


@cache
def all_rules() -> dict[str, Rule]:
    """Returns every rule by its code: errors first, then warnings, then hints."""
    packages = [import_module(f"dsh_lsp.{name}") for name in _PACKAGES]
    names = [module.name for p in packages for module in pkgutil.iter_modules(p.__path__, p.__name__ + ".")]
    modules = [import_module(name) for name in names + [f"dsh_lsp.{name}" for name in _MODULES]]
    rules = {value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    return {rule.code: rule for rule in sorted(rules, key=lambda r: (_SEVERITIES.index(r.severity), r.code))}


def paragraphs(rule: Rule) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", rule.explanation)]


def rule_markdown(rule: Rule) -> str:
    examples = [f"{title}:\n\n```json\n{text}\n```" for title, text in (("Wrong", rule.wrong), ("Right", rule.right))]
    return "\n\n".join(paragraphs(rule) + (examples if rule.wrong else []))
