"""Safe text, bars and styles: what every view is drawn with."""
