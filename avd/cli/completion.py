"""`avd completion`."""

import click
from click.shell_completion import shell_complete


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes avd's commands in a shell.

    \b
    bash:  eval "$(avd completion bash)"    in ~/.bashrc
    zsh:   eval "$(avd completion zsh)"     in ~/.zshrc
    fish:  avd completion fish | source     in ~/.config/fish/config.fish
    """
    shell_complete(context.find_root().command, {}, "avd", "_AVD_COMPLETE", f"{shell}_source")
