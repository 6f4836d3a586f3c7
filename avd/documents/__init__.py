"""From files to the text that is compared."""
