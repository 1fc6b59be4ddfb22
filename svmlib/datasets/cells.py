"""What the text in a table's cells means: gaps, and numbers as people write them."""

import re
from collections.abc import Iterable
from math import nan

GAPS = frozenset(
    ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>"]
)
# Among words these could be a category; among numbers they can only be a gap.
GAP_AMONG_NUMBERS = re.compile(r"(?i)[-–—.]+|n\.?/?a\.?|nan|none|null|missing|#.+[!?]")
STAND_IN = re.compile(r"(?i)[<>≤≥~]=? ?[-\d.,]+|unknown|n\.?d\.?|err|tb[acd]|pending")
# A postcode's zeros matter, and a float would lose the end of a long identifier.
CODE = re.compile(r"^(0[0-9]+|-?[0-9]{16,})$", re.M)
ACCOUNTANTS_MINUS = re.compile(r"\(([0-9][0-9., ]*)\)|([0-9][0-9., ]*)-")
SPACES = " \u00a0\u202f\u2009'’"


class Stored(str):
    """A number as a workbook holds it: its point is a point, whatever the text's is."""


def _pattern(decimal: str, other: str) -> re.Pattern:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}{SPACES}][0-9]{{3}})+"
    digits = rf"(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return re.compile(rf"(?ia)[-+−]?(?:(?:{digits})(?:e[-+]?[0-9]+)?|inf(?:inity)?)")


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
PLAIN = {
    decimal: str.maketrans({decimal: ".", "−": "-"} | dict.fromkeys(other + SPACES))
    for decimal, other in (".,", ",.")
}


def is_gap(cell: str) -> bool:
    """Whether it is a gap, given that its column holds numbers."""
    return cell in GAPS or bool(GAP_AMONG_NUMBERS.fullmatch(cell))


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether it is neither a number nor what people write where one should be."""
    is_amount = is_number(cell) or ACCOUNTANTS_MINUS.fullmatch(cell)
    return not (is_amount or is_gap(cell) or STAND_IN.fullmatch(cell))


def value(cell: str, decimal: str) -> float:
    """Its number, or NaN. In accounts, (5) and 5- are −5."""
    if isinstance(cell, Stored):
        return float(cell)
    if NUMBER[decimal].fullmatch(cell):
        plain = cell.translate(PLAIN[decimal])
        is_whole = len(plain) < 19 and plain.lstrip("+-").isdigit()
        return int(plain) if is_whole else float(plain)
    owed = ACCOUNTANTS_MINUS.fullmatch(cell)
    return -value(owed[1] or owed[2], decimal) if owed else nan


def values(cells: Iterable[str], decimal: str) -> list[float] | None:
    """Their numbers, unless one is neither a number nor a gap."""
    found = []
    for cell in cells:
        found.append(number := value(cell, decimal))
        if number != number and not is_gap(cell):
            return None
    return found


def gaps_among_words(words: set[str]) -> frozenset[str]:
    """Beside other short codes, such as EU, "NA" is North America or Namibia."""
    are_codes = all(re.fullmatch("[A-Z]{2,5}", word) for word in words - GAPS)
    is_short = any(len(word) == 2 for word in words - GAPS - {"NO", "OK"})
    return GAPS - {"NA"} if are_codes and is_short else GAPS
