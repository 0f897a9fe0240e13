import { execFileSync, spawn, spawnSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { largeProject } from "./large-project.mjs";
import { CLI, inFolderWith, percentile } from "./timing.mjs";

const files = largeProject(10_000);
const lines = files["types.h"].split("\n");
const records = lines.flatMap((text, line) => (text.startsWith("typedef struct") ? [line] : []));

const spread = (times) => `${percentile(times, 0.5).toFixed(1)} / ${percentile(times, 0.95).toFixed(1)}`;

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function measure(folder, command, args, editCount) {
  const uri = pathToFileURL(path.join(folder, "types.h")).href;
  const started = performance.now();
  const server = spawn(command, args, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  let onDiagnostics = () => {};
  connection.onNotification("textDocument/publishDiagnostics", (params) => params.uri === uri && onDiagnostics(params));
  connection.listen();
  const diagnosed = (version) =>
    new Promise((resolve) => {
      onDiagnostics = (params) => params.version === version && resolve();
    });
  // Steps of a prime length visit the records in a scattered order.
  const recordAt = (step) => records[(step * 37) % records.length];
  const hover = async (step) => {
    const position = { line: recordAt(step), character: "typedef struct ".length };
    if (!(await connection.sendRequest("textDocument/hover", { textDocument: { uri }, position })))
      throw new Error("no hover");
  };
  let version = 1;
  const edit = (step) => {
    const start = { line: recordAt(step) + 1, character: 0 };
    // Every other round over the records takes the member away again, so the file does not grow.
    const member = "char added; ";
    const adds = Math.floor(step / records.length) % 2 === 0;
    const end = { ...start, character: adds ? 0 : member.length };
    return connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: ++version },
      contentChanges: [{ range: { start, end }, text: adds ? member : "" }],
      wantDiagnostics: true,
    });
  };
  const megabytes = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024);

  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities: { textDocument: { publishDiagnostics: { versionSupport: true } } },
    initializationOptions: { diagnostics: { delay: 0 } },
  });
  await connection.sendNotification("initialized", {});
  const opened = diagnosed(1);
  const textDocument = { uri, languageId: "c", version, text: files["types.h"] };
  await connection.sendNotification("textDocument/didOpen", { textDocument });
  await hover(0);
  const first = performance.now() - started;
  await opened;

  const [hovers, diagnostics, hoversAfterEdit, memory] = [[], [], [], []];
  for (let step = 0; step < editCount; step++) {
    const done = diagnosed(version + 1);
    if (step % 10 === 9) hoversAfterEdit.push(await timed(() => edit(step).then(() => hover(step))));
    else diagnostics.push(await timed(() => edit(step).then(() => done)));
    await done;
    hovers.push(await timed(() => hover(step + 11)));
    if ((step + 1) % Math.ceil(editCount / 8) === 0) memory.push(megabytes());
  }
  connection.dispose();
  server.kill();
  return {
    edits: editCount,
    "first hover, ms": Math.round(first),
    "hover, ms (median / 95th)": spread(hovers),
    "hover after an edit": spread(hoversAfterEdit),
    "diagnostics after an edit": spread(diagnostics),
    "MB at each eighth": memory.join(" "),
  };
}

/** The language server on a header of 10,000 lines, beside clangd where that is installed. */
export const editor = ({ edits, clangd }) =>
  inFolderWith(files, async (folder) => ({
    structlens: await measure(folder, process.execPath, [CLI, "lsp", "--stdio"], Number(edits)),
    ...(!spawnSync(clangd, ["--version"]).error && {
      clangd: await measure(folder, clangd, ["--background-index=false"], Math.min(edits, 100)),
    }),
  }));
