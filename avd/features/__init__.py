"""From text to hashed, countable features."""
