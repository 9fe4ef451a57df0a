"""`expand`: a card with formulas as a plain card that shows the same. Nothing imports this until it is asked for.

`inlining` turns a formula's code into a `graph` over the controls, `lowering` writes that with the host's operators,
and `fields`, `nodes` and `card` put the results together. Each step raises `CannotLower` where it cannot be right.
"""
