import { expect, test } from "vitest";
import { check, findings } from "../support/project";

const NODE = "struct Node { int id; long key; };";

test("an assertion is tried on every host, and the message gives the real value", () => {
  expect(check({ "a.c": `${NODE}\n_Static_assert(sizeof(struct Node) == 16, "wire format");` }).findings).toMatchObject(
    [
      {
        code: "assertion-failed",
        line: 2,
        targets: ["x86_64-windows"],
        message: "'sizeof(struct Node) == 16' is false on x86_64-windows, where sizeof(struct Node) is 8.",
      },
    ],
  );
});

test.each([
  ["a record", { "a.c": `${NODE} struct S { int a; _Static_assert(_Alignof(struct Node) == 8, ""); };` }],
  ["a function", { "a.c": `${NODE} void f(struct Node *n) { static_assert(sizeof *n == 16, ""); }` }],
  [
    "a macro from a header",
    {
      "h.h": "#define PIN(t, n) _Static_assert(sizeof(t) == n, #t)",
      "a.c": `#include "h.h"\n${NODE} PIN(struct Node, 16);`,
    },
  ],
  [
    "a header that nothing includes",
    { "h.h": `#include <stddef.h>\n${NODE} _Static_assert(offsetof(struct Node, key) == 8, "");` },
  ],
  ["a kernel", { "k.cl": 'struct P { float3 p; }; _Static_assert(sizeof(struct P) == 12, "");' }],
])("an assertion is found in %s", (_where, project) => {
  expect(findings(project)).toEqual(["error assertion-failed"]);
});

test.each([
  ["cannot be evaluated", { "a.c": '_Static_assert(sizeof(Unknown) == 1, "");' }],
  ["is not about layout", { "a.c": '_Static_assert(0, "unsupported");' }],
  [
    "is in a template",
    { "a.cpp": 'typedef int T; template <class T> void f() { static_assert(sizeof(T) == 0, ""); }' },
  ],
  [
    "fails only where the file cannot be built",
    { "a.c": `#include <pthread.h>\n${NODE} _Static_assert(sizeof(struct Node) == 16, "");` },
  ],
  [
    "rests on a macro that the build sets",
    {
      "a.c": '#ifdef WIDE\ntypedef double R;\n#else\ntypedef float R;\n#endif\n_Static_assert(sizeof(R) == 8, "");',
      "CMakeLists.txt": "add_compile_definitions(WIDE)",
    },
  ],
])("an assertion that %s draws nothing", (_why, project) => {
  expect(findings(project)).toEqual([]);
});
