"""Scoring answers against the truth."""
