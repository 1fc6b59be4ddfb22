"""The pages' Python: Pyodide, its libraries, svmlib and the scenes' data.

Each part is compressed here, so that its size does not depend on the server, and is
named by its digest, so that a browser may keep it for ever.
"""

import gzip
import io
import json
import pickle
import re
import subprocess
import tarfile
import tempfile
import zipfile
from collections import ChainMap
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

from book import ROOT, SITE, CannotBuild, fetching, write

PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
NEVER_IMPORTED = re.compile(r"/(tests|include|f2py|_examples)/|\.(a|pyi|pxd)$")
NAMED_BY_DIGEST = re.compile(r".+\.[0-9a-f]{12}\.(bin|js)")
NEEDS_MORE_THAN_NUMPY = {"_fast", "classroom", "lab", "models", "tables", "widgets"}

Files: TypeAlias = dict[str, bytes]


def pack(folder: Path, prepared: dict[str, Any]) -> dict[str, Any]:
    """Write the parts, and return the list of them that python.js needs."""
    pyodide = fetching.node_modules() / "pyodide"
    standard = _unzipped(pyodide / "python_stdlib.zip")
    libraries = {
        name: content
        for wheel in fetching.wheels()
        for name, content in _unzipped(wheel).items()
        if not NEVER_IMPORTED.search(name)
    }
    course = _course(prepared)
    _add_bytecode(pyodide, standard, libraries, course)
    parts = {name: (pyodide / name).read_bytes() for name in PYODIDE}
    parts["python_stdlib.zip"] = _zip(standard)
    parts |= {"libraries.tar": _tar(libraries), "course.tar": _tar(course)}
    listed = {}
    for name, content in parts.items():
        packed = gzip.compress(content, compresslevel=6, mtime=0)
        # Not .gz, which some servers would have the browser unpack.
        file = f"{name}.{fetching.digest(packed)}.bin"
        write(folder / file, packed)
        listed[name] = {"file": file, "size": len(packed)}
    script = (SITE / "worker/worker.js").read_bytes()
    worker = f"worker.{fetching.digest(script)}.js"
    write(folder / worker, script)
    return {"worker": worker, "parts": listed}


def _add_bytecode(pyodide: Path, standard: Files, *packages: Files) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "all.tar"), _tar(dict(ChainMap(*packages))))
        command = ["node", str(SITE / "book/bytecode.mjs"), str(pyodide), scratch]
        if subprocess.run(command).returncode:
            raise CannotBuild("Pyodide failed, as above. It needs Node.js 20 or later.")
        compiled = json.loads(Path(scratch, "bytecode.json").read_bytes())
    for source, code in compiled["files"].items():
        name = re.sub(r".*?(\.zip|site-packages)/", "", source)
        if name in standard:
            del standard[name]
            standard[f"{name}c"] = bytes.fromhex(code)
        for files in (files for files in packages if name in files):
            path = PurePosixPath(name)
            cached = f"{path.parent}/__pycache__/{path.stem}.{compiled['tag']}.pyc"
            files[cached] = bytes.fromhex(code)


def _course(prepared: dict[str, Any]) -> Files:
    files = {
        path.relative_to(base).as_posix(): path.read_bytes()
        for base, package in ((ROOT, "svmlib"), (SITE, "worker"))
        for path in sorted((base / package).rglob("*.py"))
        if path.relative_to(base).parts[1] not in NEEDS_MORE_THAN_NUMPY
    }
    for name, data in prepared.items():
        files[f"worker/prepared/{name}.pickle"] = pickle.dumps(data)
    return files


def _tar(files: Files) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def _zip(files: Files) -> bytes:
    """Not compressed, since gzip does better on the whole."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def _unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {n: archive.read(n) for n in archive.namelist() if not n.endswith("/")}
