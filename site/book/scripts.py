"""The pages' scripts, styles and fonts: ours bundled by esbuild, and MathJax copied."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from book import SITE, CannotBuild, fetching, write
from svmlib.exercises.catalogue import CHAPTERS, chapter
from svmlib.widgets.canvas import Canvas

ENTRIES = ["book.js", "editor.js", "deck.js", "embed.js"]
MATHJAX = {
    "mathjax/tex-chtml.js": "tex-chtml.js",
    "mathjax/a11y/assistive-mml.js": "a11y/assistive-mml.js",
    "mathjax/input/tex/extensions": "input/tex/extensions",
    "@mathjax/mathjax-newcm-font/chtml": "fonts/mathjax-newcm-font/chtml",
}


def bundle(folder: Path, runtime: dict[str, Any], scratch: Path) -> None:
    modules = fetching.node_modules()
    write(scratch / "canvas.js", str(Canvas._esm))  # the very text that Jupyter loads
    exercises = [len(chapter(number)) for number in range(len(CHAPTERS))]
    command = [
        str(shutil.which("esbuild", path=modules / ".bin")),
        *(str(SITE / "page" / entry) for entry in ENTRIES),
        # Classic scripts, unlike modules, also run in a page that is opened as a file.
        *["--bundle", "--format=iife", "--minify", "--log-level=warning"],
        *["--loader:.woff2=file", "--asset-names=fonts/[name]", f"--outdir={folder}"],
    ]
    write(
        scratch / "built.js",
        f"export const RUNTIME = {json.dumps(runtime)}, EXERCISES = {exercises};",
    )
    search = {"NODE_PATH": os.pathsep.join([str(scratch), str(modules)])}
    if subprocess.run(command, env=os.environ | search).returncode:
        raise CannotBuild("esbuild could not bundle site/page. Its reason is above.")
    for source, target in MATHJAX.items():
        _copy(modules / source, folder / "mathjax" / target)
    write(folder / "licences.txt", _licences(modules))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target)
    else:
        shutil.copy(source, target)


def _licences(modules: Path) -> str:
    locked = json.loads((SITE / "package-lock.json").read_text("utf-8"))["packages"]
    notices = []
    for place, about in locked.items():
        if place and not about.get("dev"):
            name = place.rpartition("node_modules/")[2]
            notices.append(f"== {name} {about['version']}: {about.get('license')}")
            texts = (modules.parent / place).glob("LICEN[CS]E*")
            notices += [path.read_text("utf-8") for path in texts]
    return "\n\n".join(notices)
