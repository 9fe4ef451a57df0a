"""Plain data that every other package uses: findings, fixes, rules and settings."""
