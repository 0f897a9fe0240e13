// Has the built engine check the examples and answer hovers there, and saves the bytecode that this needed.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const bytecode = new URL("../dist/engine.bytecode", import.meta.url);
const examples = new URL("../examples/", import.meta.url);

function messages() {
  const names = readdirSync(examples, { recursive: true }).filter((name) => /\.(c|cpp|h|cl)$/.test(name));
  const documents = [...names, "../scripts/warm-up.cu"].map((name) => {
    const url = new URL(name, examples);
    return { kind: "document", uri: url.href, languageId: "", version: 1, text: readFileSync(url, "utf8") };
  });
  const hovers = documents.flatMap(({ uri, text }) =>
    text.split("\n").map((content, line) => {
      const position = { line, character: Math.max(content.search(/\w+\W*$/), 0) };
      return { kind: "question", id: 0, method: "textDocument/hover", params: { textDocument: { uri }, position } };
    }),
  );
  const capabilities = { textDocument: { hover: { contentFormat: ["markdown"] } } };
  const setup = { capabilities, packageDirectory: "/", isHovering: new Int32Array(new SharedArrayBuffer(4)) };
  return [setup, { kind: "folders", uris: [examples.href] }, ...documents, ...hovers];
}

if (isMainThread) {
  rmSync(bytecode, { force: true });
  const worker = new Worker(fileURLToPath(import.meta.url), { workerData: "checker" });
  for (const message of messages()) worker.postMessage(message);
} else {
  // Bytecode is good only under the flags that it was saved with, and it is loaded before the engine sets any.
  v8.setFlagsFromString = () => {};
  const { script } = createRequire(import.meta.url)("../dist/thread.js");
  parentPort.postMessage = ({ kind, message }) => {
    if (kind === "log") throw new Error(message);
    if (kind !== "checked") return;
    writeFileSync(bytecode, script.createCachedData());
    process.exit();
  };
}
