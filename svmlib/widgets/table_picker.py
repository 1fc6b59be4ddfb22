"""The part of the form that opens a file, and answers the reader's questions."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import ipywidgets as ipw

from svmlib.datasets.raw import Question, Source, read_bytes
from svmlib.datasets.records import Record
from svmlib.datasets.table_file import TableFile
from svmlib.scenes.controls import Menu
from svmlib.tables.columns import counted
from svmlib.widgets.controls import Upload, button, labelled, widget_for
from svmlib.widgets.notices import notice, preview

SEPARATORS = {
    "commas": ",",
    "semicolons": ";",
    "tabs": "\t",
    "bars": "|",
    "spaces": " ",
}
MENUS: dict[str, dict] = {
    "header": {"It is the header": True, "It is data": False},
    "separator": {f"Divide at {name}": mark for name, mark in SEPARATORS.items()},
    "decimal": {"Decimal point: 1,234.5": ".", "Decimal comma: 1.234,5": ","},
}
WRAPPING = {"flex_flow": "row wrap", "align_items": "center"}


class TablePicker(ipw.VBox):
    """Holds one `file`, or None, and calls `changed` whenever it has tried to read."""

    def __init__(
        self,
        label: str,
        changed: Callable[[], None],
        guard: Callable[[ipw.HTML], AbstractContextManager],
    ) -> None:
        self.file: TableFile | None = None
        self._changed, self._guard, self._is_showing = changed, guard, False
        self._source, self._given = ("", b""), dict[str, Any]()
        self.name = _text_box(label, "a file's name, then Enter")
        self.name.continuous_update = True  # or Enter would come before the name
        self.name.on_msg(lambda *_: self._open_named())  # `on_submit` is deprecated
        self.upload = Upload(description="Upload", tooltip="For files under 10 MB")
        self.upload.observe(lambda _: self._open_upload(), "value")
        self.status, self.preview = ipw.HTML(), ipw.HTML()
        self.answers = ipw.Box(layout=WRAPPING)
        self.options = {
            option: widget_for(Menu(option, {"work it out": "", **choices}))
            for option, choices in MENUS.items()
        }
        self.options["encoding"] = _text_box("encoding", "such as cp1250")
        self.options["sheet"] = _text_box("sheet", "its name")
        self.options["skip"] = _text_box("skip", "line numbers, such as 1, 2")
        for option, control in self.options.items():
            control.observe(lambda _, option=option: self._obey(option), "value")
        self._panel = ipw.Box([*self.options.values()], layout=WRAPPING)
        self._panel.layout.display = "none"
        top = [self.name, button("Open", self._open_named), self.upload]
        top.append(button("How it is read", self._toggle, "The reader's options"))
        parts = [ipw.Box(top, layout=WRAPPING), self.status, self.answers, self._panel]
        super().__init__([*parts, self.preview])

    def choose(self, source: Source) -> None:
        self._source, self._given = ("", b""), {}
        self._let_go()
        with self._guard(self.status):
            self._source = read_bytes(source)
            self._read()

    def ask(self, question: Question) -> None:
        self.status.value = notice("question", question.doubt)
        self.answers.children = [
            button(_label(option, value), partial(self._answer, option, value))
            for option, values in question.answers.items()
            for value in values
        ]

    def _open_named(self) -> None:
        self.choose(self.name.value.strip().strip('"'))

    def _open_upload(self) -> None:
        if self.upload.value:
            self.name.value = ""
            self.choose(self.upload.take())

    def _toggle(self) -> None:
        layout = self._panel.layout
        layout.display = None if layout.display else "none"

    def _obey(self, option: str) -> None:
        """Read again, as the user has set one of the options."""
        if self._is_showing or not self._source[0]:
            return
        value = self.options[option].value
        if option != "skip":
            self._answer(option, None if value == "" else value)
        elif re.fullmatch(r"[\d\s,;]*", value, re.ASCII):
            self._answer(option, [int(line) for line in re.findall(r"\d+", value)])
        else:
            self._let_go()
            self.status.value = notice(
                "error", "skip takes line numbers, such as 1, 2."
            )

    def _answer(self, option: str, value: Any) -> None:
        self._given[option] = value
        self._let_go()
        with self._guard(self.status):
            self._read()

    def _let_go(self) -> None:
        """So that no earlier table is mistaken for the one that is being opened."""
        self.file, self.preview.value, self.answers.children = None, "", ()
        self._show(self._given)
        self._changed()

    def _read(self) -> None:
        try:
            self.file = file = TableFile(*self._source, **self._given)
        except Question as question:
            return self.ask(question)
        layout = file.layout
        lines = sorted(line for line, why in layout.skipped.items() if why != "empty")
        odd = [r for r in layout.rows if "kept" in layout.doubts.get(r.line, "")][:5]
        self.status.value, self.preview.value = _told(file, odd), preview(file.frame)
        self.answers.children = [
            button(_label("skip", [k]), partial(self._answer, "skip", [*lines, k]))
            for k in (row.line for row in odd)
        ]
        self._show(self._given | {"skip": lines})
        self._changed()

    def _show(self, values: dict[str, Any]) -> None:
        self._is_showing = True
        for option, control in self.options.items():
            value = "" if values.get(option) is None else values[option]
            control.value = ", ".join(map(str, value)) if option == "skip" else value
        self._is_showing = False


def _told(file: TableFile, odd: list[Record]) -> str:
    """Which file this is, what was skipped, and the rows that may not be data."""
    rows, columns = file.frame.shape
    held = f"{file.name}, sheet {file.sheet}" if file.sheet else file.name
    held += f": {counted(rows, 'row')} and {counted(columns, 'column')}."
    asked = [f"Skipped as you asked: {_lines(sorted(file.skip))}."] if file.skip else []
    quoted = [
        f"Line {r.line} is “{' | '.join(filter(None, r.cells))[:60]}”." for r in odd
    ]
    if notes := [*asked, *file.notes, *quoted]:
        text = " ".join([*notes, "To change anything, press “How it is read”."])
        return notice("done", held) + notice("note", text)
    return notice("done", held)


def _text_box(label: str, hint: str) -> ipw.Text:
    return ipw.Text(placeholder=hint, continuous_update=False, **labelled(label))


def _label(option: str, value: Any) -> str:
    if option in MENUS:
        return next(text for text, each in MENUS[option].items() if each == value)
    if option != "skip":
        return f"Read {option} {value}"
    return f"Skip {_lines(value)}" if value else "Skip no line"


def _lines(numbers: list[int]) -> str:
    shown = numbers if len(numbers) < 9 else [*numbers[:7], "…", numbers[-1]]
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, shown))}"
