"""The samples in the README and the docs."""

import re
import shlex

import pytest

from svmlib import cli
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def samples(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M
    )


@pytest.mark.parametrize(
    "page", [p for p in PAGES if samples(p, "python")], ids=lambda p: p.stem
)
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for sample in samples(page, "python"):
        exec(sample, names)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if samples(p, "sh")], ids=lambda p: p.stem
)
def test_each_command_names_real_options_and_files(page):
    for line in "".join(samples(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["svmlib"]:
            cli._parser().parse_args(words[1:])
        for word in words:
            if word.startswith(("tools.", "benchmarks.")):
                word = word.replace(".", "/") + ".py"
            if word.startswith(
                ("tools/", "benchmarks/", "notebooks/", "assignments/", "tests/")
            ):
                assert (ROOT / word).exists(), line
