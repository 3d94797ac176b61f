"""A report's tables as CSV, XML, HTML or PDF."""

import csv
from collections.abc import Callable, Mapping, Sequence
from html import escape
from io import StringIO
from itertools import accumulate, batched
from textwrap import wrap
from typing import Any

Tables = Mapping[str, tuple[Sequence[str], Sequence[Sequence[Any]]]]
"""The columns and the rows of each section."""
TITLE = "Uptime report"
PAGE_LINES, PAGE_COLUMNS = 58, 185


def _text(value: Any) -> str:
    return "" if value is None else "".join(it if it.isprintable() else " " for it in str(value))


def _csv(tables: Tables) -> bytes:
    """An empty line parts the sections. A spreadsheet would run a cell that starts like a formula."""
    writer = csv.writer(out := StringIO())
    for place, (columns, rows) in enumerate(tables.values()):
        writer.writerows([[], columns] if place else [columns])
        writer.writerows([f"'{it}" if it.startswith(tuple("=+-@")) else it for it in map(_text, row)] for row in rows)
    return out.getvalue().encode()


def _tag(name: str, *inside: str) -> str:
    return f"<{name}>{''.join(inside)}</{name}>"


def _cell(name: str, value: Any) -> str:
    return _tag(name, escape(_text(value)))


def _xml(tables: Tables) -> bytes:
    sections = (
        _tag(name, *(_tag("row", *map(_cell, columns, row, strict=True)) for row in rows))
        for name, (columns, rows) in tables.items()
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_tag("report", *sections)}\n'.encode()


def _html(tables: Tables) -> bytes:
    parts = ['<!doctype html><meta charset="utf-8">', _tag("title", TITLE), _tag("h1", TITLE)]
    for name, (columns, rows) in tables.items():
        lines = (
            _tag("tr", *(_cell("td" if place else "th", it) for it in row))
            for place, row in enumerate([columns, *rows])
        )
        parts += [_tag("h2", name), _tag("table", *lines)]
    return "\n".join(parts).encode()


def _pdf(tables: Tables) -> bytes:
    """Lines of Courier, which every reader has, on A4 pages. It has only the Western European letters."""
    lines = [TITLE]
    for name, (columns, rows) in tables.items():
        lines += ["", name, *(it for row in [columns, *rows] for it in wrap(" | ".join(map(_text, row)), PAGE_COLUMNS))]
    pages = list(batched(lines, PAGE_LINES, strict=False))
    kids = b" ".join(b"%d 0 R" % (4 + 2 * it) for it in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%b]/Count %d/MediaBox[0 0 842 595]/Resources<</Font<</F 3 0 R>>>>>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    escapes = str.maketrans({it: f"\\{it}" for it in "\\()"})
    for page in pages:
        shown = "".join(f"({it.translate(escapes)})'\n" for it in page).encode("cp1252", "replace")
        stream = b"BT /F 7 Tf 9 TL 30 570 Td\n%bET" % shown
        objects.append(b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(objects) + 2))
        objects.append(b"<</Length %d>>\nstream\n%b\nendstream" % (len(stream), stream))
    parts = [b"%PDF-1.4\n", *(b"%d 0 obj\n%b\nendobj\n" % it for it in enumerate(objects, start=1))]
    *offsets, end = accumulate(map(len, parts))
    parts += [b"xref\n0 %d\n0000000000 65535 f \n" % len(parts), *(b"%010d 00000 n \n" % it for it in offsets)]
    return b"".join(parts) + b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, end)


FORMATS: dict[str, tuple[str, Callable[[Tables], bytes]]] = {
    "pdf": ("application/pdf", _pdf),
    "csv": ("text/csv; charset=utf-8", _csv),
    "xml": ("application/xml", _xml),
    "html": ("text/html; charset=utf-8", _html),
}
