"""Plain data that every other package speaks: findings, fixes, rules and settings."""
