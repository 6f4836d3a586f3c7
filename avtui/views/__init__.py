"""Plain functions from what is known, and a width, to lines of text."""
