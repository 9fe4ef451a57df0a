"""The only description of every node and tool: checks, completion, hover, schema and reference derive from it."""
