"""The recipe for the shipped `fusion` models."""
