// Compiles the modules that a page imports at its start, which halves that start. Only
// the browser's own Python can, so this runs it: node bytecode.mjs PYODIDE FOLDER
// FOLDER has the archives, and gains bytecode.json: each .pyc in hex, by its source's path.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodide, folder] = process.argv.slice(2);
const COMPILE = `
import json, marshal, sys
from importlib.util import MAGIC_NUMBER
import worker, numpy.ma, numpy.random

UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # a header, from PEP 552
compiled = {}
for module in list(sys.modules.values()):
    spec = getattr(module, "__spec__", None)
    if spec and str(spec.origin).endswith(".py"):
        code = compile(spec.loader.get_data(spec.origin), spec.origin, "exec")
        compiled[spec.origin] = (UNCHECKED + marshal.dumps(code)).hex()
json.dumps({"tag": sys.implementation.cache_tag, "files": compiled}, sort_keys=True)
`;

try {
  const { loadPyodide } = await import(pathToFileURL(join(pyodide, "pyodide.mjs")));
  const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(new Uint8Array(readFileSync(join(folder, "all.tar"))), "tar", { extractDir });
  writeFileSync(join(folder, "bytecode.json"), python.runPython(COMPILE));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
