import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/project";

const architecture = readFileSync(`${repository}/docs/architecture.md`, "utf8");
const [, table] = /^## Folders$(.*?)^## /ms.exec(architecture);
const layers = Array.from(table.matchAll(/^\| `([^`]+)` \|/gm), ([, name]) => name);

const sources = readdirSync(`${repository}/server/src`, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => name.replaceAll("\\", "/").replace(/\.ts$/, ""));

/** A top-level file that is not listed is a part of the service. */
function layerOf(file) {
  const listed = layers.findLastIndex((layer) => `${file}.ts`.startsWith(layer));
  return listed < 0 && !file.includes("/") ? layers.indexOf("service.ts") : listed;
}

const imports = sources.flatMap((from) =>
  Array.from(
    readFileSync(`${repository}/server/src/${from}.ts`, "utf8").matchAll(/(?:from |import |import\()"([^"\s]+)"/g),
    ([, name]) => ({ from, to: name.startsWith(".") ? posix.join(posix.dirname(from), name) : name }),
  ),
);

test("docs/architecture.md gives every folder its place", () => {
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point up that list", () => {
  const own = imports.filter(({ to }) => sources.includes(to));
  expect(own.length).toBeGreaterThan(sources.length);
  expect(own.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("the core reaches the disk only through FileSystem, and to load its grammars", () => {
  const core = imports.filter(({ from }) => layerOf(from) <= layers.indexOf("service.ts"));
  const reaching = core.filter(({ to }) => /^(node:)?(fs|child_process|net|https?)\b/.test(to));
  expect(reaching.filter(({ from }) => !/^workspace\/file-system$|\/grammar$/.test(from))).toEqual([]);
});
