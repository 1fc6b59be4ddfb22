"""Adding a column to one sheet of a workbook.

A library that loads and saves a workbook drops its formulas' values, and whatever it
does not know, such as pivot tables. So the cells go straight into the sheet's XML
(ECMA-376, part 1, 18.3), and each other part is copied as it is.
"""

import re
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import fromstring
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>.*?</\1c>)", re.DOTALL)
PLACE = re.compile(r"""\sr=["']([A-Z]*)(\d+)""")
MERGE_END = re.compile(r"""mergeCell ref=["']\w+:([A-Z]+)(\d+)""")
EXTENTS = re.compile(r"""<(\w+:|)dimension\b[^>]*/>""")


def with_column(
    content: bytes, sheet: str, column: int, added: dict[int, Any]
) -> bytes:
    """`added` has a value for some rows. Rows and the empty column count from 1."""
    source, result = ZipFile(BytesIO(content)), BytesIO()
    xml, number = source.read(part := _part_of(source, sheet)).decode(), 0
    ends = {letters for letters, row in MERGE_END.findall(xml) if int(row) in added}
    # A cell inside a merged one would be hidden.
    column = max([column, *(_number(end) + 1 for end in ends)])
    name = _letters(column)

    def extended(row: re.Match) -> str:
        nonlocal number
        prefix, attributes, cells = row[1], row[2], row[3] or ""
        number = int(place[2]) if (place := PLACE.search(attributes)) else number + 1
        if number not in added:
            return row[0]
        before, after = list[str](), list[str]()
        for k, cell in enumerate(CELL.finditer(cells), 1):
            at = _number(place[1]) if (place := PLACE.search(cell[2])) else k
            if at != column:  # from that column on, cells hold only formats
                (before if at < column else after).append(cell[0])
        new = _cell(prefix, f"{name}{number}", added[number])
        attributes = re.sub(r"""\sspans=["'][^"']*.""", "", attributes)
        inside = "".join([*before, new, *after])
        return f"<{prefix}row{attributes}>{inside}</{prefix}row>"

    # The stated extents are optional, and would now be wrong.
    xml = ROW.sub(extended, EXTENTS.sub("", xml, count=1))
    with ZipFile(result, "w", ZIP_DEFLATED) as archive:
        for each in source.namelist():
            archive.writestr(each, xml if each == part else source.read(each))
    return result.getvalue()


def _part_of(archive: ZipFile, sheet: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
    about = next(each.attrib for each in sheets if each.get("name") == sheet)
    key = next(value for title, value in about.items() if title.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _letters(column: int) -> str:
    higher, last = divmod(column - 1, 26)
    return (_letters(higher) if higher else "") + chr(ord("A") + last)


def _number(letters: str) -> int:
    return 26 * _number(letters[:-1]) + ord(letters[-1]) - ord("@") if letters else 0


def _cell(p: str, place: str, value: Any) -> str:
    """`p` is the file's prefix for its tags. Text is marked as text, so never runs."""
    if isinstance(value, str):
        text = escape(re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f]", " ", value))
        kind, inside = "inlineStr", f"<{p}is><{p}t>{text}</{p}t></{p}is>"
    else:
        kind, inside = (
            "b" if isinstance(value, bool) else "n",
            f"<{p}v>{value + 0}</{p}v>",
        )
    return f'<{p}c r="{place}" t="{kind}">{inside}</{p}c>'
