"""CSV that a spreadsheet opens with its accents intact, and in which no text is a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Spreadsheets take a file without this mark for a legacy code page.
_MARK = "\ufeff"
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def csv_header(columns: Iterable[str]) -> str:
    """The start of a file. Write it and the rows as UTF-8, with `newline=""`."""
    return _MARK + csv_row(columns)


def csv_row(cells: Iterable[object]) -> str:
    """One line, with its line end. Numbers stay numbers, and None is an empty cell."""
    row = [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells]
    # Quoted, a cell stays whole in a spreadsheet that also splits at semicolons and tabs.
    splits = any(isinstance(cell, str) and (";" in cell or "\t" in cell) for cell in row)
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC if splits else csv.QUOTE_MINIMAL).writerow(row)
    return line.getvalue()


def unguard(cell: str) -> str:
    """The text that `csv_row` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
