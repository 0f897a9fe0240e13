import { expect, test } from "vitest";
import { check, layout, sizes } from "../support/project";

const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const chain = (length, link) => Array.from({ length }, (_, n) => link(n)).join("\n");
const problemsOf = (text, file = "bad.c") => layout({ [file]: text }).problems.map(({ reason }) => reason);

/** `DROP(WIDE(ROW))` makes two million tokens, and keeps none. */
const WASTEFUL = `#define ROW ${"x ".repeat(1000)}
#define WIDE(a) ${"a ".repeat(1000)}
#define NONE(a)
#define DROP(a) NONE(a)
`;

test.each([
  ["its text", "DROP(WIDE(ROW))\n"],
  ["its conditions", "#if DROP(WIDE(ROW)) 1\n#endif\n"],
])("a file is refused whose macros make too many tokens in all, in %s", (_where, call) => {
  expect(problemsOf(WASTEFUL + call.repeat(4))).toEqual(["the macros in one file expand to more than 8000000 tokens"]);
});

test("calls that follow each other are counted one by one", () => {
  expect(sizes(`${WASTEFUL}${"DROP(WIDE(ROW)) ".repeat(2)} struct S { int a; };`)).toEqual({ S: "4/4" });
});

test("a call that ran away is tried again with other arguments, or other macros", () => {
  const twice = `#define C(a) a##a\n#define D(a) C(a)\n#define E(a) STEP(a)\n`;
  const { layouts, problems } = layout({
    "twice.h": `${twice}#define LONG(a) ${nested("E(", "a", ")", 21)}\n`,
    "a.c": '#include "twice.h"\n#define STEP D\nint LONG(x);',
    "b.c": '#include "twice.h"\n#define STEP(a) a\nstruct B { int LONG(x); };',
    "c.c": '#include "twice.h"\n#define STEP D\nstruct C { int LONG() c; };',
    "d.c": '#include "twice.h"\n#define STEP D\nint LONG(x);',
  });
  expect(layouts.map(({ name }) => name)).toEqual(["B", "C"]);
  expect(problems.map(({ file }) => file)).toEqual(["a.c", "d.c"]);
});

test("a branch may rest on only so many undefined macros", () => {
  expect(problemsOf(`#if A\n${chain(2100, (n) => `#elif A${n}`)}\n#endif`)).toEqual([
    "one branch of an #if rests on more than 2048 undefined macros",
  ]);
});

test.each([
  ["structs", `struct S { int a; ${chain(300, (n) => `struct N${n} {`)}${"}".repeat(300)} }`],
  ["namespaces", nested("namespace N {", "struct T { int a; }", "}", 300)],
])("C# %s that nest past the limit are named, and the next type is laid out", (_what, text) => {
  const { layouts, problems } = layout({ "a.cs": `${text}\nstruct Next { short a; }` }, { targets: ["dotnet-x64"] });
  expect(problems).toEqual([{ file: "a.cs", reason: expect.stringMatching(/brackets nest more than 256 deep/) }]);
  expect(layouts.at(-1)).toMatchObject({ name: "Next", size: 2 });
});

test.each(["struct", "union"])("a mismatch is found in a %s of 2^40 scalars", (keyword) => {
  const records = (scalar) =>
    `typedef struct { ${scalar} a; } R0; ${chain(40, (n) => `typedef ${keyword} { R${n} a, b; } R${n + 1};`)}`;
  const { findings } = check({
    "k.c": `${records("int")} R40 *all;`,
    "k.cl": `${records("float")} kernel void k(global R40 *all) { all[1] = all[0]; }`,
  });
  expect(findings).toMatchObject([{ code: "layout-mismatch", type: "R0" }]);
});

test("a string is measured through each kind of escape", () => {
  const text = String.raw`"a\n\x41z\101\u00e9\U0001F600\\"`;
  const lengths = ["", "u", "U"].map((prefix, n) => `struct S${n} { char a[sizeof ${prefix}${text}]; };`);
  expect(sizes(lengths.join("\n"))).toEqual({ S0: "13/1", S1: "20/1", S2: "36/1" });
});

test("a long table of numbers in C# leaves the members around it", () => {
  const text = `struct S { int a; static int[] table = { ${"1, -2, 0x3,\n".repeat(3000)} 4 }; long b; }`;
  expect(sizes(text, { file: "a.cs", target: "dotnet-x64" })).toEqual({ S: "16/8" });
});

test("a C# type whose instances double is refused", () => {
  const text = `struct L<A> { A a; } struct R<A> { A a; } struct T0<A> { A a; } struct S { T14<int> a; }
    ${chain(14, (n) => `struct T${n + 1}<A> { T${n}<L<A>> a; T${n}<R<A>> b; }`)}`;
  const { unresolved } = layout({ "a.cs": text }, { targets: ["dotnet-x64"] });
  expect(unresolved.find(({ name }) => name === "S").reason).toMatch(/has more than 4096 instances/);
});
