// Has each of the server's threads work on the examples, and saves the bytecode that this needed.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const LAST_ID = 1;
const examples = new URL("../examples/", import.meta.url);
const bytecodeOf = (role) => new URL(`../dist/${role}.bytecode`, import.meta.url);

function documents() {
  const names = readdirSync(examples, { recursive: true }).filter((name) => /\.(c|cpp|h|cl)$/.test(name));
  const read = (name) => readFileSync(new URL(name, examples), "utf8");
  const texts = [
    ...names.map((name) => [name, read(name)]),
    ["warm-up.cu", read("../scripts/warm-up.cu")],
    // It is read in paragraphs, and makes the project large enough for the hoverer to take on.
    ["long.h", `struct Long { int a; };\n${`static int f(void) { return 0; } /*${" ".repeat(3000)}*/\n`.repeat(50)}`],
  ];
  return texts.map(([name, text]) => {
    return { kind: "document", uri: new URL(name, examples).href, languageId: "", version: 1, text };
  });
}

function messages() {
  const opened = documents();
  const hovers = opened.flatMap(({ uri, text }) =>
    text.split("\n").map((content, line) => {
      const position = { line, character: Math.max(content.search(/\w+\W*$/), 0) };
      return { kind: "question", id: 0, method: "textDocument/hover", params: { textDocument: { uri }, position } };
    }),
  );
  const capabilities = { textDocument: { hover: { contentFormat: ["markdown"] } } };
  return [
    { capabilities, packageDirectory: "/", isHovering: new Int32Array(new SharedArrayBuffer(4)) },
    { kind: "settings", settings: {} },
    { kind: "folders", uris: [examples.href] },
    ...opened,
    ...hovers,
    { ...hovers[0], id: LAST_ID },
  ];
}

if (isMainThread) {
  for (const role of ["hoverer", "checker"]) {
    const worker = new Worker(fileURLToPath(import.meta.url), { workerData: role });
    for (const message of messages()) worker.postMessage(message);
  }
} else {
  // Bytecode is good only under the flags that it was saved with, and it is loaded before the engine sets any.
  v8.setFlagsFromString = () => {};
  const { script } = createRequire(import.meta.url)("../dist/thread.js");
  parentPort.postMessage = ({ kind, id, message }) => {
    if (kind === "log") throw new Error(message);
    if (workerData === "checker" ? kind !== "checked" : id !== LAST_ID) return;
    writeFileSync(bytecodeOf(workerData), script.createCachedData());
    process.exit();
  };
}
