"""What compiles but shows wrong, a file per family of rules. A false alarm costs more than a miss."""
