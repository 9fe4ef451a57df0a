"""A card with formulas to a plain card that the host takes."""
