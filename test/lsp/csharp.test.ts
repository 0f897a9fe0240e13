import { beforeAll, expect, test } from "vitest";
import { sharedEditor } from "../support/shared-editor";

// The figures are those of .NET 10 and clang.
const editor = await sharedEditor();

const BINDING = {
  "lib.h": "#include <stdbool.h>\ntypedef struct { char kind; bool on; double power; } light;\nbool shine(light *l);\n",
  "A.cs": `using System.Collections.Generic;
using System.Runtime.InteropServices;
using Pair = Box<long>;
struct Light
{
    public byte Kind;
    public bool $0On;
    public double Power { get; set; }
}
record struct Row(byte Tag, long Key);
struct Box<T> { public byte Tag; public T Value; }
[StructLayout(LayoutKind.Sequential)] class Options { public int Size; public bool Fast; }
unsafe class Native
{
    [DllImport("lib")] static extern bool shine(ref Light light);
    Row Next() => default;
    void Use(Row[] all, Row* p, List<Row> list, Pair pair, Row? maybe, Options options, object any)
    {
        var one = all[0];
        _ = one.Key + p->Key + (*p).Key + Next().Key + maybe?.Key + maybe.Value.Key + ((Row)any).Key + pair.Value;
        foreach (var each in list) _ = each with { Key = sizeof(Row) };
        _ = options.Fast && any.Key;
    }
}
`,
};

beforeAll(() => editor.load(BINDING));

const ROW = "**`Row`** · size 16 · align 8 · padding 7";
const KEY = "**`Key`** in `Row` · offset 8 · size 8 · align 8";

test.each([
  ["struct $0Row", ROW],
  ["sizeof($0Row", ROW],
  ["$0var one", ROW],
  ["var $0each", ROW],
  ["long $0Key", KEY],
  ["one.$0Key", KEY],
  ["p->$0Key", KEY],
  ["(*p).$0Key", KEY],
  ["Next().$0Key", KEY],
  ["maybe?.$0Key", KEY],
  ["Value.$0Key", KEY],
  ["any).$0Key", KEY],
  ["with { $0Key", KEY],
  ["pair.$0Value", "**`Value`** in `Box<long>` · offset 8 · size 8 · align 8"],
  ["options.$0Fast", "**`Fast`** in `Options` · offset 4 · size 4 · align 4"],
  ["any.$0Key", undefined],
])("hover at %s", async (place, expected) => {
  expect((await editor.hover("A.cs", place))?.split(/ *\n/)[0]).toBe(expected);
});

test("hover sets the managed layout beside the marshalled one, and names the twin", async () => {
  const text = await editor.hover("A.cs", "struct $0Light");
  expect(text).toMatch(/dotnet-x64 +marshal-x64\n/);
  expect(text).toMatch(/\nbool +On +1 +1 +4 +4\n/);
  expect(text).toMatch(/`light` in lib\.h:2.*differs\*\* at `On`/);
});

test("inlays show the holes of each layout, and a lens the twin", async () => {
  const text = await editor.withInlays("A.cs");
  expect(text).toContain("byte Kind;«3 bytes of padding on marshal-x64»");
  expect(text).toContain("bool On;«6 bytes of padding on dotnet-x64»«≠ offset 1");
  expect(text).toContain("Row(byte Tag,«7 bytes of padding» long Key)");
  const lens = (await editor.lenses("A.cs")).find(({ range }) => range.start.line === 3);
  expect(lens.command.title).toMatch(/^16 bytes · differs from lib\.h/);
});

test("the layout request gives the layout that crosses, and the native one", async () => {
  const { verdict, sides } = await editor.request("structlens/layout", editor.at());
  expect(verdict.agrees).toBe(false);
  expect(sides.map(({ records }) => records[0].find(({ diverges }) => diverges))).toMatchObject([
    { name: "On", offsetBits: 32, sizeBits: 32 },
    { name: "on", offsetBits: 8, sizeBits: 8 },
  ]);
});

test("quick fixes mend a member and a result", async () => {
  expect(editor.problems()).toEqual(
    expect.arrayContaining(["A.cs: On: layout-mismatch", "A.cs: shine: argument-mismatch"]),
  );
  for (const place of ["bool $0On", "bool $0shine"]) {
    await editor.apply((await editor.actions("A.cs", place))[0]);
    await editor.checked();
  }
  expect(editor.text("A.cs")).toContain("[MarshalAs(UnmanagedType.U1)] public bool On;");
  expect(editor.text("A.cs")).toContain("[return: MarshalAs(UnmanagedType.I1)] static extern bool shine");
  expect(editor.problems()).toEqual([]);
});
