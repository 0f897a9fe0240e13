import { expect, test } from "vitest";
import { findings, twins } from "../support/project";

const declaring = (files) => ({
  ...files,
  "structlens.json": JSON.stringify({ pairs: [{ host: "Ours", device: "theirs" }] }),
});
const binding = (members, native) =>
  declaring({
    "N.cs": `using System.Runtime.InteropServices; unsafe struct Ours { ${members} }`,
    "n.h": `struct theirs { ${native} };`,
  });

test.each([
  ["each system has its own CLong", "public CLong Key; public int Count;", "long id; int n;"],
  [
    "the marshalled layout may be the one that crosses",
    "public bool On; [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 8)] public string Label;",
    "int flag; char name[8];",
  ],
  ["and so may the managed one", "public bool On; public bool Off;", "_Bool a, b;"],
])("in a declared binding, %s", (_, members, native) =>
  expect(twins(binding(members, native))).toEqual(["Ours ~ theirs: agree"]),
);

test("a declared binding is checked on Windows too", () => {
  expect(findings(binding("public long Key;", "long id;"))).toEqual(["error layout-mismatch Ours.Key"]);
});

test("a declared pair that differs only under a doubtful macro is unresolved", () => {
  const project = declaring({
    "host.c": "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\nstruct Ours { real a; };",
    "k.cl": "struct theirs { double b; }; __kernel void k(__global struct theirs *p) {}",
    Makefile: "CFLAGS = -DWIDE",
  });
  expect(twins(project)).toEqual(["Ours ~ theirs: unresolved"]);
});
