"""The only description of every node and tool. Checks, completion, hover, the schema and the reference derive from it."""
