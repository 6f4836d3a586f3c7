"""The `avd` command: one module a subcommand."""
