import { expect, test } from "vitest";
import { sizes } from "../support/project";

// The sizes are clang 19's, for x86_64-linux.
const NEXT = "struct Next { char c; int i; };";

test.each([
  ["opens and closes a function", "#define BEGIN(n) void n(void) {\n#define END }\nBEGIN(f) int x; END"],
  ["closes a function through another macro", "#define DONE END\n#define END }\nvoid f(void) { int x; DONE"],
  ["has a pasted name", "#define END_BODY }\n#define CLOSE(what) END_##what\nvoid f(void) { int x; CLOSE(BODY)"],
  ["is not used by the function", "#define OPEN {\nvoid f(void) { int x; }"],
])("what follows is read where a macro with a lone brace %s", (_, text) =>
  expect(sizes(`${text}\n${NEXT}`)).toEqual({ Next: "8/4" }),
);

test.each(['#define PACK _Pragma("pack(1)")', "#define PRAGMA(text) _Pragma(#text)\n#define PACK PRAGMA(pack(1))"])(
  "a macro may set the packing from within a function: %s",
  (macros) => expect(sizes(`${macros}\nvoid f(void) { PACK }\n${NEXT}`)).toEqual({ Next: "5/1" }),
);

test("a long list of parameters is put away and brought back whole", () => {
  const parameters = "const short *a, const short *b, const short *c, const short *d, long double last";
  const text = `void f(${parameters}) { struct Local { char bytes[sizeof last + sizeof *a]; }; }`;
  expect(sizes(text)).toEqual({ Local: "18/1" });
});
