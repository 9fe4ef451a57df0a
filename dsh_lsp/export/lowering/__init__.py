"""Saying one formula in the host's expressions, which have no functions and no names for results.

With no way to name a result, the cost of a rewrite is how many copies of its operand it makes.
"""
