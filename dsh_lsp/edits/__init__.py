"""Changes to a text that the editor and the command line share: fixes, renames and layout."""
