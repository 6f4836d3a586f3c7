"""The terminal review desk."""
