"""How the shipped models are built from the corpora in ../shared/data."""
