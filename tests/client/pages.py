from pathlib import Path

import dsh_lsp

CLIENT = Path(dsh_lsp.__file__).parent / "client"


def program_of(payload, *, formulas):
    """The program of a card, as JSON text."""
    return dsh_lsp.compile(payload, formulas=formulas).json


def sent(page):
    """The one message that the card has sent."""
    page.locator(".success").wait_for()
    [message] = page.evaluate("messages")
    return message
