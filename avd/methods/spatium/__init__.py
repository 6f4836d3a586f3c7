"""SPATIUM-L1 (Kocher and Savoy, PAN 2015)."""
