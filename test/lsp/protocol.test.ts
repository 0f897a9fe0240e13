import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CancellationTokenSource, LSPErrorCodes } from "vscode-languageserver-protocol/node";
import manifest from "../../package.json";
import { largeProject } from "../../scripts/bench/large-project.mjs";
import { DEFAULT_SETTINGS } from "../../server/src/ide/settings";
import { Editor } from "../support/editor";
import { LIGHTS } from "../support/shared-editor";

test("it claims only its own features, and exits cleanly", async () => {
  const editor = await Editor.start();
  expect(Object.keys(editor.initialized.capabilities).sort()).toEqual([
    "codeActionProvider",
    "codeLensProvider",
    "executeCommandProvider",
    "hoverProvider",
    "inlayHintProvider",
    "textDocumentSync",
    "workspace",
  ]);
  expect(await editor.request("structlens/targets")).toContainEqual(
    expect.objectContaining({ name: "opencl64", side: "device", isDefault: true }),
  );
  expect(
    await editor.request("textDocument/hover", {
      textDocument: { uri: "file:///none.c" },
      position: { line: 9, character: 9 },
    }),
  ).toBeNull();
  expect(await editor.stop()).toBe(0);
});

test("a client with no optional capability gets plain text, and is asked nothing", async () => {
  const initializationOptions = { hosts: ["i386-linux"] };
  const editor = await Editor.start({ capabilities: {}, project: LIGHTS, initializationOptions });
  const published = (name, test) =>
    editor.next(
      "textDocument/publishDiagnostics",
      (params) => params.uri === editor.uri(name) && test(params.diagnostics),
    );
  const { diagnostics } = await published("render.c", ({ length }) => length > 0);
  expect(Object.keys(diagnostics[0]).sort()).toEqual(["code", "message", "range", "severity", "source"]);
  expect(diagnostics[0].message).toMatch(/on i386-linux[\s\S]*\nshade\.cl:3: the device's 'Light'$/);
  expect(editor.initialized.capabilities.codeActionProvider).toBeUndefined();

  await editor.open("render.c");
  const { contents } = await editor.request("textDocument/hover", editor.at("render.c", "$0kind"));
  expect(contents).toEqual({
    kind: "plaintext",
    value: expect.stringMatching(/^'kind' in 'Light' · offset 0 .*\non i386-linux\n/),
  });
  const [{ command }] = await editor.lenses("render.c");
  await editor.request("workspace/executeCommand", command);

  // It has no watcher, so a save is when the disk is looked at.
  editor.write("shade.cl", LIGHTS["shade.cl"].replace("float4 colour", "float colour[4]"));
  const cleared = published("shade.cl", ({ length }) => length === 0);
  await editor.notify("textDocument/didSave", { textDocument: { uri: editor.uri("render.c") } });
  await cleared;
  expect(new Set(editor.heard.map(([method]) => method))).toEqual(
    new Set(["textDocument/publishDiagnostics", "window/showMessage"]),
  );
  await editor.stop();
});

test("a client without versioned edits gets plain edits", async () => {
  const capabilities = {
    textDocument: { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } },
  };
  const editor = await Editor.start({ capabilities, project: LIGHTS });
  const [fix] = await editor.actions("render.c", "$0colour[4]", { only: ["quickfix"] });
  expect(Object.keys(fix.edit.changes)).toEqual([editor.uri("render.c")]);
  await editor.stop();
});

test("a request that is cancelled, or overtaken by an edit, says so, and the next is answered", async () => {
  const editor = await Editor.start({ project: largeProject(10_000) });
  await editor.open("types.h");
  const place = editor.at("types.h", "struct $0record7 ");
  const ask = (token) => {
    const range = { start: place.position, end: place.position };
    return editor
      .request("textDocument/codeAction", { ...place, range, context: { diagnostics: [] } }, token)
      .catch(({ code }) => code);
  };
  const source = new CancellationTokenSource();
  const [cancelled, overtaken] = [ask(source.token), ask(new CancellationTokenSource().token)];
  source.cancel();
  await editor.replace("types.h", "struct record7 {", "struct record7 { char first;");
  expect(await Promise.all([cancelled, overtaken])).toEqual([
    LSPErrorCodes.RequestCancelled,
    LSPErrorCodes.ContentModified,
  ]);
  expect(await editor.hover("types.h", "struct $0record7 ")).toMatch(/\nchar +first +0 +1\n/);
  await editor.stop();
});

test("the extension and the manual give each setting, with the server's default", () => {
  const flat = (object, prefix) =>
    Object.entries(object).flatMap(([key, value]) =>
      value.constructor === Object ? flat(value, `${prefix}${key}.`) : [[prefix + key, value]],
    );
  const settings = flat(DEFAULT_SETTINGS, "structlens.");
  const contributed = Object.entries(manifest.contributes.configuration.properties);
  expect(contributed.map(([name, each]) => [name, each.default])).toEqual(settings);
  const manual = readFileSync(new URL("../../docs/editor.md", import.meta.url), "utf8");
  for (const [name, value] of settings)
    expect(manual).toContain(`| \`${name.replace("structlens.", "")}\` | \`${JSON.stringify(value)}\` |`);
});
