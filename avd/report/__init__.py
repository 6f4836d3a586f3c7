"""Printable reports, and bundles from which a result can be computed again."""
