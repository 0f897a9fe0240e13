// C# before and after `--fix`. `npm run compare:dotnet` compiles each, and has the runtime confirm `layout`.

const USING = "using System.Runtime.InteropServices;\n";
const IMPORT = 'class N { [System.Runtime.InteropServices.DllImport("lib")] static extern void f(ref S s); }\n';
const header = (members, attribute = "") => ({
  "lib.h": `#include <stdbool.h>\n#include <stdint.h>\n${attribute}\ntypedef struct { ${members} } S;\nvoid f(S *s);`,
});
const ALLOCATE = "class P { void Run(dynamic a) { a.Allocate1D<S>(1); } }\n";
const ilgpu = {
  "A.csproj":
    '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="ILGPU" Version="1.5.3" /></ItemGroup></Project>',
};

export const FIXES = [
  {
    name: "bools, above a documentation comment",
    files: header("bool a, b; bool c; uint8_t d;"),
    before: `// Licence.\n/// <summary>S</summary>\nstruct S\n{\n    public bool A, B;\n    public bool C { get; set; }\n    public byte D;\n}\n${IMPORT}`,
    after: `// Licence.\n${USING}\n/// <summary>S</summary>\nstruct S\n{\n    [MarshalAs(UnmanagedType.U1)] public bool A, B;\n    [field: MarshalAs(UnmanagedType.U1)] public bool C { get; set; }\n    public byte D;\n}\n${IMPORT}`,
    layout: "4 A:0 B:1 C:2 D:3",
  },
  {
    name: "a record's parameter",
    files: header("bool on; uint8_t level;"),
    before: `using System; // Why.\nusing System.Text;\nrecord struct S(bool On, byte Level);\n${IMPORT}`,
    after: `using System; // Why.\n${USING}using System.Text;\nrecord struct S([field: MarshalAs(UnmanagedType.U1)] bool On, byte Level);\n${IMPORT}`,
    layout: "2 Level:1 On:0",
  },
  {
    name: "packing",
    files: header("uint8_t tag; void *data;", "#pragma pack(1)"),
    before: `${USING}public struct S { byte Tag; nint Data; }\n${IMPORT}`,
    after: `${USING}[StructLayout(LayoutKind.Sequential, Pack = 1)]\npublic struct S { byte Tag; nint Data; }\n${IMPORT}`,
    layout: "9 Data:1 Tag:0",
  },
  {
    name: "text in place",
    files: header("char name[12]; uint16_t wide[4]; int id;"),
    before: `${USING}struct S { string Name; [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)] ushort[] Wide; int Id; }\n${IMPORT}`,
    after: `${USING}struct S { [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 12)] string Name; [MarshalAs(UnmanagedType.ByValArray, SizeConst = 4)] ushort[] Wide; int Id; }\n${IMPORT}`,
    layout: "24 Id:20 Name:0 Wide:12",
  },
  {
    name: "offsets, in a shared declaration",
    files: header("float x; _Alignas(16) float y;"),
    before: `${USING}struct S\n{\n    public float X, Y;\n}\n${IMPORT}`,
    after: `${USING}[StructLayout(LayoutKind.Explicit, Size = 32)]\nstruct S\n{\n    [FieldOffset(0)] public float X;\n    [FieldOffset(16)] public float Y;\n}\n${IMPORT}`,
    layout: "32 X:0 Y:16",
  },
  {
    name: "a gap beside an address, which fixed offsets would tie to one width",
    files: header("int a; _Alignas(16) void *b; void *c;"),
    before: `readonly struct S\n{\n    readonly int A; // First.\n    readonly nint B;\n    readonly nint C;\n}\n${IMPORT}`,
    after: `readonly struct S\n{\n    readonly int A; // First.\n    private readonly int _pad0;\n    private readonly long _pad1;\n    readonly nint B;\n    readonly nint C;\n}\n${IMPORT}`,
    layout: "32 A:0 B:16 C:24 _pad0:4 _pad1:8",
  },
  {
    name: "the gap that ILGPU leaves out",
    files: ilgpu,
    before: `struct S { public long X; public System.UInt128 Y; }\n${ALLOCATE}`,
    after: `struct S { public long X; private long _pad0; public System.UInt128 Y; }\n${ALLOCATE}`,
    layout: "32 X:0 Y:16 _pad0:8",
  },
  {
    name: "a result",
    files: { "lib.h": "_Bool f(void);" },
    before: `${USING}class N\n{\n    [DllImport("lib")]\n    static extern bool f();\n}\n`,
    after: `${USING}class N\n{\n    [DllImport("lib")]\n    [return: MarshalAs(UnmanagedType.I1)]\n    static extern bool f();\n}\n`,
  },
  {
    name: "a project that has its own LayoutKind",
    files: header("uint8_t tag; int id;", "#pragma pack(1)"),
    before: `${USING}enum LayoutKind { Grid }\nstruct S { byte Tag; int Id; }\n${IMPORT}`,
    after: `${USING}enum LayoutKind { Grid }\n[StructLayout(System.Runtime.InteropServices.LayoutKind.Sequential, Pack = 1)]\nstruct S { byte Tag; int Id; }\n${IMPORT}`,
    layout: "5 Id:1 Tag:0",
  },
  {
    name: "nothing, where a variable is filled field by field",
    files: ilgpu,
    before: `struct S { public long X; public System.UInt128 Y; }\n${ALLOCATE}class Q { S Make() { S s; s.X = 1; s.Y = 2; return s; } }`,
  },
  {
    name: "nothing, where an older C# needs a constructor to set every field",
    files: {
      "A.csproj": ilgpu["A.csproj"].replace(
        "<Item",
        "<PropertyGroup><TargetFramework>netstandard2.1</TargetFramework></PropertyGroup><Item",
      ),
    },
    before: `struct S { long X; System.UInt128 Y; S(int x) { X = x; Y = 0; } }\n${ALLOCATE}`,
  },
  {
    name: "nothing, where the program makes the array that would be too short",
    files: header("float v[4]; int n;"),
    before: `${USING}struct S { [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] float[] V; int N; S(int n) { V = new float[3]; } }\n${IMPORT}`,
  },
  {
    name: "nothing, where a member is missing",
    files: header("int a, b, c;"),
    before: `struct S { int A, C; }\n${IMPORT}`,
  },
  {
    name: "nothing, where the hosts need different layouts",
    files: header("int a; long b; int c;"),
    before: `struct S { int A; long B; int C; }\n${IMPORT}`,
  },
];
