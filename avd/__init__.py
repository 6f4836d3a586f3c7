"""Authorship verification."""
