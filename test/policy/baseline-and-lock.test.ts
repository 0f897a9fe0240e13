import { readFileSync, renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith, run, write } from "../support/folder";
import { findings } from "../support/project";

const kernel = (members, name = "S") =>
  `typedef struct {\n${members}\n} ${name};\nkernel void k${name}(global ${name} *s) { use(s[1]); }\n`;
const host = (members, name = "S") => `typedef struct {\n${members}\n} ${name};\n${name} all${name}[2];\n`;
const FAULTY = { "k.c": host("int a;\nfloat v[4];"), "k.cl": kernel("int a;\nfloat4 v;") };
const report = (args, folder) => {
  const { status, stdout } = run(`${args} --format json`, folder);
  return [
    status,
    ...JSON.parse(stdout).findings.map(({ code, severity, message }) => `${severity} ${code}: ${message}`),
  ];
};

test.each([
  ["on the line", "k.c", "v[4];", "v[4]; // structlens: ignore layout-mismatch", 0],
  [
    "above it, with a reason",
    "k.c",
    "float v",
    "/* structlens: ignore unportable-type, layout-mismatch (never read) */\n// more\nfloat v",
    0,
  ],
  ["above the type", "k.c", "typedef", "// structlens: ignore layout-mismatch\ntypedef", 0],
  ["on the device's side", "k.cl", "float4 v;", "float4 v; // structlens: ignore layout-mismatch", 0],
  ["for another rule", "k.c", "v[4];", "v[4]; // structlens: ignore assertion-failed", 1],
  ["on another member's line", "k.c", "int a;", "int a; // structlens: ignore layout-mismatch", 1],
])("an ignore comment %s", (_where, file, before, after, count) => {
  expect(findings({ ...FAULTY, [file]: FAULTY[file].replace(before, after) })).toHaveLength(count);
});

describe("a baseline", () => {
  const assertion = '_Static_assert(sizeof(S) == 8, "");\n';
  const VERSION_1 = `{
  "version": 1,
  "findings": [
    { "file": "../k.c", "code": "assertion-failed", "line": "_Static_assert(sizeof(S)==8,\\"\\");", "severity": "error" },
    { "file": "../k.c", "code": "layout-mismatch", "type": "S", "member": "v", "severity": "error" }
  ]
}
`;

  test("is sorted, has a fact a line, and starts its paths at its own folder", () => {
    const folder = folderWith({ ...FAULTY, "k.c": FAULTY["k.c"] + assertion, "ci/.keep": "" });
    expect(run("check --write-baseline ci/known.json", folder)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Wrote 2 findings to ci/known.json."),
    });
    expect(readFileSync(`${folder}/ci/known.json`, "utf8").replace(/, "targets": \[.*\]/g, "")).toBe(VERSION_1);
  });

  test("of version 1 survives moved lines, and hides nothing new", () => {
    const moved = `// new\n\n${FAULTY["k.c"]}  ${assertion.replace("==", " == ").trimEnd()} // why\n`;
    const folder = folderWith({
      ...FAULTY,
      "k.c": moved,
      "ci/known.json": VERSION_1,
      "structlens.json": '{ "baseline": "ci/known.json" }',
    });
    expect(run("check", folder)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^No new mismatch.* The baseline hides 2 findings\.\n$/m),
    });
    write(folder, {
      "k.c": moved + assertion + host("int a, b;", "T"),
      "k.cl": FAULTY["k.cl"] + kernel("int b, a;", "T"),
    });
    expect(report("check", folder)).toEqual([
      1,
      expect.stringContaining("assertion-failed"),
      expect.stringContaining("'a' is at offset 0"),
    ]);
    write(folder, { "k.c": FAULTY["k.c"] });
    expect(run("check", folder).stdout).toContain("hides 1 finding, and lists 1 that no longer occurs.");
  });

  test("keeps what it says of other folders, and is not overwritten if it cannot be read", () => {
    const folder = folderWith({
      "ci/known.json": VERSION_1,
      "new/a.c": host("int a;") + assertion,
      "later.json": '{ "version": 2 }',
    });
    run("check new --write-baseline ci/known.json", folder);
    expect(JSON.parse(readFileSync(`${folder}/ci/known.json`, "utf8")).findings).toHaveLength(3);
    expect(run("check --write-baseline later.json", folder)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("a later release"),
    });
    expect(run("check --baseline none.json", folder)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("none.json:1:1: It cannot be read: it does not exist."),
    });
  });
});

describe("a lock", () => {
  const shared = (members) => ({
    "s.h": `typedef struct { ${members} } S;`,
    "k.c": '#include "s.h"\nS all[2];',
    "k.cl": '#include "s.h"\nkernel void k(global S *s) { use(s[1]); }',
  });
  const VERSION_1 = `{
  "version": 1,
  "types": [
    {
      "file": "s.h",
      "name": "S",
      "layouts": [
        {
          "targets": ["aarch64-linux", "aarch64-macos", "opencl64", "x86_64-linux", "x86_64-windows"],
          "size": 16,
          "align": 8,
          "members": [
            { "name": "id", "offset": 0, "size": 4 },
            { "name": "mass", "offset": 8, "size": 8 }
          ]
        }
      ]
    }
  ]
}
`;

  test("is written with a member a line, and holds until a layout changes", () => {
    const folder = folderWith(shared("int id; double mass;"));
    expect(run("lock", folder).stdout).toContain("Wrote 1 type to structlens.lock.json.");
    expect(readFileSync(`${folder}/structlens.lock.json`, "utf8")).toBe(VERSION_1);
    renameSync(`${folder}/s.h`, `${folder}/t.h`);
    write(folder, { "s.h": '#include "t.h"' });
    expect(report("check", folder)).toEqual([0]);
    write(folder, { "t.h": shared("double mass; int id;")["s.h"] });
    expect(report("check", folder)).toEqual([
      1,
      expect.stringContaining("'mass' takes 8 bytes at offset 0, and took 8 bytes at offset 8"),
    ]);
    run("lock", folder);
    expect(report("check", folder)).toEqual([0]);
  });

  test.each([
    ["int key; double mass;", []],
    ["int id; int pad; double mass;", []],
    ["int id; int flags; double mass;", ["error layout-changed S.flags"]],
    ["short id; double mass;", ["error layout-changed S.id"]],
    ["int id;", ["error layout-changed S"]],
    ["int id; double mass; char reserved[8];", ["error layout-changed S"]],
  ])("of version 1 against %s", (members, expected) => {
    expect(findings({ ...shared(members), "structlens.lock.json": VERSION_1 })).toEqual(expected);
  });

  test("reports a type that no longer crosses, unless its file was not checked", () => {
    const project = { ...shared("int id;"), "k.cl": "", "other/a.c": "", "structlens.lock.json": VERSION_1 };
    expect([findings(project), findings(project, { paths: ["other"] })]).toEqual([["error layout-changed S"], []]);
  });
});
