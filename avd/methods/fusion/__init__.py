"""`fusion`, the default method: docs/fusion.md describes it."""
