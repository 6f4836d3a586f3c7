"""The two themes. Same and different are blue-green and orange-red, apart for most eyes."""

from textual.theme import Theme

DARK = Theme(
    "avd-dark",
    primary="#5b9bd5",
    secondary="#a884e8",
    accent="#e0b050",
    success="#2bb5a0",
    warning="#c9a227",
    error="#f0603c",
    foreground="#dde1e8",
    background="#14171d",
    surface="#1b2029",
    panel="#252c38",
    variables={"frame": "#3a4354"},
)
LIGHT = Theme(
    "avd-light",
    primary="#2f74c0",
    secondary="#8250df",
    accent="#c26a00",
    success="#00967f",
    warning="#b08800",
    error="#f0431c",
    foreground="#1f2530",
    background="#fbfaf7",
    surface="#f1efe9",
    panel="#e4e1d8",
    dark=False,
    variables={"frame": "#bdbab0"},
)
