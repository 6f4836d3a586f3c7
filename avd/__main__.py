"""`python -m avd`."""

from avd.cli.main import main

main(prog_name="avd")
