"""The functions that need code in both interpreters. `client/` has the same, and stored programs call them by name.

Their arguments have been checked against their records. One that raises `ArithmeticError` or `ValueError` has no value.
"""
