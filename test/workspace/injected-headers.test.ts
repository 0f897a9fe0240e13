import { expect, test } from "vitest";
import { findings } from "../support/project";

const COMPUTED = "#ifdef CONFIG\n#include CONFIG\n#endif";
const WIDE = "#define Index unsigned\n#define EXTRA float depth;";

const alarms = (include, script, config) =>
  findings({
    "Ui.cs": `using System.Runtime.InteropServices;
      public struct Vertex { public float x, depth; public uint index; }
      static class Native { [DllImport("ui")] public static extern void draw(ref Vertex v, uint index); }`,
    "ui.c": `${include}
#ifndef Index
typedef unsigned short Index;
#endif
#ifndef EXTRA
#define EXTRA
#endif
struct Vertex { float x; EXTRA Index index; };
void draw(struct Vertex *v, Index index) {}`,
    "user.h": config,
    ...script,
  }).filter((finding) => /^(error|warning) (layout|argument)-mismatch/.test(finding));

test.each([
  [COMPUTED, { "CMakeLists.txt": 'target_compile_definitions(ui PUBLIC CONFIG="user.h")' }],
  [COMPUTED, { Makefile: "CFLAGS += -DCONFIG='<$(HERE)/user.h>'" }],
  ['#ifdef HAVE_USER_H\n#include "user.h"\n#endif', { Makefile: "CFLAGS += -DHAVE_USER_H" }],
  ["", { Makefile: "CFLAGS += -include user.h" }],
  ["", { "meson.build": "add_project_arguments('-include', 'user.h', language: 'c')" }],
  ["", { "CMakeLists.txt": "target_precompile_headers(ui PRIVATE user.h)" }],
])("a header that the build brings in is tried: %j, %j", (include, script) => {
  expect(alarms(include, script, WIDE)).toEqual([]);
  expect(alarms(include, script, "#define Index unsigned")).toEqual(["error layout-mismatch Vertex.index"]);
});

test("a header that the build does not name excuses nothing", () => {
  expect(alarms(COMPUTED, { Makefile: "CFLAGS += -O2" }, WIDE)).toContain("error layout-mismatch Vertex.index");
});

test("a header that the build names through a variable may define anything", () => {
  expect(alarms(COMPUTED, { Makefile: "CFLAGS += -DCONFIG=$(CONFIG)" }, WIDE)).toEqual([]);
});
