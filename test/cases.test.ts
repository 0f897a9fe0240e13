import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { describe, expect, test } from "vitest";
import { checkJson, layoutJson } from "../server/src/cli/json";
import { Service } from "../server/src/service";
import { diskFileSystem } from "../server/src/workspace/file-system";
import { folderWith } from "./support/folder";
import { grammars, repository } from "./support/project";

const service = await Service.start(diskFileSystem, grammars);
const list = { type: "string", multiple: true };
const OPTIONS = { I: list, D: list, host: list, device: list, language: { type: "string" }, all: { type: "boolean" } };

function casesIn(folder) {
  const root = `${repository}/test/cases/${folder}`;
  const names = readdirSync(root, { recursive: true }).filter((name) => name.endsWith("expected.json"));
  return names.sort().map((name) => {
    const expected = JSON.parse(readFileSync(path.join(root, name), "utf8"));
    const { I, D, host, device, language, all } = parseArgs({ args: expected.args ?? [], options: OPTIONS }).values;
    const cwd = path.dirname(path.join(root, name));
    const request = { cwd, includeDirectories: I, defines: D, hosts: host, devices: device, language, all };
    return [name.replace(/[./]expected\.json$/, ""), expected, request];
  });
}

function asExpected({ size, align, fields }, wanted) {
  const field = (name) => fields.find((candidate) => candidate.name === name);
  const each = (names, valueFor) =>
    names && Object.fromEntries(Object.keys(names).map((name) => [name, valueFor(field(name))]));
  return {
    size: wanted.size === undefined ? undefined : size,
    align: wanted.align && align,
    offsets: each(wanted.offsets, (found) => found?.offset),
    bits: each(wanted.bits, (found) => [found?.bitOffset, found?.bitWidth]),
  };
}

describe("layouts equal the compilers'", () => {
  test.each(casesIn("layout"))("%s", (name, expected, request) => {
    const file =
      expected.file ??
      readdirSync(request.cwd).find((each) => path.parse(each).name === path.basename(name) && path.extname(each));
    const result = service.layout({ ...request, paths: [file], targets: Object.keys(expected.targets) });
    const { layouts, unresolved } = layoutJson(result, request.cwd);
    const actual = {};
    const wanted = {};
    for (const [target, records] of Object.entries(expected.targets)) {
      for (const [type, want] of Object.entries(records)) {
        const isThis = (row) => row.target === target && row.name === type;
        const found = layouts.find(isThis);
        const isDeclined = expected.orUnresolved && unresolved.some(isThis);
        wanted[`${target} ${type}`] = isDeclined ? "unresolved" : want;
        actual[`${target} ${type}`] = found ? asExpected(found, want) : unresolved.some(isThis) && "unresolved";
      }
    }
    expect(wanted).not.toEqual({});
    expect(actual).toEqual(wanted);
  });
});

describe("check reports what the runtimes showed", () => {
  test.each(casesIn("check"))("%s", (_name, expected, { cwd: written, ...options }) => {
    // In place, a case would have all the others for its project.
    const request = { ...options, cwd: folderWith({}), paths: ["."] };
    cpSync(written, request.cwd, { recursive: true });
    const { findings } = checkJson(service.check(request), request.cwd);
    const loud = findings.filter(({ severity }) => severity === "error" || severity === "warning");
    const oneOf = (want) =>
      Object.fromEntries(Object.entries(want).map(([key, values]) => [key, expect.toBeOneOf([values].flat())]));
    // One mistake may shift several arguments, and so draw several findings of its kind.
    const wanted = expected.findings.map((want) => expect.objectContaining(oneOf(want)));
    expect(loud).toEqual(expect.arrayContaining(wanted));
    for (const finding of loud) expect(finding).toBeOneOf(wanted);
    if (expected.fixable) expect(service.fix(request).findings).toEqual([]);
  });
});
