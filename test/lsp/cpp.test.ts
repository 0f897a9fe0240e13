import { expect, test } from "vitest";
import { sharedEditor } from "../support/shared-editor";

// The figures are clang's.
const editor = await sharedEditor();
const settings = { hosts: ["x86_64-linux"] };

test("members are found through bases, aliases of instances and the library's containers", async () => {
  const text = `$0#include <array>
    template <class T, int N> struct Vec { char tag; T lanes[N]; };
    template <class T> using Two = Vec<T, 2>;
    struct Base { virtual void f(); int id; };
    struct Shape : Base { Two<short> size; std::array<Vec<float, 3>, 2> ends; };
    float f(Shape &s, int i) { return s.id + s.ends[i].lanes[0]; }`;
  await editor.load({ "a.cpp": text }, { settings });
  const line = async (snippet) => (await editor.hover("a.cpp", snippet)).split(/ *\n/)[0];
  expect(await line("$0Two<short>")).toBe("**`Two<short>`** · size 6 · align 2 · padding 1");
  expect(await line("s.$0id")).toBe("**`id`** in `Shape` · offset 8 · size 4 · align 4");
  expect(await line("].$0lanes")).toBe("**`lanes`** in `Vec<float, 3>` · offset 4 · size 12 · align 4");
});

test("a derived class shows the padding that is left in its base's tail", async () => {
  const expected = `struct Base { Base(); int id; char k;«3 bytes of tail padding» };
struct Derived : Base { char c;«2 bytes of padding» int n; };`;
  await editor.load({ "a.cpp": `$0${expected.replace(/«.*?»/g, "")}` }, { settings });
  expect(await editor.withInlays("a.cpp")).toBe(expected);
});

test("a derived class that a CUDA kernel takes gets a fix", async () => {
  await editor.load({
    "k.cu": "struct H { int n; }; struct P : H { float2 at; }; __global__ void k(P p) { use(p); } void run(P p) {}",
    "m.cpp": "struct H { int n; }; struct P : H { float $0at[2]; }; void run(P p); void go() { P p; run(p); }",
  });
  const [first] = await editor.actions();
  await editor.apply(first);
  await editor.checked();
  expect(editor.text("m.cpp")).toContain("struct P : H { alignas(8) float at[2]; };");
  expect(editor.problems()).toEqual([]);
});

const KERNEL = "typedef struct { int kind; float4 rgba; } Light; kernel void k(global Light *l) { use(l->rgba); }";
const fixTitles = async (types) => {
  const host = `#include <CL/opencl.hpp>\n${types}\nLight all[2]; const char *file = "k.cl";`;
  await editor.load({ "k.cl": KERNEL, "m.cpp": host }, { settings });
  return (await editor.actions()).filter(({ kind }) => kind === "quickfix").map(({ title }) => title);
};

test("an inherited member is aligned where its base declares it", async () => {
  const titles = await fixTitles("struct B { cl_int kind; float $0rgba[4]; }; struct Light : B {};");
  expect(titles).toEqual(["Align 'rgba' to 16"]);
});

test("a template's member keeps its type, which other instances need", async () => {
  const titles = await fixTitles("template <class T> struct L { cl_int kind; T $0rgba[4]; }; using Light = L<float>;");
  const reason = "(unsafe: 'L' is a template, and the edit changes its other instances too, at m.cpp:2)";
  expect(titles).toEqual([`Align 'rgba' to 16 ${reason}`, `Pad before 'rgba' ${reason}`]);
});

test("the name of a partial specialisation lists the template's instances", async () => {
  const text = "template <class T, int N> struct V; template <class T> struct $0V<T, 1> { T only; }; V<short, 1> v;";
  await editor.load({ "a.cpp": text }, { settings });
  expect(await editor.hover()).toMatch(/V<short, 1> +2 +2 +0/);
});
