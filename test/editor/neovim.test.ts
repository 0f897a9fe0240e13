// Drives headless Neovim with the manual's snippet as its whole configuration. NVIM names the program.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import manifest from "../../package.json";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const { NVIM = "nvim" } = process.env;
const scratch = mkdtempSync(path.join(tmpdir(), "structlens-neovim-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const [, snippet] = /```lua\n([\s\S]*?)```/.exec(readFileSync(`${repository}/docs/editor.md`, "utf8"));
writeFileSync(`${scratch}/init.lua`, snippet);
mkdirSync(`${scratch}/bin`);
symlinkSync(`${repository}/dist/cli.js`, `${scratch}/bin/structlens`);

/** Runs Lua in a copy of the example with some more files, and gives what it returns. neovim.lua has its helpers. */
function inNeovim(lua, files = {}) {
  const folder = mkdtempSync(`${scratch}/project-`);
  cpSync(`${repository}/examples/lights`, folder, { recursive: true });
  mkdirSync(`${folder}/.git`);
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
  const helpers = readFileSync(new URL("neovim.lua", import.meta.url), "utf8");
  writeFileSync(`${scratch}/steps.lua`, `${helpers}\nrun(function()\n${lua}\nend)`);
  const homes = ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, `${scratch}/${kind}`]);
  const PATH = [`${scratch}/bin`, path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
  const args = ["--headless", "-n", "-u", `${scratch}/init.lua`, "-c", `luafile ${scratch}/steps.lua`];
  const env = { ...process.env, ...Object.fromEntries(homes), PATH };
  const { error, status, stdout, stderr } = spawnSync(NVIM, args, {
    cwd: folder,
    env,
    encoding: "utf8",
    timeout: 170_000,
  });
  expect(error ?? status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("a mismatch is marked on both sides, with inlay hints and a hover", () => {
  const { codes, hints, hover } = inNeovim(`
    open("shade.cl", "Light;")
    await("both errors", function() return #errors() == 2 end)
    local hints = await("the mark", function() return table.concat(inlay_hints() or {}):find("≠") and inlay_hints() end)
    return { codes = vim.tbl_map(function(each) return each.code end, errors()), hints = hints, hover = hover() }`);
  expect(codes).toEqual(["layout-mismatch", "layout-mismatch"]);
  expect(hints).toContain("≠ offset 4 on 64-bit hosts");
  // The snippet's setting asks for both kinds of number.
  expect(hover).toContain("size 48 (0x30)");
});

test("a fix taken from the kernel shows the host's file, and clears the errors", () => {
  const { file, line } = inNeovim(`
    open("shade.cl", "colour;")
    await("both errors", function() return #errors() == 2 end)
    choose("Align 'colour' to 16, in render.c")
    vim.lsp.buf.code_action()
    await("no error", function() return #errors() == 0 end)
    await("the host's file", function() return vim.fn.expand("%:t") == "render.c" end)
    return { file = vim.fn.expand("%:t"), line = vim.fn.getline(".") }`);
  expect([file, line.trim()]).toEqual(["render.c", "_Alignas(16) cl_float colour[4];"]);
});

test("a twin is picked from a list, and is then checked", () => {
  const configuration = inNeovim(
    `
    open("shade.cl", "kind;")
    choose("Pick a twin", "Lamp")
    vim.lsp.buf.code_action()
    await("both errors", function() return #errors() == 2 end)
    return vim.json.decode(table.concat(vim.fn.readfile("structlens.json")))`,
    { "render.c": "struct Lamp { int sort; float rgba[4]; float far; };" },
  );
  expect(configuration.pairs).toMatchObject([{ host: "Lamp", device: "Light" }]);
});

test("the snippet starts the server for every kind of file that the extension adds", () => {
  const added = manifest.contributes.languages.flatMap(({ extensions = [] }) => extensions);
  const names = [".c", ".h", ".cpp", ".cs", ...added].map((extension) => `a${extension}`);
  const lacking = inNeovim(
    `
    local served = vim.lsp.config.structlens.filetypes
    return vim.tbl_filter(function(name)
      return not vim.list_contains(served, vim.filetype.match({ buf = vim.fn.bufadd(name), filename = name }))
    end, vim.json.decode('${JSON.stringify(names)}'))`,
    Object.fromEntries(names.map((name) => [name, ""])),
  );
  expect(lacking).toEqual([]);
});

test.each(["a.hip", "a.ocl", "a.clh", "a.cs"])("%s shows its padding", (name) => {
  const text = name.endsWith(".cs") ? "struct S { byte a; int b; }" : "struct S { char a; int b; };";
  expect(inNeovim(`open("${name}", "S") return await("hints", inlay_hints)`, { [name]: text })).toEqual([
    "3 bytes of padding",
  ]);
});
