// Each entry makes the files of a project in which a type `S` goes to a native library and to an ILGPU kernel.
import { DEEP, nested, randomBytes, randomWords, times } from "./texts.mjs";

const PLAIN = "struct S { int a; long b; }";

const project = (declarations, body = "", native = "struct S { int a; long long b; };") => ({
  "odd.c": `${native}\nvoid odd(struct S *all) {}`,
  "odd.cs": `using System.Runtime.InteropServices;
using ILGPU;
using ILGPU.Runtime;
${declarations}
static class Native {
  [DllImport("odd")] static extern void odd(ref S all);
  static void Kernel(Index1D i, ArrayView<S> all) { int x = i; ${body} }
  static void Run(Accelerator accelerator) { accelerator.LoadAutoGroupedStreamKernel<Index1D, ArrayView<S>>(Kernel); }
}`,
});
const member = (text, before = "") => project(`${before}\nunsafe struct S { ${text} }`);
const doubled = (keyword, scalar) =>
  `struct R0 { ${scalar} a; }; ${times(40, (n) => `struct R${n + 1} { ${keyword} R${n} a, b; };`)}
  struct S { ${keyword} R40 all; };`;

const INPUTS = {
  "nothing odd": () => project(PLAIN),
  "a 20 MB initialiser": () =>
    project(`${PLAIN} class Data { static byte[] all = { ${"0x12, 0x34, 0x56, 0x78,\n".repeat(830_000)} }; }`),
  "a 12 MB string": () =>
    project(`${PLAIN} class Data { const string all = @"${"kernel void f();\n".repeat(700_000)}"; }`),
  "6 million tokens": () => project(`${PLAIN} class Data { void F() { ${"F(x);\n".repeat(1_200_000)} } }`),
  "random bytes": () => project(randomBytes(2e6).toString("latin1").replaceAll("#", "")),
  "random tokens": () =>
    project(randomWords(300_000, "struct class S T a b { } ( ) [ ] < > ; , . = => public int 1 using namespace")),
  "nested structs": () => project(`struct S { ${times(DEEP, (n) => `struct N${n} {`)}${"}".repeat(DEEP)} int a; }`),
  "nested namespaces": () => project(nested("namespace N {", "struct T { int a; }", "}") + PLAIN),
  "a namespace of 20,000 parts": () => project(`namespace N${".N".repeat(DEEP)} { struct T { int a; } } ${PLAIN}`),
  "nested brackets in a length": () => member(`fixed int a[${nested("(", "1", ")")}];`),
  "nested type arguments": () => member(`${nested("W<", "int", ">")} a;`, "struct W<T> { T a; }"),
  "nested tuples": () => member(`${nested("(int, ", "int", ")")} a;`),
  "nested interpolations": () => project(PLAIN, `var s = ${nested('$"{', "x", '}"')};`),
  "nested #ifs": () => project(nested("#if !A\n", `${PLAIN}\n`, "#endif\n")),
  "nested calls in a body": () => project(PLAIN, `x = ${nested("F(", "x", ")")};`),
  "nested blocks in a body": () => project(PLAIN, nested("if (x > 0) {", "x++;", "}")),
  "unclosed brackets": () => project(PLAIN, "([{<".repeat(DEEP)),
  "many comparisons in a body": () => project(PLAIN, `F(${"x < x, ".repeat(50_000)}x);`),
  "a long sum": () => member(`fixed int a[1${"+1".repeat(200_000)}];`),
  "20,000 members": () => member(times(DEEP, (n) => `int m${n};`)),
  "20,000 members at one offset": () =>
    project(`[StructLayout(LayoutKind.Explicit)] struct S { ${times(DEEP, (n) => `[FieldOffset(0)] int m${n};`)} }`),
  "200,000 enumerators": () =>
    member("E e; fixed int a[(int)E.E199999];", `enum E { ${times(200_000, (n) => `E${n},`)} }`),
  "a chain of 5,000 structs": () =>
    member("R5000 a;", `struct R0 { int a; } ${times(5000, (n) => `struct R${n + 1} { R${n} a; }`)}`),
  "doubling constants": () =>
    member(`const int A0 = 1; ${times(60, (n) => `const int A${n + 1} = A${n} | A${n};`)} fixed int a[A60];`),
  "a doubling string": () =>
    member(`const string A0 = "kernel"; ${times(60, (n) => `const string A${n + 1} = A${n} + A${n};`)} int a;
      [DllImport(A60)] static extern void odd(int a);`),
  "instances without end": () => member("G<int> a;", "struct G<T> { G<G<T>> a; }"),
  "doubling instances": () =>
    member(
      "T30<int> a;",
      `struct L<A> { A a; } struct R<A> { A a; } struct T0<A> { A a; }
      ${times(30, (n) => `struct T${n + 1}<A> { T${n}<L<A>> a; T${n}<R<A>> b; }`)}`,
    ),
  "doubling type arguments": () =>
    member(
      "T30<int> a;",
      `struct P<A, B> { byte a; } struct T0<A> { A a; } ${times(30, (n) => `struct T${n + 1}<A> { T${n}<P<A, A>> a; }`)}`,
    ),
  "a mismatched record of 2^28 scalars": () =>
    project(
      doubled("", "int").replace("R40 all", "R28 all"),
      "",
      doubled("struct", "float").replace("R40 all", "R28 all"),
    ),
  "a record of 2^40 scalars": () => project(doubled("", "int"), "", doubled("struct", "float")),
  "classes that derive from each other": () => member("A.Missing a;", "class A : B {} class B : A.C {}"),
  "doubling MSBuild properties": () => ({
    ...project(PLAIN),
    "odd.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><DefineConstants>A;</DefineConstants>
      ${"<DefineConstants>$(DefineConstants)$(DefineConstants)</DefineConstants>".repeat(60)}</PropertyGroup></Project>`,
  }),
  "nested MSBuild elements": () => ({
    ...project(PLAIN),
    "odd.csproj": `<Project Sdk="Microsoft.NET.Sdk">${nested("<Choose><When Condition='true'>", "", "</When></Choose>")}</Project>`,
  }),
};

export const CSHARP = Object.fromEntries(Object.entries(INPUTS).map(([name, files]) => [`C#: ${name}`, files]));
