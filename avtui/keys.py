"""Every key. The help, the key bar, the command palette and the manual are made from these."""

from textual.binding import Binding
from textual.keys import format_key


def _key(keys: str, action: str, label: str, explanation: str) -> Binding:
    """`label` stands in the key bar and the palette; `explanation` in the help.

    With priority, a key has acted before the next is routed. Without, a quickly typed "/flagged"
    would send its f to the table.
    """
    return Binding(keys, action, label, tooltip=explanation, id=action, priority=True)


MOVING = (
    _key("j,down", "move(1)", "down", "Down a line"),
    _key("k,up", "move(-1)", "up", "Up a line"),
    _key("ctrl+f,pagedown", "turn(1)", "page down", "Down a page"),
    _key("ctrl+b,pageup", "turn(-1)", "page up", "Up a page"),
    _key("ctrl+d", "turn(0.5)", "half down", "Down half a page"),
    _key("ctrl+u", "turn(-0.5)", "half up", "Up half a page"),
    _key("g,home", "end(-1)", "top", "To the top"),
    _key("G,end", "end(1)", "bottom", "To the bottom"),
)
PANES = (
    _key("tab", "app.focus_next", "pane", "To the next pane"),
    _key("shift+tab", "app.focus_previous", "previous pane", "To the previous pane"),
)
MONITOR = (
    _key("enter", "open", "open", "Open the problem, or show the term in context"),
    _key("slash", "filter", "filter", "Filter by name, verdict or review state"),
    _key("escape", "clear_filter", "clear", "Clear the filter"),
    _key("s", "sort", "sort", "Sort by doubt, name, age, words or review state"),
    _key("S", "reverse", "reverse", "Reverse the order"),
    _key("F", "follow", "follow", "Follow new results as they arrive"),
    _key("b", "bell", "bell", "Ring the bell for new results"),
    _key("e", "events", "events", "Show all events, and files that fit no layout"),
    _key("t", "truth", "truth", "Reveal the labels in truth.txt, AUC, c@1 and mistakes"),
    _key("D", "demo", "demo", "Open the demo, from an empty folder"),
)
PROBLEM = (
    _key("1", "tab(0)", "terms", "The terms, and totals by family"),
    _key("2", "tab(1)", "texts", "The texts side by side"),
    _key("3", "tab(2)", "methods", "The three methods side by side"),
    _key("4", "tab(3)", "standing", "Where the score falls, leads and copies"),
    _key("5", "tab(4)", "record", "Decisions, notes, and what the result rests on"),
    _key("l,right", "next_tab(1)", "next tab", "The next tab"),
    _key("h,left", "next_tab(-1)", "previous tab", "The previous tab"),
    _key("enter", "open", "context", "Show the term in context in both texts"),
    _key("p", "passage", "passage", "To the next shared passage, in both texts"),
    _key("w", "stretch", "stretch", "To the next stretch of a long unknown"),
    _key("J", "step(1)", "next problem", "The next problem in the table"),
    _key("K", "step(-1)", "previous problem", "The previous problem in the table"),
    _key("escape", "back", "back", "Back to the table"),
)
DECIDING = (
    _key("n", "next", "next", "To the next unreviewed problem, most doubtful first"),
    _key("c", "decide('confirmed')", "confirm", "Confirm: you accept the finding"),
    _key("f", "decide('flagged')", "flag", "Flag: it needs following up"),
    _key("d", "decide('dismissed')", "dismiss", "Dismiss: no action is needed"),
    _key("a", "note", "note", "Add a note"),
    _key("u", "undo", "undo", "Undo your last decision or note"),
    _key("r", "report('problem')", "report", "Write an HTML report on the problem"),
    _key("R", "report('workspace')", "workspace report", "Write an HTML report on the workspace"),
    _key("B", "report('bundle')", "bundle", "Freeze the problem in a bundle, for an appeal"),
)
GENERAL = (
    _key("m", "app.method", "method", "Switch method: fusion, spatium, eer"),
    _key("T", "app.toggle_dark", "theme", "Switch between the dark and light themes"),
    _key("colon,ctrl+p", "app.command_palette", "commands", "Search all commands"),
    _key("question_mark", "app.help", "help", "Show the keys"),
    _key("q", "app.quit", "quit", "Quit"),
)
INTERRUPT = Binding("ctrl+c,ctrl+q", "quit", priority=True)

GROUPS = {
    "Decide and report": DECIDING,
    "In the table": MONITOR,
    "In a problem": PROBLEM,
    "Anywhere": GENERAL,
    "Move": MOVING + PANES,
}
_NAMES = {"enter": "enter", "pageup": "pgup", "pagedown": "pgdn"}


def names(binding: Binding) -> list[str]:
    """The keys of a binding, as printed on a keyboard."""
    return [_NAMES.get(key) or format_key(key) for key in binding.key.split(",")]
