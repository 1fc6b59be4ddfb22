"""Build the static site from the notebooks and the docs.

    python -m tools.build_site [FOLDER]        (default: build/site)

The notebooks' stored outputs are used as they are. MathJax is fetched once, by npm, and
copied in, so that the site asks nothing of any other host.
"""

import inspect
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from tools import front_page
from tools.refresh_notebooks import ALONE, NOTEBOOKS, ROOT, address

MATHJAX = "3.2.2"
PUBLIC = {
    "svmlib": "Models",
    "svmlib.selection": "Grid search",
    "svmlib.tables": "Tables",
    "svmlib.datasets": "Data and file readers",
    "svmlib.kernels": "Kernels",
    "svmlib.problem": "The dual problem",
    "svmlib.solvers": "Solvers",
    "svmlib.machine": "Machines",
    "svmlib.theory": "Theory",
    "svmlib.plots": "Plots",
    "svmlib.widgets": "Explorers",
    "svmlib.scenes": "Scenes",
    "svmlib.exercises": "Exercises",
    "svmlib.classroom.checks": "Checks for assignments",
}
SETTINGS = {
    "project": "Support vector machines",
    "author": "the svmlib authors",
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"],
    "nb_execution_mode": "off",
    "nb_render_markdown_format": "myst",
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 3,
    "autodoc_typehints": "none",
    "napoleon_custom_sections": [("Attributes", "params_style")],
    "napoleon_use_param": False,
    "default_role": "code",
    "mathjax_path": "mathjax/tex-chtml-full.js",
    # The menu offers renderers and speech files that we do not ship.
    "mathjax3_config": {"options": {"enableMenu": False}},
    "html_theme": "sphinx_book_theme",
    "html_title": "Support vector machines",
    "html_static_path": ["_static"],
    "html_css_files": ["site.css"],
    "html_show_copyright": False,
    "html_domain_indices": False,
    "html_use_index": False,
    "html_theme_options": {
        "repository_url": address(),
        "use_repository_button": bool(address()),
        "navbar_persistent": [],  # the sidebar has the search box
    },
}


def build(out: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        shutil.copytree(ROOT / "docs", source / "docs")
        (source / "docs/site/index.md").rename(source / "index.md")
        (source / "docs/site").rename(source / "_static")
        credits = Path("svmlib/datasets/data/CREDITS.md")
        _write(source / credits, (ROOT / credits).read_text("utf-8"))
        for path in NOTEBOOKS.glob("*.ipynb"):
            _write(source / "notebooks" / path.name, _for_reading(path))
        for module, title in PUBLIC.items():
            _write(source / "api" / f"{module}.rst", _reference(module, title))
        _write(source / "_static/front.js", front_page.script())
        shutil.copy(ROOT / "svmlib/widgets/canvas.css", source / "_static")
        _copy_mathjax(source / "_static/mathjax")
        _write(
            source / "conf.py", "".join(f"{k} = {v!r}\n" for k, v in SETTINGS.items())
        )
        built = Path(scratch, "html")
        failed = build_main(
            [
                "-q",
                "-W",
                "--keep-going",
                "-d",
                f"{scratch}/cache",
                str(source),
                str(built),
            ]
        )
        shutil.copytree(built, out, dirs_exist_ok=True)
    return failed


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _for_reading(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if ALONE not in cell.source]
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if picture := output.get("metadata", {}).get("image/png"):
                cell.metadata.mystnb = {"image": {"alt": picture["alt"]}}
    return nbformat.writes(notebook)


def _reference(module: str, title: str) -> str:
    lines = [title, "=" * len(title), "", f".. automodule:: {module}", ""]
    for name in import_module(module).__all__:
        thing = getattr(import_module(module), name)
        if not isinstance(thing, type):
            lines += [f".. autofunction:: {module}.{name}", ""]
            continue
        members = [
            member
            for member, method in inspect.getmembers(thing, inspect.isfunction)
            if method.__module__.startswith("svmlib") and method.__doc__
            if not member.startswith("_")
            if name != "DualProblem" or member in ("certify", "gradient")
        ]
        lines += [f".. autoclass:: {module}.{name}", ""]
        lines += [f"   .. automethod:: {member}\n" for member in members]
    return "\n".join(lines)


def _copy_mathjax(folder: Path) -> None:
    packed = ROOT / "build" / f"mathjax-{MATHJAX}.tgz"
    if not packed.exists():
        packed.parent.mkdir(exist_ok=True)
        npm = shutil.which("npm")
        command = [str(npm), "pack", "--silent", f"mathjax@{MATHJAX}"]
        if (
            npm is None
            or subprocess.run(
                command, cwd=packed.parent, stdout=subprocess.DEVNULL
            ).returncode
        ):
            sys.exit(
                "MathJax could not be fetched. Install Node.js (for npm), go online, "
                "and run this again."
            )
    with tarfile.open(packed) as archive:
        for member in archive:
            name = member.name.removeprefix("package/").removeprefix("es5/")
            is_font = (
                name.startswith("output/chtml/fonts/woff-v2/") and ".." not in name
            )
            is_wanted = is_font or name in ("tex-chtml-full.js", "LICENSE")
            if is_wanted and (file := archive.extractfile(member)):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(file.read())


if __name__ == "__main__":
    site = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "build" / "site"
    if build(site):
        sys.exit("The site has the warnings above.")
    print(f"Open {site / 'index.html'}")
