"""The one error that users are meant to see."""


class AvdError(Exception):
    """Bad input or a refused request. The message names the file or value, and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
