"""The daemon: it schedules the engine's work for many clients, and publishes the results."""
