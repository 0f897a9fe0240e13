import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const LANGUAGE_IDS = {
  ".c": "c",
  ".h": "c",
  ".cl": "opencl",
  ".cpp": "cpp",
  ".cu": "cuda-cpp",
  ".cs": "csharp",
  ".vert": "glsl",
  ".frag": "glsl",
  ".comp": "glsl",
  ".glsl": "glsl",
  ".hlsl": "hlsl",
  ".compute": "hlsl",
  ".shader": "shaderlab",
};

export const FULL_CLIENT = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
    inlayHint: { refreshSupport: true },
    codeLens: { refreshSupport: true },
  },
  textDocument: {
    hover: { contentFormat: ["markdown", "plaintext"] },
    publishDiagnostics: { relatedInformation: true, codeDescriptionSupport: true, versionSupport: true },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix", "refactor"] } },
      isPreferredSupport: true,
      disabledSupport: true,
    },
  },
  window: { showDocument: { support: true }, workDoneProgress: true },
  experimental: { structlensChecked: true },
};

/** An editor's side of a conversation with the built server. In a project, `//- name` starts each file, and `$0` is a cursor. */
export class Editor {
  root = "";
  /** What the server has sent, as [method, params]. */
  heard = [];
  published = new Map();
  documents = new Map();
  cursors = new Map();
  settings = {};
  folders = [];
  waiters = [];
  /** How the user answers the server's requests, by method. */
  replies = {};

  static async start({ capabilities = FULL_CLIENT, project = undefined, nodeOptions = [], ...params } = {}) {
    const editor = new Editor();
    editor.server = spawn(process.execPath, [...nodeOptions, CLI, "lsp", "--stdio"], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    const connection = createProtocolConnection(editor.server.stdout, editor.server.stdin);
    editor.connection = connection;
    const hear = (method, params) => {
      editor.heard.push([method, params]);
      if (method === "textDocument/publishDiagnostics") editor.published.set(params.uri, params.diagnostics);
      editor.waiters = editor.waiters.filter((waiter) => !waiter(method, params));
      if (method in editor.replies) return editor.replies[method](params);
      return method === "workspace/configuration" ? [editor.settings] : { success: true };
    };
    connection.onNotification(hear);
    connection.onRequest(hear);
    connection.listen();
    if (project) editor.writeProject(project);
    const rootUri = project ? editor.uri("") : null;
    editor.initialized = await connection.sendRequest("initialize", {
      processId: null,
      rootUri,
      capabilities,
      ...params,
    });
    await connection.sendNotification("initialized", {});
    return editor;
  }

  async stop() {
    const exited = new Promise((resolve) => this.server.once("exit", resolve));
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    const status = await exited;
    this.connection.dispose();
    if (this.root) rmSync(this.root, { recursive: true, force: true });
    return status;
  }

  writeProject(project) {
    if (this.root) rmSync(this.root, { recursive: true, force: true });
    this.root = realpathSync(mkdtempSync(path.join(tmpdir(), "structlens é ")));
    const parts =
      typeof project === "string" ? project.split(/^ *\/\/- (.+)\n/m).slice(1) : Object.entries(project).flat();
    this.cursors.clear();
    for (let index = 0; index < parts.length; index += 2) {
      const [name, content] = parts.slice(index, index + 2);
      if (typeof content === "string" && content.includes("$0")) this.cursors.set(name, content.indexOf("$0"));
      this.write(name, typeof content === "string" ? content.replace("$0", "") : content);
    }
  }

  /** Leaves the last project for another, and waits for its diagnostics. */
  async load(project, { settings = {}, folders = [""] } = {}) {
    for (const name of [...this.documents.keys()]) await this.close(name);
    await this.setFolders([]);
    // The server must be done with the old files before they go.
    await this.request("structlens/targets");
    this.writeProject(project);
    // However slow the machine, typing never counts as stopped unless a test says so.
    this.settings = { keepStaleFor: 3600, ...settings, diagnostics: { delay: 0, ...settings.diagnostics } };
    await this.setFolders(folders);
    await this.checked();
    this.heard = [];
    for (const name of this.cursors.keys()) await this.open(name);
    await this.checked();
    return this;
  }

  async setFolders(names) {
    const added = names.map((name) => ({ uri: this.uri(name), name }));
    await this.notify("workspace/didChangeWorkspaceFolders", { event: { added, removed: this.folders } });
    this.folders = added;
  }

  configure(settings) {
    this.settings = { ...this.settings, ...settings };
    return this.checked();
  }

  /** Once the answer is back, the server has seen all that was sent before. The settings then start a check in any case. */
  async checked() {
    await this.notify("workspace/didChangeConfiguration", { settings: { structlens: this.settings } });
    await this.request("structlens/targets");
    const done = this.next("structlens/checked");
    await this.notify("workspace/didChangeConfiguration", { settings: { structlens: this.settings } });
    await done;
  }

  next(wanted, test = () => true) {
    return new Promise((resolve) => {
      this.waiters.push((method, params) => {
        const isWanted = method === wanted && test(params);
        if (isWanted) resolve(params);
        return isWanted;
      });
    });
  }

  uri = (name) => (name.includes(":") ? name : URI.file(path.join(this.root, name)).toString());
  nameOf = (uri) => (uri.startsWith("file:") ? path.relative(this.root, URI.parse(uri).fsPath) : uri);
  notify = (method, params) => this.connection.sendNotification(method, params);
  request = (...message) => this.connection.sendRequest(...message);
  text = (name) => this.documents.get(name)?.getText() ?? readFileSync(path.join(this.root, name), "utf8");
  document = (name) => this.documents.get(name) ?? TextDocument.create(this.uri(name), "", 0, this.text(name));

  write(name, content) {
    mkdirSync(path.dirname(path.join(this.root, name)), { recursive: true });
    writeFileSync(path.join(this.root, name), content);
  }

  /** Each change is a name and `created`, `changed` or `deleted`. */
  async noticed(changes) {
    const events = Object.entries(changes).map(([name, what]) => ({
      uri: this.uri(name),
      type: ["created", "changed", "deleted"].indexOf(what) + 1,
    }));
    await this.notify("workspace/didChangeWatchedFiles", { changes: events });
    await this.checked();
  }

  open(name, text = this.text(name), languageId = LANGUAGE_IDS[path.extname(name)]) {
    const textDocument = { uri: this.uri(name), languageId, version: 1, text };
    this.documents.set(name, TextDocument.create(textDocument.uri, languageId, 1, text));
    return this.notify("textDocument/didOpen", { textDocument });
  }

  close(name) {
    this.documents.delete(name);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  async change(name, contentChanges) {
    if (!this.documents.has(name)) await this.open(name);
    const document = this.documents.get(name);
    TextDocument.update(document, contentChanges, document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    await this.notify("textDocument/didChange", { textDocument, contentChanges });
  }

  replace(name, before, text) {
    const document = this.document(name);
    const at = document.getText().indexOf(before);
    if (at < 0) throw new Error(`${name} does not hold '${before}'`);
    return this.change(name, [
      { range: { start: document.positionAt(at), end: document.positionAt(at + before.length) }, text },
    ]);
  }

  /** The cursor of the project's text, or the `$0` of a snippet of one file. */
  at(name = [...this.cursors.keys()][0], snippet = undefined) {
    const start = snippet && this.text(name).indexOf(snippet.replace("$0", ""));
    if (start < 0) throw new Error(`${name} does not hold '${snippet}'`);
    const offset = snippet ? start + Math.max(snippet.indexOf("$0"), 0) : this.cursors.get(name);
    return { textDocument: { uri: this.uri(name) }, position: this.document(name).positionAt(offset) };
  }

  async hover(...place) {
    const hover = await this.request("textDocument/hover", this.at(...place));
    return hover?.contents.value.replaceAll(this.uri("").replace(/\/$/, ""), "");
  }

  inlayHints(name) {
    const range = { start: { line: 0, character: 0 }, end: this.document(name).positionAt(Number.MAX_SAFE_INTEGER) };
    return this.request("textDocument/inlayHint", { textDocument: { uri: this.uri(name) }, range });
  }

  /** The file's text with its hints in it. */
  async withInlays(name) {
    const edits = (await this.inlayHints(name)).map(({ position, label }) => ({
      range: { start: position, end: position },
      newText: `«${label}»`,
    }));
    return TextDocument.applyEdits(this.document(name), edits);
  }

  lenses = (name) => this.request("textDocument/codeLens", { textDocument: { uri: this.uri(name) } });

  /** Each as "file: marked text: code". */
  problems() {
    const all = [...this.published].flatMap(([uri, diagnostics]) =>
      diagnostics.map((each) => ({ ...each, name: this.nameOf(uri) })),
    );
    return all.map(({ name, range, code }) => `${name}: ${this.document(name).getText(range)}: ${code}`).sort();
  }

  async actions(name = undefined, snippet = undefined, context = {}) {
    const { textDocument, position } = this.at(name, snippet);
    const diagnostics =
      this.published.get(textDocument.uri)?.filter(({ range }) => range.start.line === position.line) ?? [];
    const params = { textDocument, range: { start: position, end: position }, context: { diagnostics, ...context } };
    return (await this.request("textDocument/codeAction", params)) ?? [];
  }

  async apply({ edit }) {
    const changes = edit.documentChanges?.map(({ textDocument, edits }) => [textDocument.uri, edits]);
    for (const [uri, edits] of changes ?? Object.entries(edit.changes)) {
      const name = this.nameOf(uri);
      await this.change(name, [{ text: TextDocument.applyEdits(this.document(name), edits) }]);
    }
  }
}
