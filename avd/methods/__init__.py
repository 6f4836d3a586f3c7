"""The verification methods. They know nothing of files, sockets or screens."""
