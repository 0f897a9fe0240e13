import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { allTargets } from "../../server/src/targets/registry";
import { LANGUAGES } from "../../server/src/workspace/languages/registry";
import { repository } from "../support/project";

const FOLDERS = ["link", "policy", "ide", "lsp"];

const source = `${repository}/server/src`;
const foldersIn = (folder) =>
  readdirSync(`${source}/${folder}`, { withFileTypes: true }).flatMap((each) => (each.isDirectory() ? each.name : []));

/** Whatever the registries call a language or an API, and other words that only one of them uses. */
const NAMES = new Set([
  ...LANGUAGES.flatMap(({ id, editorIds, extensions }) => [id, ...editorIds, extensions[0].slice(1)]),
  ...foldersIn("apis"),
  ...allTargets.filter(({ side }) => side === "device").map(({ name }) => name),
  ..."dotnet pinvoke ilgpu nvcc ocl dialect marshal glsl hlsl vulkan opengl direct3d unity".split(" "),
]);
// One letter is any variable's name. As a string, or before `-family` or `++`, it is a language's.
NAMES.delete("c");
const SPELLINGS = /["'`]\.?c["'`]|\bc-family|\bc\+\+|\bc#|\.net\b|\bp\/invoke|__kernel|__global__|\bDllImport/gi;

/** The names in a file's types, identifiers, strings, patterns and imports. Comments may give examples. */
function namesIn(text) {
  const code = withoutComments(text);
  const words = code.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  // `isCSharp` and `OpenCL` have a name in two words.
  const joined = words.slice(1).map((word, index) => (/^[A-Z]/.test(word) ? words[index] + word : ""));
  const named = [...words, ...joined].map((word) => word.toLowerCase()).filter((word) => NAMES.has(word));
  return [...new Set([...named, ...(code.match(SPELLINGS) ?? [])])];
}

/** Those on lines of their own. One at the end of a line counts as code. */
function withoutComments(text) {
  return text.replace(/^\s*(\/\/.*|\/\*[\s\S]*?\*\/)/gm, "");
}

test.each(FOLDERS)("%s/ names no language and no API", (folder) => {
  const files = readdirSync(`${source}/${folder}`, { recursive: true }).filter((name) => name.endsWith(".ts"));
  expect(files.length).toBeGreaterThan(0);
  const found = files.flatMap((file) =>
    namesIn(`${file}\n${readFileSync(`${source}/${folder}/${file}`, "utf8")}`).map((name) => `${file}: ${name}`),
  );
  expect(found).toEqual([]);
});

test.each([
  ["if (isCSharp(path)) return;", "csharp"],
  ['const isHost = language.id !== "opencl";', "opencl"],
  ['const isPlain = language.id === "c";', '"c"'],
  ['import type { Chunk } from "../languages/c-family/chunk";', "c-family"],
  ['const text = "OpenCL sets each argument";', "opencl"],
  ["const words = /\\b(__global__)\\b/;", "__global__"],
  ['path.endsWith(".cu")', "cu"],
  ["const MOST_CUDA_FILES = 3;", "cuda"],
])("that test sees the name in %s", (code, name) => {
  expect(namesIn(code)).toContain(name);
});

test("that test passes over comments, and words that only contain a name", () => {
  expect(namesIn("/** As in CUDA. */\n// Or OpenCL.\nconst ownership = (a, b, c) => include(cursor);")).toEqual([]);
});
