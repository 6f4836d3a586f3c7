"""Answering a whole folder or pairs file, streamed, on every core or on a cluster."""
