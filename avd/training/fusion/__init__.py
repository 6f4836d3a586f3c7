"""Fitting `fusion`."""
