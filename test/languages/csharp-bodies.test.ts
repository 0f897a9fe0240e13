import { describe, expect, test } from "vitest";
import { csharpInspectors } from "../../server/src/workspace/dotnet/inspector";
import { check, sizes, workspaceOf } from "../support/project";

/** What a hover at `$0` is about. */
function subjectIn(text) {
  const workspace = workspaceOf({ "A.cs": text.replace("$0", "") });
  const { file } = workspace.files.source("/project/A.cs");
  const subject = csharpInspectors(workspace, file, [])[0].subjectAt(file, text.indexOf("$0"));
  return subject && (subject.kind === "member" ? `${subject.record.name}.${subject.name}` : subject.typeText);
}

const inMethod = (body) => `using System.Collections.Generic;
  struct P { public short X; public P* Next; } class Box { public P Held; } struct G<T> { T t; }
  unsafe class C { long a; static T Get<T>(int n) => default; void M(P p, P* q, Box box, int n, G<P>[] all) { ${body} } }`;

describe("code is read as the compiler reads it", () => {
  test.each([
    ["$0var x = (n) - 1.0;", "double"],
    ["$0var x = (long)Get<int>(n);", "long"],
    ["$0var x = Get<P>(n);", "P"],
    ["$0var x = *q->Next;", "P"],
    ["$0var x = *(byte*)&q[1];", "byte"],
    ["$0var x = (P)(Get<object>(n * n));", "P"],
    ["$0var x = 1e-3f;", "float"],
    ["var x = !box?.Held.$0X;", "P.X"],
    ["$0var x = box?.Held;", undefined],
    ["Use(n * a); Use($0a);", "long"],
    ["foreach (G<P> a in all) Use($0a);", "G<P>"],
    ["var list = new List<P>(n) { p }; list[0].$0X = 1;", "P.X"],
    ["if (box is not null && p is P a) Use($0a);", "P"],
    ["bool async = true; if (async) { byte a; Use($0a); }", "byte"],
    ["for (;;) *q++ = Get<P>($0a);", "long"],
    ["{ byte a; } Use($0a);", "long"],
    ["Use(out byte a); Use($0a);", "byte"],
    ["Use(from a in all select 1); Use($0a);", "long"],
    ["\n#if NEVER\nbyte a; ) not code\n#endif\nUse($0a);", "long"],
    ["byte a; int half = ; Use($0a);", "byte"],
  ])("%s", (body, expected) => {
    expect(subjectIn(inMethod(body))).toBe(expected);
  });

  test("in top-level statements", () => {
    expect(
      subjectIn("using System; using var s = Open(); var p = new P(); p.$0X = 1; struct P { public int X; }"),
    ).toBe("P.X");
  });
});

test.each([
  [`struct /* ${"a; ".repeat(400)} */ S { public int X; }`, "4/4"],
  ["delegate void /* f(a, b); */ D(); struct S { D d; }", "8/8"],
])("a comment in a type's head does not hide the type", (declarations, expected) => {
  const [text, others] = ["struct Outer { S s; }", { "B.cs": declarations }];
  expect(sizes(text, { file: "A.cs", target: "dotnet-x64", others }).Outer).toBe(expected);
});

describe("a member that cannot be read", () => {
  const project = (statements) => ({
    "A.cs": `using ILGPU; using ILGPU.Runtime;
      struct Wide { public byte X; public System.UInt128 Y; } struct Flagged { public bool On; }
      class P {
        void Bad(Accelerator a) { ${statements} a.Allocate1D<Flagged>(1); }
        void Good(Accelerator a) { a.Allocate1D<Wide>(1); }
      }`,
  });

  test.each([
    ["half written", "int x = ;", "cannot parse"],
    ["huge", "f(x);".repeat(30_000), "more than 100000 tokens"],
    ["full of angles", `var x = ${"a<".repeat(10_000)}b;`, "'<' are open"],
    ["deep", `var x = a${".b".repeat(2000)};`, "nests more than"],
    ["noise", "a < b , ( c ? [ d ] ) : => new * ".repeat(4000), /cannot parse|too many steps|are open|nests/],
  ])("is skipped alone, and reported, if it is %s", (_name, statements, reason) => {
    const { findings, problems } = check(project(statements));
    expect(findings.map(({ code }) => code)).toEqual(["layout-mismatch", "unread-source"]);
    expect(problems.map((each) => each.reason)).toEqual([expect.stringMatching(reason)]);
    expect(problems[0].reason).toMatch(/^line 4: /);
  });

  test.each([
    ["a thousand strings joined", `var s = ${'"a" + '.repeat(3000)}"b";`],
    ["a pointer that steps", "for (;;) *p++ = Next(i); *p-- += 1;"],
    ["a variable called async", "if (async) Run();"],
  ])("is not one with %s", (_name, statements) => {
    const { findings, problems } = check(project(statements));
    expect([findings.length, problems]).toEqual([2, []]);
  });

  test("leaves a struct unresolved if it may store a parameter", () => {
    const text =
      "using ILGPU; struct S(int a) { byte k; int M() { return a +; } } class P { void M() => x.Allocate1D<S>(1); }";
    expect(check({ "A.cs": text }).findings).toMatchObject([
      { code: "unresolved-layout", message: expect.stringContaining("whether 'a' is stored") },
    ]);
  });
});
