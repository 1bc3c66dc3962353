"""Find the titles and the header of a sheet, and make a table of the rows below."""

import re
from collections.abc import Callable, Collection

import numpy as np

from netmine.core.arrays import Array, owners
from netmine.core.errors import some
from netmine.io.options import Options
from netmine.io.tables.cells import BLANK, TEXT, Cells, Texts
from netmine.io.tables.sheet import Sheet
from netmine.io.tables.table import Table, distinct_names, error_at, key
from netmine.io.tables.values import MISSING, NUMBER
from netmine.io.tables.writer import ESCAPED

_SAMPLE = 200
_MOST_TITLES = 20
_DECIMAL = re.compile(r"-?\d+([.,])(\d\d?|\d{4,})")  # where the mark cannot be for thousands


def table_of(
    sheet: Sheet,
    options: Options,
    known: Collection[str],
    is_data: Callable[[list[str]], bool] = lambda row: False,
    is_header: Callable[[Cells], bool | None] = lambda cells: None,
    ragged: bool = False,
    square: bool = False,
) -> Table:
    """Make a table of a sheet without titles. `known` has the keys of likely column names.

    `is_data` may recognise a first row, and `is_header` has the last word before the user is
    asked. `ragged` lets rows leave out their last cells. `square` is for a matrix, in which a
    blank column may be a node's.
    """
    cells, notes = sheet.cells, list(sheet.notes)
    named = options.header
    if named is None:
        named = _has_header(cells, known, is_data)
        if named is None and (named := is_header(cells)) is None:
            raise cells.source.error(
                f"cannot tell whether {some(cells.row(0), 4)} are column names or data. Pass "
                "header=True or header=False.",
                cells.lines[0],
            )
        if named and not square and not any(key(cell) in known for cell in cells.row(0)):
            notes.append(f"Line {cells.lines[0]} is the header; header=False reads it as data.")
    if named and not square and len(again := _repeats_of_header(cells)):
        notes.append(f"Skipped the repeated header on lines {some(cells.lines[again], 5)}.")
        cells = cells.without(again)
    names = cells.row(0) if named else _commented_names(sheet, known)
    body = cells.between(1) if named else cells
    if names and _is_named_by_rows(names, body):
        names = ["", *names]
        notes.append("The header is one cell short, so the first column is taken for row names.")
    grid = _grid(body, names, ragged)
    blank = [not name for name in names] + [True] * (grid.shape[1] - len(names))
    kept = [i for i in range(grid.shape[1]) if not (blank[i] and _is_blank(grid[:, i]))]
    if square and len(kept) < len(grid) <= grid.shape[1]:
        kept = list(range(len(grid)))
    names = distinct_names([_unescaped(names[i]) if i < len(names) else "" for i in kept])
    columns = {name: cells.column(grid[:, i]) for name, i in zip(names, kept, strict=True)}
    if "\0'" in "\0".join(cells.texts):
        notes += _unescape(columns)
    lines, error = body.lines, error_at(cells.source, body.lines)
    decimal = options.decimal or sheet.decimal or _likelier_decimal(sheet) + "?"
    return Table(columns, len(grid), error, decimal, not all(blank), lines, sheet.comments, notes)


def without_titles(
    sheet: Sheet, known: Collection[str], is_data: Callable[[list[str]], bool] = lambda row: False
) -> Sheet:
    """Skip the titles above a table, remarks among its rows, and empty columns before it."""
    cells, notes = sheet.cells, sheet.notes
    if not len(cells.lines):
        raise cells.source.error("the file has no rows of data. Export it again.")
    width = int(np.bincount(cells.widths[:_SAMPLE][::-1][: max(1, len(cells.lines) - 1)]).argmax())
    top = [cells.row(row) for row in range(min(_MOST_TITLES, len(cells.lines)))]
    first = 0
    like_r = sheet.starts_quoted or sheet.separator == "\t"  # and unlike a title of a few words
    heads_row_names = like_r and _is_named_by_rows(top[0], cells.between(1))
    while (
        first + 1 < len(top)
        and not heads_row_names
        and not is_data(top[first])
        and _is_title(cells, top, first, width, known)
    ):
        first += 1
    if first:
        title = " ".join(filter(None, top[first - 1]))[:60]
        notes += (f"Skipped the title above line {cells.lines[first]}: {title!r}.",)
        cells = cells.between(first)
    if len(remarks := _remarks(cells, width, sheet.separator)):
        notes += (f"Skipped the comments on lines {some(cells.lines[remarks], 5)}.",)
        cells = cells.without(remarks)
        if not len(cells.lines):
            raise cells.source.error("the file has only comments. Export it again.")
    while cells.codes[0] == BLANK and _is_blank(cells.codes[cells.offsets[:-1]]):
        codes = np.delete(cells.codes, cells.offsets[:-1])
        cells = cells._replace(codes=codes, offsets=cells.offsets - np.arange(len(cells.offsets)))
    return sheet._replace(cells=cells, notes=notes)


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text))


def _likelier_decimal(sheet: Sheet) -> str:
    """Return the mark that any column shows to be decimal, or else the one the separator hints."""
    shown = {found[1] for found in map(_DECIMAL.fullmatch, sheet.cells.texts[:_SAMPLE]) if found}
    if len(shown) == 1 and sheet.separator != ",":
        return shown.pop()
    return "," if sheet.separator == ";" else "."


def _is_title(
    cells: Cells, top: list[list[str]], row: int, width: int, known: Collection[str]
) -> bool:
    """Judge one of the `top` rows of a table whose rows mostly have `width` cells."""
    filled = [cell for cell in top[row] if cell]
    n_known = [sum(key(cell) in known for cell in line) for line in top]
    spans_table = len(filled) >= width - 1 and (len(filled) > 1 or width == 1)
    if (n_known[row] and spans_table) or n_known[row] == max(n_known[row:]) > 1:
        return False  # the header
    if is_number(filled[0]) or _recurs(cells, row, filled[0], nearby=top[row + 1 :]):
        return False  # data, perhaps faulty
    if len(filled) == 1:
        return width > 1 or any(n_known[row + 1 : row + 4])
    if any(n > 1 or (n and len(filled) < width) for n in n_known[row + 1 :]):
        return True  # the header is still to come
    names_of_columns = len(top[row]) == width - 1 and width > 3
    return len(top[row]) != width and not names_of_columns and not any(map(is_number, filled[1:2]))


def _recurs(cells: Cells, row: int, text: str, nearby: list[list[str]]) -> bool:
    """Tell whether a text stands again below a row, other than in a title like it."""
    found = np.flatnonzero(cells.texts == text)
    repeats = sum([cell for cell in line if cell] == [text] for line in nearby)
    below = cells.codes[cells.offsets[row + 1] :]
    return bool(len(found) and np.count_nonzero(below == TEXT + found[0]) > repeats)


def _remarks(cells: Cells, width: int, separator: str) -> Array:
    """Return the rows that start as comments do, and are no rows of the table."""
    joined = "\0".join(cells.texts)
    if "\0#" not in joined and "\0%" not in joined:
        return np.empty(0, int)
    marks = [TEXT + i for i, text in enumerate(cells.texts) if text[:2] in ("#", "%", "# ", "% ")]
    rows = np.flatnonzero(np.isin(cells.codes[cells.offsets[:-1]], marks))
    texts = [[cell for cell in cells.row(row) if cell] for row in rows]
    lone = [len(row) < min(width, 2) or separator == " " for row in texts]
    return rows[(np.array(lone, bool) & (rows > 0)) | (cells.widths[rows] != width)]


def _has_header(
    cells: Cells, known: Collection[str], is_data: Callable[[list[str]], bool]
) -> bool | None:
    first = cells.row(0)
    names = [cell for cell in first if key(cell) in known]
    if len(names) > 1 or (names and not is_data(first) and not _recurs(cells, 0, names[0], [])):
        return True
    if is_data(first):
        return False
    below = [cells.row(row) for row in range(1, min(_SAMPLE, len(cells.lines)))]
    columns = [[row[i] for row in below if i < len(row) and row[i]] for i in range(len(first))]
    pairs = [(cell, column) for cell, column in zip(first, columns, strict=True) if cell]
    if columns[0] and not first[0]:
        return True  # as above the row numbers that pandas and R write
    words = [cell for cell, _ in pairs if not is_number(cell) and cell.lower() not in MISSING]
    if any(_recurs(cells, 0, word, []) for word in words[:2]):
        return False
    if words == first and _is_named_by_rows(first, cells.between(1)):
        return True
    if len(pairs) > 2 and all(is_number(cell) and _are_numbers(rest) for cell, rest in pairs[:2]):
        return False
    if any(cell in words and _are_numbers(column) for cell, column in pairs):
        return True
    if any(_looks_like(cell, column) for cell, column in pairs) or (not below and not words):
        return False
    return None


def _repeats_of_header(cells: Cells) -> Array:
    """Return the rows at which the header stands again, as in files that were joined."""
    header = cells.codes[: cells.offsets[1]]
    if header.max() <= BLANK:
        return np.empty(0, int)
    column = int(np.argmax(header > BLANK))
    places = np.flatnonzero(cells.codes == header[column])[1:] - column
    rows = np.searchsorted(cells.offsets, places)
    rows = rows[(cells.offsets[rows] == places) & (rows > 0)]
    return np.array([row for row in rows if cells.row(row) == cells.row(0)], int)


def _are_numbers(column: list[str]) -> bool:
    present = [cell for cell in column if cell.lower() not in MISSING]
    return bool(present) and all(map(is_number, present))


def _looks_like(cell: str, column: list[str]) -> bool:
    """Tell whether a cell is a number, address or numbered name, like those below it."""

    def shape(text: str) -> str:
        if is_number(text) or text.lower() in MISSING:
            return "0"
        return "@" if "@" in text else text[0] if text[0] == "#" else re.sub(r"\d+", "0", text)

    return shape(cell) in map(shape, column)


def _commented_names(sheet: Sheet, known: Collection[str]) -> list[str]:
    """Return the names in a last comment such as "# source target time", if there is one."""
    comment = sheet.comments.strip().rpartition("\n")[2].lstrip("#% \t")
    names = [
        name.strip()
        for name in re.split(r"[,;\t]" if re.search("[,;\t]", comment) else " +", comment)
    ]
    fits = len(names) == sheet.cells.offsets[1] and sum(key(name) in known for name in names) > 1
    return names if fits else []


def _is_named_by_rows(names: list[str], body: Cells) -> bool:
    """Tell whether the header has no cell above a first column of row names, as R writes it."""
    if not len(body.lines) or not all(names) or (body.widths != len(names) + 1).any():
        return False
    grid = body.grid(len(names) + 1)
    if len(grid) == len(names) and body.text(grid[0, 0]) in names:
        return True
    return bool((grid[:, 0] < TEXT).all() and (np.diff(grid[:, 0]) > 0).all()) and not (
        _is_blank(grid[:, -1]) or grid[0, 0] != 1
    )


def _grid(body: Cells, names: list[str], ragged: bool) -> Array:
    """Return the codes as a matrix. Blank cells beyond the last column do not count."""
    widths = body.widths
    if not len(widths):
        return body.grid(len(names))
    if widths.min() == widths.max() and len(names) in (0, widths[0]):
        return body.grid(widths[0])
    filled = np.flatnonzero(body.codes != BLANK)
    rows = owners(body.offsets)[filled]
    used = np.zeros(len(widths), np.int64)
    used[rows] = filled - body.offsets[rows] + 1  # the last one stays
    room = len(names) or int(widths.max() if ragged else np.bincount(widths).argmax())
    width = max(min(used.max(), room), *(i + 1 for i, name in enumerate([*names, ""]) if name), 1)
    if (bad := (used > room) | ((widths < width) & (not ragged))).any():
        row = int(np.argmax(bad))
        remedy = "Complete the row; if it is the last, the file may be truncated."
        if used[row] > room:
            remedy = "Put quotes around a cell that holds the separator."
        message = f"expected {width} cells, but found {widths[row]}: {some(body.row(row), 6)}."
        raise body.source.error(f"{message} {remedy}", body.lines[row])
    return body.grid(width)


def _is_blank(codes: Array) -> bool:
    return bool(len(codes) == 0 or (codes[0] == BLANK and (codes == BLANK).all()))


def _unescaped(text: str) -> str:
    return text[1:] if text[:1] == "'" and ESCAPED.match(text) else text


def _unescape(columns: dict[str, object]) -> list[str]:
    """Undo what `write_table` does to text that a spreadsheet would run."""
    changed = []
    for name, column in columns.items():
        if isinstance(column, Texts):
            texts = np.array(list(map(_unescaped, column.distinct)), object)
            if (texts != column.distinct).any():
                distinct, numbers = np.unique(texts, return_inverse=True)
                columns[name] = Texts(column.spread(numbers, -1), distinct)
                changed.append(name)
    note = f"Removed the apostrophe that guards text from spreadsheets in {some(changed)}."
    return [note] if changed else []
