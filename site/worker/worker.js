// Starts Python from the parts that the page has fetched, and then answers its requests.

const asUrl = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));
const asModule = (bytes) => import(asUrl(bytes, "text/javascript"));
const unzipped = (blob) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

async function start(parts) {
  const opened = Object.entries(parts).map(async ([name, blob]) => [name, await unzipped(blob)]);
  const files = Object.fromEntries(await Promise.all(opened));
  // Pyodide would wait for ever on a module that this browser cannot compile.
  await WebAssembly.compile(files["pyodide.asm.wasm"]);
  // Pyodide fetches its files by name, and these are all that it may have.
  self.fetch = async (url) => {
    const file = files[String(url).split("/").pop()];
    return new Response(file, { status: file ? 200 : 404, headers: { "Content-Type": "application/wasm" } });
  };
  const { loadPyodide } = await asModule(files["pyodide.mjs"]);
  const python = await loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule: (await asModule(files["pyodide.asm.mjs"])).default,
    stdin: () => null,
  });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["libraries.tar", "course.tar"]) python.unpackArchive(files[name], "tar", { extractDir });
  for (const name in files) delete files[name];
  return python.pyimport("worker").start();
}

let started;
self.onmessage = async ({ data }) => {
  try {
    started ??= start(data);
    const reply = await started;
    self.postMessage({ reply: typeof data === "string" ? reply(data) : "{}" });
  } catch (error) {
    self.postMessage({ error: String(error?.message ?? error).trim().split("\n").pop() });
  }
};
