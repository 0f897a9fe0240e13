import { execFileSync, spawn, spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { CLI, percentile } from "./timing.mjs";

export const STRUCTLENS = [process.execPath, CLI, "lsp", "--stdio"];

export const isInstalled = (program) => !spawnSync(program, ["--version"]).error;

export const spread = (times) => `${percentile(times, 0.5).toFixed(1)} / ${percentile(times, 0.95).toFixed(1)}`;

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** An editor with one file open, which starts a language server and times from that moment. */
export class Client {
  version = 1;
  /** Whether the diagnostics of the present version have come. */
  isDiagnosed = false;
  #onDiagnosed = () => {};

  static async start([command, ...args], folder, file, text, initializationOptions = {}) {
    const client = new Client();
    const uri = pathToFileURL(file).href;
    client.uri = uri;
    client.started = performance.now();
    client.server = spawn(command, args, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
    const connection = createProtocolConnection(client.server.stdout, client.server.stdin);
    client.connection = connection;
    connection.onNotification("textDocument/publishDiagnostics", (params) => {
      if (params.uri !== uri || params.version !== client.version) return;
      client.isDiagnosed = true;
      client.diagnostics = params.diagnostics;
      client.#onDiagnosed();
    });
    connection.listen();
    await connection.sendRequest("initialize", {
      processId: null,
      rootUri: pathToFileURL(folder).href,
      capabilities: { textDocument: { publishDiagnostics: { versionSupport: true } } },
      initializationOptions: { diagnostics: { delay: 0 }, ...initializationOptions },
    });
    await connection.sendNotification("initialized", {});
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "c", version: 1, text },
    });
    return client;
  }

  get elapsed() {
    return performance.now() - this.started;
  }

  get megabytes() {
    return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.server.pid)])) / 1024);
  }

  hover(position) {
    return this.connection.sendRequest("textDocument/hover", { textDocument: { uri: this.uri }, position });
  }

  async requireHover(position) {
    if (!(await this.hover(position)))
      throw new Error(`${this.server.spawnfile} has no hover at line ${position.line + 1}.`);
  }

  edit(range, text) {
    this.isDiagnosed = false;
    return this.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri: this.uri, version: ++this.version },
      contentChanges: [{ range, text }],
      wantDiagnostics: true,
    });
  }

  async diagnosed() {
    if (this.isDiagnosed) return;
    await new Promise((resolve) => {
      this.#onDiagnosed = resolve;
    });
  }

  async stop() {
    this.connection.dispose();
    await new Promise((resolve) => this.server.once("exit", resolve).kill("SIGKILL"));
  }
}

/** The median time to the first hover of each server. They take turns, so that a busy moment falls on all of them. */
export async function firstHovers(starts, position) {
  const times = starts.map(() => []);
  for (let round = 0; round < 5; round++) {
    for (const [index, start] of starts.entries()) {
      const client = await start();
      await client.requireHover(position);
      times[index].push(client.elapsed);
      await client.stop();
    }
  }
  return times.map((each) => Math.round(percentile(each, 0.5)));
}
