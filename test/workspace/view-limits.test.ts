import { expect, test } from "vitest";
import { layout, sizes } from "../support/project";

const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);

test("a file is refused that has too many tokens with its headers, though each header is read once", () => {
  const project = { "a.c": '#include "a.h"\n'.repeat(501), "a.h": `int a[1${"+1".repeat(5000)}];` };
  expect(layout(project, { paths: ["a.c"] }).problems).toEqual([
    { file: "a.c", reason: "with its headers, it has more than 5000000 tokens" },
  ]);
});

test("a very long initialiser is not opened", () => {
  const text = `char data[] = { ${"1234567,".repeat(260_000)} };
    struct S { char a[sizeof data]; }; struct Next { short a; };`;
  expect(sizes(text)).toEqual({ S: expect.stringMatching(/more than 2000000 characters/), Next: "2/2" });
});

test("brackets far past the limit cost only the type that they shape", () => {
  const deep = nested("(", "1", ")", 20_000);
  const text = `struct S { char a[${deep}]; }; struct Next { short a; int f() { return ${deep}; } };`;
  expect(sizes(text, { file: "a.cpp" })).toEqual({ S: expect.stringMatching(/256 deep/), Next: "2/2" });
});

test("a type that is larger than the target's address space has no layout", () => {
  const text = "struct S { int a[1 << 30]; };";
  expect(sizes(text)).toEqual({ S: "4294967296/4" });
  expect(sizes(text, { target: "i386-linux" })).toEqual({ S: "the size is more than i386-linux can address" });
});
