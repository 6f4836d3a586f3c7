"""What avtui knows of the workspace. Nothing here draws."""
