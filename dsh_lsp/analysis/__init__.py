"""A text to its payloads, each with its tree, findings and program. Every front end reads one of these."""
