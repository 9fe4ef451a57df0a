"""The lints of a card with formulas. They share what they can with those of a plain card."""
