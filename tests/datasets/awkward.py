"""Seeded tables with awkward first rows, last rows and headers, and their files."""

import csv
import io
from dataclasses import dataclass
from math import nan

import numpy as np
import openpyxl

WORDS = ["hen", "Zoë", "north", "F", "a, b", "x; y", 'say "hi"', "“CAFÉ”", "two\nlines"]
STAND_INS = ["<0.5", "unknown", "n.d.", "", "NA"]


@dataclass
class Sheet:
    """Lines of cells, and which lines, counted from 1, are the header and the data."""

    lines: list[list]
    header: int | None
    data: list[int]

    @property
    def others(self):
        places = range(1, len(self.lines) + 1)
        return [k for k in places if k != self.header and k not in self.data]


def pick(random, *options):
    return options[random.integers(len(options))]


def column(random, kind, n):
    if kind == "word":
        return [pick(random, *WORDS) for _ in range(n)]
    if kind == "code":
        return [f"R{201 + k}" for k in range(n)]
    if kind == "whole":
        return random.integers(-50, 10 ** random.integers(2, 8), n).tolist()
    size, places = 10.0 ** random.integers(-2, 6), pick(random, 1, 2, 3, 3, 12)
    return np.round(size * random.uniform(0.5, 9, n), places).tolist()


def sheet(random):
    n, width = random.integers(4, 14), random.integers(2, 7)
    kinds = [
        pick(random, "word", "code", "whole", "real", "real") for _ in range(width)
    ]
    rows = [list(row) for row in zip(*(column(random, kind, n) for kind in kinds))]
    numeric = [kind in ("whole", "real") for kind in kinds]
    for row in (rows[0], rows[-1]):
        how = pick(random, "plain", "plain", "stand-ins", "lone", "total")
        if how == "stand-ins" and not numeric[0]:
            row[:] = [
                pick(random, *STAND_INS) if x else c for c, x in zip(row, numeric)
            ]
        if how == "lone":
            row[1:] = [""] * (width - 1)
        if how == "total" and not numeric[0]:
            row[0] = "Total"  # the oil company
    titles = pick(
        random,
        None,
        [f"size {k}" for k in range(width)],
        [f"size {k} (w;h)" for k in range(width)],
        ["name"] + [""] * (width - 1),
        ["", *(f"x{k}" for k in range(1, width))],
        [400 + 10 * k if x else "sample" for k, x in enumerate(numeric)],
        [2019 + k if x else "place" for k, x in enumerate(numeric)],
    )
    pad = pick(random, [], [""] * (width - 1))
    above = pick(
        random, [], [], [["Results", *pad]], [["Results", *pad], []], [["# hi"]]
    )
    units = [pick(random, "kg", "[m]", "°C", "furlongs") if x else "" for x in numeric]
    head = [titles, *[units] * (any(units) and random.random() < 0.2)] if titles else []
    sums = [
        sum(c for c in cells if not isinstance(c, str)) if x else "Total"
        for cells, x in zip(zip(*rows), numeric)
    ]
    below = pick(
        random, [], [], [[], ["Source: us", *pad]], [sums] * (not all(numeric))
    )
    start = len(above) + len(head) + 1
    header = len(above) + 1 if titles else None
    return Sheet([*above, *head, *rows, *below], header, [*range(start, start + n)])


def as_csv(sheet, random):
    """The file, the options that say how it is written, and its text's line numbers."""
    separator, decimal = pick(random, ",", ";", "\t", "|"), pick(random, ".", ",")
    thousands = pick(random, "", "", ",") if decimal == "." else pick(random, "", ".")

    def text(cell):
        if isinstance(cell, str):
            return cell
        return f"{cell:,}".translate({ord(","): thousands, ord("."): decimal})

    out, starts = io.StringIO(), {}
    style = {
        "lineterminator": pick(random, "\n", "\r\n"),
        "quoting": pick(random, 0, 1),
    }
    for k, cells in enumerate(sheet.lines, 1):
        starts[k] = out.getvalue().count("\n") + 1
        csv.writer(out, delimiter=separator, **style).writerow(map(text, cells))
    encoding = pick(random, "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le")
    options = {"separator": separator, "decimal": decimal}
    return out.getvalue().encode(encoding), options, starts


def as_workbook(sheet, random):
    """Some of its numbers are typed in as text, with a decimal comma."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    for cells in sheet.lines:
        is_typed = [isinstance(c, float) and random.random() < 0.1 for c in cells]
        book.active.append(
            [str(c).replace(".", ",") if t else c for c, t in zip(cells, is_typed)]
        )
    book.save(content)
    starts = {k: k for k in range(1, len(sheet.lines) + 1)}
    return content.getvalue(), {"decimal": ","}, starts


def number_in(cell, decimal):
    """What a reader who is told the decimal mark makes of a cell that came back."""
    if not isinstance(cell, str):
        return cell
    other = ".,".replace(decimal, "")
    try:
        return float(cell.replace(other, "").replace(decimal, "."))
    except ValueError:
        return nan
