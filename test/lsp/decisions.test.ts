import { existsSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { macroDecisions } from "../../server/src/ide/decisions";
import { Editor, FULL_CLIENT } from "../support/editor";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();
const picker = await Editor.start({
  capabilities: { ...FULL_CLIENT, experimental: { structlensChecked: true, structlensPick: true } },
});
afterAll(() => picker.stop());

const STRANGERS = {
  "src/a [1].c": "struct Log { char text[9]; int n, m; };\nstruct Lamp { int sort; float rgba[4]; };",
  "shade.cl": LIGHTS["shade.cl"],
};
const DOUBTFUL = {
  ...LIGHTS,
  "render.c": LIGHTS["render.c"].replace("cl_int kind;", "cl_int kind;\n#if WIDE == 2\n cl_int pad[3];\n#endif"),
  Makefile: "CFLAGS += -DWIDE=$(WIDE)",
};
const written = (client = editor) => readFileSync(`${client.root}/structlens.json`, "utf8");

/** Runs a command, and presses the button that starts with some text. Gives all the buttons. */
async function choose(command, start) {
  let titles = [];
  editor.replies["window/showMessageRequest"] = ({ actions }) => {
    titles = actions.map(({ title }) => title);
    return actions.find(({ title }) => title.startsWith(start)) ?? null;
  };
  await editor.request("workspace/executeCommand", command);
  await editor.checked();
  return titles;
}
const pickTwin = async (start) => choose((await editor.lenses("shade.cl"))[0].command, start);

describe("a type with no twin", () => {
  test("offers the hosts' types, the likeliest first, and the choice is written and checked", async () => {
    await editor.load(STRANGERS);
    expect(await pickTwin("Lamp")).toEqual(["Lamp (src/a [1].c · 20 bytes)", "Log (src/a [1].c · 20 bytes)"]);
    expect(JSON.parse(written())).toEqual({
      pairs: [{ host: "Lamp", hostFile: "src/a ?1?.c", device: "Light", deviceFile: "shade.cl" }],
    });
    expect(editor.problems()).toContain("shade.cl: colour: layout-mismatch");
    expect(editor.heard).toContainEqual([
      "window/showDocument",
      expect.objectContaining({ uri: editor.uri("structlens.json") }),
    ]);
  });

  test("offers a C# struct, by an action too", async () => {
    await editor.load({ "a.cs": "namespace N { struct Lamp { public int sort; } }", "shade.cl": LIGHTS["shade.cl"] });
    const [{ title, command }] = await editor.actions("shade.cl", "int $0kind", { only: ["quickfix"] });
    expect(title).toBe("Pick a twin for 'Light' in structlens.json...");
    expect(await choose(command, "nothing")).toEqual([expect.stringMatching(/Lamp \(a\.cs · 4 bytes\)$/)]);
    expect(existsSync(`${editor.root}/structlens.json`)).toBe(false);
  });

  test.each([
    '// Ours\n{\n\t"version": 1, // the format\n\t// "hosts": [],\n}\n',
    '\ufeff// Ours\r\n{ "pairs": [], "version": 1 // the format\r\n}',
  ])("keeps what the configuration holds: %j", async (before) => {
    await editor.load({ ...STRANGERS, "structlens.json": before });
    await pickTwin("Lamp");
    expect(written()).toMatch(/Ours[\s\S]*"version": 1[\s\S]*the format/);
    expect(editor.problems()).toContain("shade.cl: colour: layout-mismatch");
  });

  test("edits an open configuration in the editor, and leaves a broken one alone", async () => {
    await editor.load({ ...STRANGERS, "structlens.json": "{}" });
    await editor.open("structlens.json", '{ "version": 1 }', "jsonc");
    const edits = [];
    editor.replies["workspace/applyEdit"] = (edit) => ({ applied: edits.push(edit) > 0 });
    await pickTwin("Lamp");
    await editor.apply(edits[0]);
    expect([written(), JSON.parse(editor.text("structlens.json"))]).toMatchObject(["{}", { version: 1, pairs: [{}] }]);

    await editor.load({ ...STRANGERS, "structlens.json": '{ "version": ' });
    await pickTwin("Lamp");
    expect(written()).toBe('{ "version": ');
    expect(JSON.stringify(editor.heard)).toContain("nothing was written");
  });
});

describe("an assumed macro", () => {
  test.each([
    [
      "WIDE is not defined",
      { undefines: ["WIDE"] },
      ["render.c: colour: layout-mismatch", "shade.cl: colour: layout-mismatch"],
    ],
    ["WIDE is 2", { defines: ["WIDE=2"] }, []],
  ])("that keeps a pair unchecked is settled by a quick-fix: %s", async (choice, configuration, problems) => {
    await editor.load(DOUBTFUL);
    expect(editor.problems()).toEqual(["render.c: struct: unresolved-layout"]);
    const [{ title, command }] = await editor.actions("render.c", "$0struct", { triggerKind: 2 });
    expect(title).toBe("Settle 'WIDE' in structlens.json...");
    expect(await choose(command, choice)).toContain("WIDE is not defined (as assumed now)");
    expect([JSON.parse(written()), editor.problems()]).toEqual([configuration, problems]);
  });

  test("is the only assumption that is offered", () => {
    const library = { macro: "_TIME_BITS", library: "the C library is glibc" };
    expect(macroDecisions([library, { macro: "__has_include(<a.h>)" }, { macro: "WIDE" }])).toEqual([
      { kind: "macro", macro: "WIDE" },
    ]);
  });

  test("is settled from the hover, with a value that the user types", async () => {
    await picker.load({ "a.c": "struct $0S {\n#if WIDE > 1\n int a[WIDE];\n#endif\n int n; };" });
    const [, link] = /\[Settle `WIDE`\]\(command:structlens\.decide\?(.*)\)/.exec(await picker.hover());
    picker.replies["structlens/pick"] = () => "5";
    const command = { command: "structlens.decide", arguments: JSON.parse(decodeURIComponent(link)) };
    await picker.request("workspace/executeCommand", command);
    expect(JSON.parse(written(picker))).toEqual({ defines: ["WIDE=5"] });
    const hover = await picker.hover();
    expect([hover.includes("size 24"), hover.includes("Assumes")]).toEqual([true, false]);
  });
});

describe("a header that was not found", () => {
  const TEXT = "#include <absent.h>\nstruct S { char tag; double mass; Absent rest; };";

  test("leaves the members before the unknown one on the hover", async () => {
    await editor.load({ "a.c": TEXT.replace("S {", "$0S {") });
    expect(await editor.hover()).toMatch(/Certain on .*: `tag` at 0, `mass` at 8\.\n\n.*absent\.h was not found/);
    await editor.load({ "a.c": TEXT.replace("mass", "$0mass") });
    expect(await editor.hover()).toContain("offset 8 · size 8 · align 8");
  });

  // Any small library would do. This one comes with most compilers' packages.
  test.skipIf(!existsSync("/usr/include/crypt.h"))(
    "is offered from this machine, on hover and as a quick-fix",
    async () => {
      await picker.load({ "a.c": "#include <crypt.h>\nstruct $0S { struct crypt_data data; };" });
      expect(await picker.hover()).toMatch(/crypt\.h is installed in \/usr\/include\. · \[Add .*\]\(command:/);
      const [{ title, command }] = await picker.actions("a.c", "struct $0S", { only: ["quickfix"] });
      expect(title).toBe("Add /usr/include to the library paths in structlens.json...");
      picker.replies["structlens/pick"] = () => 0;
      await picker.request("workspace/executeCommand", command);
      expect(JSON.parse(written(picker))).toEqual({ libraryPaths: ["/usr/include"] });
      expect(await picker.hover()).toMatch(/size \d+/);
    },
  );
});

test("the list of targets says which are in force, and what chose them", async () => {
  const inForce = async (side) =>
    (await editor.request("structlens/targets"))
      .filter((target) => target.side === side && target.chosenBy)
      .map(({ name, chosenBy }) => `${name} ${chosenBy}`);
  await editor.load({ "structlens.json": '{ "hosts": ["i386-linux", "dotnet-x64@8"] }' });
  expect(await inForce("host")).toEqual(["i386-linux configuration", "dotnet-x64@8 configuration"]);
  expect(await inForce("device")).toContain("opencl64 default");
  await editor.configure({ hosts: ["wasm32"], devices: ["nothing"] });
  expect(await inForce("host")).toEqual(["wasm32 settings"]);
  expect(await inForce("device")).toContain("opencl64 default");
});
