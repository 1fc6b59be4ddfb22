"""The pages' Python: Pyodide, NumPy, contourpy, svmlib and the scenes' data.

Each part is compressed here, so that its size does not depend on the server, and is
named by its digest, so that a browser may keep it for ever.
"""

import gzip
import io
import pickle
import re
import tarfile
import zipfile
from pathlib import Path
from typing import Any

from book import ROOT, SITE, fetching, write

PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
NEVER_IMPORTED = re.compile(r"/(tests|include|f2py|_examples)/|\.(a|pyi|pxd)$")
NEEDS_MORE_THAN_NUMPY = {"_fast", "classroom", "lab", "models", "tables", "widgets"}


def pack(folder: Path, prepared: dict[str, Any]) -> dict[str, Any]:
    """Write the parts, and return the list of them that python.js needs."""
    pyodide = fetching.node_modules() / "pyodide"
    parts = {n: (pyodide / n).read_bytes() for n in [*PYODIDE, "pyodide-lock.json"]}
    parts |= {
        "libraries.tar": _tar(_libraries()),
        "course.tar": _tar(_course(prepared)),
    }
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


def _libraries() -> dict[str, bytes]:
    files = {}
    for path in fetching.wheels():
        with zipfile.ZipFile(path) as wheel:
            for name in wheel.namelist():
                if not name.endswith("/") and not NEVER_IMPORTED.search(name):
                    files[name] = wheel.read(name)
    return files


def _course(prepared: dict[str, Any]) -> dict[str, bytes]:
    files = {
        path.relative_to(base).as_posix(): path.read_bytes()
        for base, package in ((ROOT, "svmlib"), (SITE, "worker"))
        for path in sorted((base / package).rglob("*.py"))
        if path.relative_to(base).parts[1] not in NEEDS_MORE_THAN_NUMPY
    }
    for name, data in prepared.items():
        files[f"worker/prepared/{name}.pickle"] = pickle.dumps(data)
    return files


def _tar(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()
