def to_scalar(*_: object) -> None:
    return None
