"""Find two columns of numbers in the lines of a CSV file. Rows are indexed by their line number."""

import csv
import io
from typing import Any

import numpy as np
import pandas as pd

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."]
LIKE_A_NUMBER = r"[-−+($£€<>≤≥~ ]*[.,]?\d(?!/[a-z])"  # but not a unit, such as 1/s
NUMBER = r"[+-]?(([1-9]\d{0,2}([, '’]\d{3})+|\d+)(\.\d*)?|\.\d+)(e[+-]?\d+)?"  # perhaps in threes
TOTAL = r"(?i).*(totals?|sum|average|mean)\b"
AS_TEXT = {"dtype": str, "na_filter": False, "skip_blank_lines": False, "skipinitialspace": True}


def tidy(text: str) -> str:
    return " ".join(text.replace("−", "-").casefold().split())


def split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))


def refuse(cells: Any, why: str) -> None:
    for (line, name), cell in cells.items():
        raise ValueError(f"Line {line}, column {name!r}: {cell!r} {why}")


def find_header(lines: list[str], names: list[str]) -> tuple[int, str, list[int]]:
    """Return the index of the line that holds the names, its separator, and their columns."""
    for row, line in enumerate(lines[:1000]):
        for separator in ",;\t|":
            cells = list(enumerate(split(line, separator)))
            x, t = (
                [k for k, cell in cells if cell.strip() == name]
                or [k for k, cell in cells if tidy(cell) == tidy(name)]
                for name in names
            )
            if x and t:
                if len(x + t) > 2 or x == t:
                    raise ValueError(f"{names} must name two different columns, once each")
                return row, separator, x + t
    raise ValueError(
        f"None of the first 1,000 lines has both column names, {names}. The file begins "
        f"{[line[:80] for line in lines[:3]]}. Check the spelling, and save it as 'CSV UTF-8'"
    )


def parse(lines: list[str], header: int, separator: str, last: int) -> Any:
    """Return the rows under the header as text, if all are whole up to column `last`."""
    body, width = lines[header:], len(split(lines[header], separator))
    room = range(1 + max(line.count(separator) for line in body))
    try:
        table = pd.read_csv(io.StringIO("\n".join(body)), sep=separator, names=room, **AS_TEXT)
    except pd.errors.ParserError as error:
        line = header + 1 + np.argmax([line.count('"') % 2 for line in body])
        raise ValueError(f'A quote (") is never closed, perhaps on line {line}') from error
    table = table.loc[:, (table != "").any() | (table.columns <= last)]
    breaks = table.map(lambda cell: cell.count("\n"))
    table.index = header + 1 + (1 + breaks.sum(axis=1)).cumsum().shift(fill_value=0)
    for row, k in np.argwhere(breaks):  # a note may have several lines, but may not hold a row
        if table.iat[row, k].count(separator) >= max(last, table.columns[k]):
            raise ValueError(f'Line {table.index[row]}: a quote (") takes in the rows below it')
    table = table[(table != "").any(axis=1)].iloc[1:]

    # A spare cell may be a note. But if it pushes a number out of place, a cell was split in two.
    numeric = table.apply(lambda column: column.str.match(LIKE_A_NUMBER)).astype(bool)
    lengths = np.array([len(split(lines[line - 1], separator)) for line in table.index] or [0])
    unusual = np.outer(lengths > max(width, np.median(lengths)), numeric.mean() < 0.5)
    for line in table.index[(numeric & (unusual | (table.columns >= width))).any(axis=1)]:
        raise ValueError(
            f"There are more cells than names on line {line}. Name every column, and put "
            f"quotes round any cell that holds a {separator!r}"
        )
    return table


def are_units(row: Any) -> bool:
    return not (row.str.match(LIKE_A_NUMBER).any() or row.isin(MISSING).all())


def to_plain_digits(cells: Any, separator: str, decimal: str | None) -> Any:
    """Return the cells as Python writes numbers, under the one decimal mark that fits them all."""
    signs = cells.str.extract("([$£€])")[0].dropna()
    refuse(signs[signs != signs.groupby(level=1).transform("first")], "mixes two currencies")
    text = cells.str.replace(" ?[$£€] ?", "", regex=True)
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # an accountant's minus
    readings = {".": text, ",": text.str.translate(str.maketrans(",.", ".,"))}
    fits = {mark: readings[mark].str.fullmatch(NUMBER) for mark in decimal or ".,"}
    mark = max(fits, key=lambda mark: fits[mark].sum())
    advice = "Remove units and notes, use one decimal mark, and turn dates into years or days"
    refuse(cells[~fits[mark]], f"is not a plain number. {advice}")
    if not decimal and all(fit.all() for fit in fits.values()):
        # A point could be a thousands mark only where commas are not the separator.
        unclear = cells[text.str.contains("," if separator == "," else "[.,]")]
        refuse(unclear, 'may have a decimal or a thousands mark. Pass decimal="." or decimal=","')
    digits = readings[mark].str.replace("[, '’]", "", regex=True)
    refuse(cells[np.isinf(digits.map(float))], "is too large for a float")
    return digits.unstack()


def refuse_totals(table: Any, digits: Any) -> None:
    """Refuse a row that is a total or an average, if it is called one or is the last of several."""
    named = table.loc[digits.index].apply(lambda column: column.str.match(TOTAL)).any(axis=1)
    plain, lines = digits[~named].map(float), digits.index[named]
    for line in [*lines[:5], *lines[-5:], *digits.index[4:][-1:]]:
        row, above = digits.loc[line].map(float), plain.loc[: line - 1]
        rounding = 0.5 * 0.1 ** digits.loc[line].str.partition(".")[2].str.len() + 1e-3 * abs(row)
        totals = [above.sum(), above.mean(), plain.sum()] if named[line] else [above.sum()]
        if (np.fmin.reduce([abs(row - total) for total in totals]) <= rounding).all():
            raise ValueError(f"Line {line} is a total or an average of other rows. Delete it")
