"""Saving and loading the playground, from Python and with its buttons."""

import csv
import re
from pathlib import Path

import ipywidgets as ipw
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from svmlib import datasets, widgets
from svmlib.scenes.playground.presets import PRESETS
from tests.helpers import STORED
from tests.widgets import test_playground
from tests.widgets.test_explorers import require_no_error
from tests.widgets.test_playground import choose, dots, menus, point, press

play = test_playground.play


@pytest.fixture
def tomorrow(play):
    """A second playground in the same folder."""
    other = widgets.playground()
    yield other
    require_no_error(other)
    other.close()


def buttons(widget):
    if widget.layout.display == "none":
        return {}
    if isinstance(widget, ipw.Button):
        return {widget.description: widget}
    children = getattr(widget, "children", ())
    return {name: b for child in children for name, b in buttons(child).items()}


def click(play, label, name=None):
    """Press a button, with this name in the box. Returns what the playground says."""
    play._files.box.value = name or play._files.box.value
    buttons(play)[label].click()
    return play._files.status.value


def add(play, label, at):
    press(play, str(label))
    point(play, "down", at)
    point(play, "up", at)


def screen(play):
    """The picture without its cursor, the readout, the points and every control."""
    play._on_event({"type": "rest"})
    frame = play.canvas.frame
    marks = [mark for mark in frame["panels"][0]["marks"] if mark.get("label") != ""]
    frame = frame | {"panels": frame["panels"][0] | {"marks": marks}}
    values = {name: control.value for name, control in play.controls.items()}
    return frame, values, play.X.tolist(), play.y.tolist(), play._brush.options


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def rewrite(path, old, new):
    text = path.read_text("utf-8-sig")
    assert re.search(old, text)
    path.write_text(re.sub(old, new, text), "utf-8")


@pytest.mark.parametrize(
    "values",
    [
        {"preset": "blobs", "kernel": "linear", "hard": True, "solver": "quadprog"},
        {"preset": "iris", "model": "NuSVC", "nu": 0.2, "strategy": "ovr"},
        {"model": "LinearSVC", "loss": "squared_hinge", "linear_solver": "sgd"},
        {"preset": "sine", "epsilon": 0.1, "gamma": 1000, "C": 0.001},
        {"preset": "sine", "stepping": True, "step": 105},
        {"model": "OneClassSVM", "kernel": "poly", "degree": 2, "coef0": -0.3},
        {"preset": "XOR", "balanced": True, "C": 1e5},
        {"preset": "empty"},
    ],
    ids=str,
)
def test_the_same_screen_comes_back_another_day(play, tomorrow, values):
    choose(play, **values)
    add(
        play, 4, play._scene.board.state.limits[:, 1] - 0.01
    )  # a new view would be wider
    before = screen(tomorrow)
    tomorrow.load(play.save())
    assert screen(tomorrow) == screen(play)
    tomorrow.undo()
    assert screen(tomorrow) == before


def test_load_gives_the_last_save_and_nothing_is_overwritten(play, tomorrow):
    assert click(play, "Save") == "Saved points.csv"
    first, written = screen(play), folder()
    add(play, 2, (2, 1.4))
    choose(play, model="NuSVC", kernel="poly")
    assert click(play, "Save") == "Saved points-2.csv"
    last = screen(play)
    choose(play, preset="sine", kernel="linear")
    for each in (play, tomorrow):
        told = click(each, "Load")
        assert told == "Loaded 61 points from points-2.csv, under NuSVC."
        assert screen(each) == last
    assert "from points.csv" in click(tomorrow, "Load points.csv")
    assert screen(tomorrow) == first and "Load points.csv" not in buttons(tomorrow)
    assert click(tomorrow, "Save") == "Saved points-3.csv"
    assert "from points-2.csv" in click(tomorrow, "Load", "points-2.csv")
    play.load("points.csv")  # a program gets the very file that it names
    assert screen(play) == first and written.items() <= folder().items()


def test_the_last_save_is_found_past_gaps_and_past_nine(play, tomorrow):
    for _ in range(10):
        click(play, "Save")
    for name in ("points.csv", "points-4.csv"):
        Path(name).unlink()
    assert "from points-10.csv" in click(tomorrow, "Load")
    assert click(tomorrow, "Save") == "Saved points-11.csv"
    assert play.save().name == "points.csv"
    assert "from points.csv" in click(play, "Load")


def test_a_file_of_your_own_is_not_mistaken_for_a_later_save(play):
    for name, x in (("site.csv", 1), ("site-2.csv", 2)):
        Path(name).write_text(f"x,y,class\n{x},0,a\n5,5,b\n", "utf-8")
    play.save("site-2024.csv")
    assert "from site.csv" in click(play, "Load", "site.csv") and play.X[0, 0] == 1
    assert click(play, "Save") == "Saved site-3.csv"
    assert "from site-3.csv" in click(play, "Load")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("fig.png", {"fig.png": b"\x89PNG", "fig.csv": b"class"}),
        ("fig.PDF", {"fig.PDF": b"%PDF", "fig.csv": b"class"}),
        ("fig.jpg", {"fig.png": b"\x89PNG", "fig.csv": b"class"}),
        ("book.xlsx", {"book.csv": b"class"}),
        (" run 1.5 ", {"run 1.5.csv": b"class"}),
        ("a[1].txt", {"a[1].txt": b"class"}),
        ("  ", {"points.csv": b"class"}),
    ],
)
def test_a_file_holds_what_its_name_says(play, tomorrow, typed, written):
    choose(play, preset="circles")
    told = click(play, "Save", typed)
    assert folder().keys() == written.keys()
    for name, start in written.items():
        assert name in told and start in folder()[name][:30]
    click(tomorrow, "Load", typed)
    assert screen(tomorrow) == screen(play)


def test_a_program_cannot_put_points_in_a_picture_either(play):
    assert play.save("fig.png") == Path("fig.csv")
    assert play.save("mine.dat") == Path("mine.dat")


@pytest.mark.parametrize("label", ["Save", "Load", "Export figure"])
def test_a_wrong_name_is_explained(play, label):
    assert "Check the name" in click(play, label, "nowhere/points.csv")
    assert "no file 'lost.csv'" in click(play, "Load", "lost.csv")
    assert not folder() and len(play.X) == 60


def test_points_without_classes_get_a_model_that_suits_them(play):
    assert "under SVR" in click(play, "Load", str(STORED / "points-sine-0.1.csv"))
    assert menus(play) == ("your own", "SVR") and play.model is not None
    play.load(STORED / "points-iris-0.1.csv")
    assert menus(play) == ("your own", "SVC")
    choose(play, model="OneClassSVM")
    Path("cloud.csv").write_text("0,0.5\n1,2\n3,1\n", "utf-8")
    play.load("cloud.csv")
    assert menus(play) == ("your own", "OneClassSVM") and len(play.X) == 3


@pytest.mark.parametrize("label", [4, 5])
def test_a_class_added_to_the_iris_keeps_its_number_in_both_formats(play, label):
    choose(play, preset="iris")
    add(play, label, (2, 3))
    y, looks = play.y, dots(play.figure)
    old = (STORED / "points-iris-0.1.csv").read_bytes() + b"2.0,3.0,class %d" % label
    Path("old.csv").write_bytes(old)
    for path in (play.save(), "old.csv"):
        choose(play, preset="moons")
        play.load(path)
        assert_array_equal(play.y, y)
        assert dots(play.figure) == looks


def test_a_class_with_no_points_left_keeps_its_place(play, tomorrow):
    choose(play, preset="iris")
    path = play.save()
    rewrite(path, r".*,setosa,\n", "")
    tomorrow.load(path)
    assert set(tomorrow.y) == {2, 3} and tomorrow._brush.label == "class 1 (setosa)"


@pytest.mark.parametrize(
    "names",
    [
        ["007", "1.50", "1.5"],
        ["NA", "null", "True"],
        ["=1+1", "'quoted", "-x"],
        ['a, "b"; c', "50% + 2", "käse 猫"],
        ["class", "# 1", "class 1"],
    ],
    ids=range(5),
)
def test_names_come_back_as_they_were(play, tomorrow, names):
    choose(play, preset="three blobs")
    play.set_points(play.X, np.array(names)[play.y - 1])
    tomorrow.load(play.save())
    assert screen(tomorrow) == screen(play) and {*names} < {*dots(tomorrow.figure)}


def test_other_programs_read_the_points_and_run_none_of_the_text(play, tomorrow):
    Path("mine.csv").write_text("=A1,# of eggs,kind\n0.1,2,@a\n-3,4.5,+b\n", "utf-8")
    play.load("mine.csv")
    path = play.save()
    for table in (pd.read_csv(path), datasets.read_table(path)):
        assert_array_equal(table.iloc[:, :2], play.X)
        assert table.shape == (2, 4) and table.columns[2] == "class"
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert [header[0], *(row[2] for row in rows)] == ["'=A1", "'@a", "'+b"]
    tomorrow.load(path)
    assert screen(tomorrow) == screen(play)
    assert tomorrow.figure.panels[0].x.label == "=A1"


RESAVED = {
    "by pandas, with its index": lambda table, path: table.to_csv(path),
    "in Germany": lambda table, path: table.to_csv(
        path, sep=";", decimal=",", index=False, encoding="cp1252"
    ),
    "as Unicode text": lambda table, path: table.to_csv(
        path, sep="\t", index=False, encoding="utf-16", quoting=csv.QUOTE_ALL
    ),
    "as a workbook": lambda table, path: table.to_excel(path, index=False),
    "with remarks": lambda table, path: table.assign(why="?").to_csv(path, index=False),
    "with no last commas": lambda table, path: path.write_text(
        "My flowers\n\n" + table.to_csv(index=False).replace(",\n", "\n"), "utf-8"
    ),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_save_outlasts_a_spreadsheet(play, tomorrow, how):
    choose(play, preset="iris", kernel="linear", C=10)
    path = Path("again.xlsx" if "workbook" in how else "again.csv")
    RESAVED[how](pd.read_csv(play.save()), path)
    tomorrow.load(path)
    assert screen(tomorrow) == screen(play)


def test_sorting_the_header_in_among_the_points_loses_none(play, tomorrow):
    choose(play, kernel="poly")
    path = play.save()
    path.write_text(
        "\n".join(sorted(path.read_text("utf-8-sig").splitlines())), "utf-8"
    )
    tomorrow.load(path)
    assert sorted(tomorrow.X.tolist()) == sorted(play.X.tolist())
    assert tomorrow.model.kernel == "poly"


def test_other_points_under_a_saved_header_get_their_own_view_and_name(play):
    path = play.save()
    rewrite(path, r"(?s)\n.*", "\n100,100,a\n200,150,b\n")
    play.load(path)
    low, high = play.figure.panels[0].x.limits
    assert low < 100 < 200 < high and menus(play) == ("your own", "SVC")


@pytest.mark.parametrize(
    ("old", "new", "message", "nu"),
    [
        ("kernel=rbf", "kernel=wavelet", "skipped: kernel=wavelet", 0.5),
        (r" C=\S+", " C=nan", "skipped: C=nan", 0.5),
        (r" gamma=\S+", " gamma=1e9", "skipped: gamma=1e9", 0.5),
        ("degree=3", "degree=2.5 colour=red", "skipped: degree=2.5, colour=red", 0.5),
        ("hard=False", "hard", "skipped: hard=", 0.5),
        (r"preset=\S+", "preset=stars", "skipped: preset=stars", 0.5),
        (r"left=\S+", "left=far", "skipped: left=far", 0.5),
        (" epsilon=.*", "", "lacks some settings.*: epsilon, gamma", 0.5),
        (r" class2=\S+", "", "lost the numbers of some classes", 0.5),
        (" 2: .*", " 2", "lacks some settings", 0.3),
        ("svmlib.*", "???", "no settings that can be read", 0.3),
        ("playground 2", "playground 3", "format 3, from a later svmlib", 0.3),
    ],
)
def test_damaged_settings_are_named_and_lose_no_points(
    play, tomorrow, old, new, message, nu
):
    choose(play, preset="iris", model="NuSVC", nu=0.5)
    path = play.save()
    rewrite(path, old, new)
    with pytest.warns(UserWarning, match=message):
        tomorrow.load(path)
    assert_array_equal(tomorrow.X, play.X)
    assert_array_equal(tomorrow.y, play.y)
    assert tomorrow.controls["nu"].value == nu and tomorrow.model is not None
    assert re.search(f"Loaded 100 points.*{message}", click(tomorrow, "Load"))


def test_a_later_format_whose_points_cannot_be_read_says_why(play):
    Path("new.csv").write_text("a,b,c,d,svmlib playground 7: x=1\n1,2,3,4,\n", "utf-8")
    with pytest.raises(ValueError, match="format 7, from a later svmlib"):
        play.load("new.csv")


@pytest.mark.parametrize("cell", ["#DIV/0!", "", "about 1"])
def test_a_damaged_point_is_named_and_never_skipped(play, cell):
    path = play.save()
    rewrite(path, r"\n0\.035,", f"\n{cell},")
    with pytest.raises(ValueError, match=r"Line 3 of points\.csv"):
        play.load(path)


@pytest.mark.parametrize("preset", PRESETS)
def test_points_come_back_as_they_were_saved(play, preset):
    choose(play, preset=preset)
    X, y, path = play.X, play.y, play.save()
    play.set_points([[5, 5]])
    play.load(path)
    assert_array_equal(play.X, X)
    assert_array_equal(play.y, y)
    play.undo()
    assert play.X.tolist() == [[5, 5]]


def test_the_stored_format_still_opens(play, tmp_path):
    text = "\ufeffx₁,x₂,class\r\n0.5,-1.0,class 3\r\n2.0,1e-05,class 1\r\n"
    (tmp_path / "old.csv").write_bytes(text.encode())
    play.load("old.csv")
    assert (play.X.tolist(), play.y.tolist()) == ([[0.5, -1], [2, 1e-5]], [3, 1])


@pytest.mark.parametrize(
    "content",
    [
        b"1.5,2,a\n3,4,b",
        b"\xef\xbb\xbfx,y,class\r\n\r\n 1.5 , 2 ,a\r\n,,\r\n3,4,b\r\n",
        "Länge;y;Art\n1,5;2;a\n3;4;b\n".encode("cp1252"),
        "x\ty\tclass\n1.5\t2\ta\n3\t4\tb\n".encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it(play, tmp_path, content):
    (tmp_path / "mine.csv").write_bytes(content)
    play.load("mine.csv")
    assert (play.X.tolist(), play.y.tolist()) == ([[1.5, 2], [3, 4]], [1, 2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x,y,c\n1,2,a\n3,oops,b\n", "Point 2"),
        (b"1,2,a\n3,4\n", "Line 2"),
        (b"1,2,3,4\n", "two columns"),
        (b"1,nan,a\n", "Point 1"),
        (b"".join(b"1,2,c%d\n" % k for k in range(9)), "5 classes"),
        (b"1,2,a\n" * 6000, "5,000 points"),
        (bytes(range(256)), "Line \\d"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_explained_and_changes_nothing(play, tmp_path, content, message):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        play.load("bad.csv")
    assert len(play.X) == 60


def test_nothing_is_overwritten_and_labels_stay_text(play, tmp_path):
    (tmp_path / "points.csv").write_text("mine", "utf-8")
    labels = ["=1+1", "<b>$x$</b>"]
    play.set_points([[0, 0], [1, 1]], labels)
    path = play.save()
    assert (tmp_path / "points.csv").read_text("utf-8") == "mine"
    assert path.name == "points-2.csv" and ",'=1+1" in path.read_text("utf-8")
    play.load(path)
    assert set(labels) <= {mark.label for mark in play.figure.legend()}
    first, second = play.export(), play.export()
    assert first != second and second.read_bytes().startswith(b"\x89PNG")
    assert b"<b>" not in play.export("figure.svg").read_bytes().replace(
        b"<!-- <b>", b""
    )
