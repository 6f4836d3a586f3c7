"""The parts of the screens that scroll or take keys."""
