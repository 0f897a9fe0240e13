import { describe, expect, test } from "vitest";
import { check, findings } from "../support/project";

const USINGS = "using System; using System.Runtime.InteropServices; using System.Runtime.Versioning;\n";
const IMPORT = '[DllImport("lib")] static extern void f(out int n);';
const UNIX = ["x86_64-linux", "aarch64-linux", "aarch64-macos"];
const EVERYWHERE = ["x86_64-linux", "x86_64-windows", "aarch64-linux", "aarch64-macos"];
const WINDOWS = ["x86_64-windows"];

const csproj = (properties, rest = "") =>
  `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework>${properties}</PropertyGroup>${rest}</Project>`;

/** The import is wrong on every host, so its finding lists those on which it is checked. */
function hostsOf(code, others = {}, options = {}) {
  const found = check({ "lib.h": "void f(double *n);", "A.cs": USINGS + code, ...others }, options).findings;
  return EVERYWHERE.filter((host) => found.some(({ targets }) => targets.includes(host)));
}

const inMethod = (body, members = "") => `class N { ${IMPORT} ${members} public static void Run(bool on) { ${body} } }`;

describe("an import is checked where it can be called", () => {
  test.each([
    ["if (!OperatingSystem.IsWindows()) throw new Exception(); f(out _);", WINDOWS],
    ["if (OperatingSystem.IsWindows()) { Log(); return; } f(out _);", UNIX],
    ["if (RuntimeInformation.IsOSPlatform(OSPlatform.OSX)) f(out _);", ["aarch64-macos"]],
    ["if (OperatingSystem.IsLinux()) { } else if (OperatingSystem.IsMacOS()) { } else f(out _);", WINDOWS],
    ["if (on && OperatingSystem.IsWindowsVersionAtLeast(10)) f(out _);", WINDOWS],
    ["if (Environment.OSVersion.Platform != PlatformID.Win32NT) return; f(out _);", WINDOWS],
    ["int p = (int)Environment.OSVersion.Platform; if (p == 4 || p == 128) f(out _);", UNIX],
    ["if (Environment.OSVersion.Platform is PlatformID.Unix or PlatformID.MacOSX) f(out _);", UNIX],
    ["switch (Environment.OSVersion.Platform) { case PlatformID.Unix: break; default: f(out _); break; }", WINDOWS],
    ["var x = OperatingSystem.IsWindows() ? Use(() => f(out _)) : 0;", WINDOWS],
    ["var x = !OperatingSystem.IsWindows() || Use(() => f(out _));", WINDOWS],
    ["var x = IntPtr.Size switch { 4 => Use(() => f(out _)), _ => 0 };", []],
    ["if (RuntimeInformation.ProcessArchitecture == Architecture.Arm64) f(out _);", UNIX.slice(1)],
    ["if (System.IO.Path.DirectorySeparatorChar == '\\\\') f(out _);", WINDOWS],
    ["foreach (var x in all) { if (!OperatingSystem.IsWindows()) continue; f(out _); }", WINDOWS],
    ["try { if (!OperatingSystem.IsWindows()) return; f(out _); } finally { }", WINDOWS],
    ["System.Diagnostics.Debug.Assert(OperatingSystem.IsWindows()); f(out _);", WINDOWS],
    ["if (OperatingSystem.IsWindows()) Inner(); return; void Inner() { f(out _); }", WINDOWS],
    ["\n#if WINDOWS\nf(out _);\n#endif\n", WINDOWS],
    ["\n#if !WINDOWS\nf(out _);\n#endif\n", UNIX],
    ["unsafe { lock (this) { if (!OperatingSystem.IsWindows()) return; } } f(out _);", WINDOWS],
    ["var name = Load(OperatingSystem.IsWindows() ? 1 : throw new Exception()); f(out _);", WINDOWS],
    ["if (Marshal.SizeOf<CLong>() == 4) f(out _);", WINDOWS],
    ['if (RuntimeInformation.RuntimeIdentifier.StartsWith("win")) f(out _);', WINDOWS],
    ["if (Application.platform == RuntimePlatform.WindowsPlayer) f(out _);", WINDOWS],
    ["try { if (!OperatingSystem.IsWindows()) throw new Exception(); } catch { } f(out _);", EVERYWHERE],
    ["f(out _); if (!OperatingSystem.IsWindows()) throw new Exception();", EVERYWHERE],
    ["if (!OperatingSystem.IsWindows()) Log(); f(out _);", EVERYWHERE],
    ["if (on || OperatingSystem.IsWindows()) f(out _);", EVERYWHERE],
    ["if (on && !OperatingSystem.IsWindows()) return; f(out _);", EVERYWHERE],
    ["foreach (var x in all) if (!OperatingSystem.IsWindows()) break; f(out _);", EVERYWHERE],
    ["Use(() => { if (!OperatingSystem.IsWindows()) return; }); f(out _);", EVERYWHERE],
    ["if (OperatingSystem.IsWindows()) f(out _); f(out _);", EVERYWHERE],
    ["Inner(); if (!OperatingSystem.IsWindows()) return; void Inner() => f(out _);", EVERYWHERE],
    ["if (OperatingSystem.IsAndroid()) return; f(out _);", EVERYWHERE],
  ])("%s", (body, hosts) => {
    expect(hostsOf(inMethod(body))).toEqual(hosts);
  });

  test.each([
    ["static readonly bool Here = OperatingSystem.IsWindows();", "if (Here) f(out _);", WINDOWS],
    ["static bool Here { get; } = OperatingSystem.IsWindows();", "if (N.Here) f(out _);", WINDOWS],
    ["static bool Here { get { return OperatingSystem.IsWindows(); } }", "if (!Here) f(out _);", UNIX],
    ["static bool Here() => OperatingSystem.IsWindows();", "if (Here()) f(out _);", WINDOWS],
    ["static bool here; static N() { if (OperatingSystem.IsWindows()) here = true; }", "if (here) f(out _);", WINDOWS],
    ['[SupportedOSPlatformGuard("windows")] static bool Here => Ask();', "if (Here) f(out _);", WINDOWS],
    [
      "static void Require() { if (!OperatingSystem.IsWindows()) throw new Exception(); }",
      "Require(); f(out _);",
      WINDOWS,
    ],
    ["static void Fail() => throw new Exception();", "if (!OperatingSystem.IsWindows()) Fail(); f(out _);", WINDOWS],
    [
      "static void Need() { if (OperatingSystem.IsWindows()) return; throw new Exception(); }",
      "Need(); f(out _);",
      WINDOWS,
    ],
    ["static N() { if (!OperatingSystem.IsWindows()) throw new Exception(); }", "f(out _);", WINDOWS],
    [
      "static void Inner(int n) { if (n > 0) Inner(n - 1); f(out _); }",
      "if (OperatingSystem.IsWindows()) Inner(2);",
      WINDOWS,
    ],
    ['[SupportedOSPlatform("windows")] static void Inner() => f(out _);', "Inner();", WINDOWS],
    [
      "enum Os { Win, Other } static Os Ask() { if (OperatingSystem.IsWindows()) return Os.Win; return Os.Other; }",
      "switch (Ask()) { case Os.Win: f(out _); break; }",
      WINDOWS,
    ],
    [
      "static void Need(bool ok) { if (!ok) throw new Exception(); }",
      "Need(OperatingSystem.IsWindows()); f(out _);",
      WINDOWS,
    ],
    [
      "static bool Is(OSPlatform p) => RuntimeInformation.IsOSPlatform(p);",
      "if (Is(OSPlatform.Windows)) f(out _);",
      WINDOWS,
    ],
    ['[DllImport("kernel32.dll")] static extern int SetErrorMode(int n);', "SetErrorMode(0); f(out _);", WINDOWS],
    ['static int P { [SupportedOSPlatform("windows")] get { f(out var n); return n; } }', "var n = P;", WINDOWS],
    ["static int n = OperatingSystem.IsWindows() ? 1 : throw new Exception();", "f(out _);", WINDOWS],
    [
      `static N() => NativeLibrary.SetDllImportResolver(null, Find); static nint Find(string name, object a, object b) {
        if (name != "lib") return 0; if (OperatingSystem.IsWindows()) return Load(); throw new PlatformNotSupportedException(); }`,
      "f(out _);",
      WINDOWS,
    ],
    ["static Lazy<bool> Here = new(() => OperatingSystem.IsWindows());", "if (Here.Value) f(out _);", WINDOWS],
    ["class H { public bool Here => OperatingSystem.IsWindows(); } static H h;", "if (h.Here) f(out _);", WINDOWS],
    [
      'static string Os => OperatingSystem.IsWindows() switch { true => "a", _ => "b" };',
      'if (Os == "a") f(out _);',
      WINDOWS,
    ],
    ["static void Loop() { if (OperatingSystem.IsLinux()) Log(); Loop(); f(out _); }", "", EVERYWHERE],
    ["static bool Enabled = false;", "if (Enabled || OperatingSystem.IsWindows()) f(out _);", EVERYWHERE],
    ["static void Tell() { if (!OperatingSystem.IsWindows()) return; }", "Tell(); f(out _);", EVERYWHERE],
    ["static bool IsWindows() => Ask();", "if (IsWindows() || OperatingSystem.IsLinux()) f(out _);", EVERYWHERE],
  ])("through %s", (members, body, hosts) => {
    expect(hostsOf(inMethod(body, members))).toEqual(hosts);
  });

  test("in a class that only one platform makes", () => {
    const backend = `interface IPort { void Open(); } class Com : IPort { ${IMPORT} public void Open() => f(out _); }`;
    const user = (made) => `class P { IPort Make() => ${made}; }`;
    expect(hostsOf(backend + user("OperatingSystem.IsWindows() ? new Com() : new Tty()"))).toEqual(WINDOWS);
    expect(hostsOf(backend + user("OperatingSystem.IsWindows() ? new Com() : new Com()"))).toEqual(EVERYWHERE);
  });

  test("or, if nothing calls it, where the rest of its library is", () => {
    const other = '[DllImport("lib")] static extern void g();';
    expect(hostsOf(inMethod("if (OperatingSystem.IsWindows()) g();", other))).toEqual(WINDOWS);
    expect(hostsOf(inMethod("if (OperatingSystem.IsWindows()) Log();", other))).toEqual(EVERYWHERE);
  });

  test("as a local function, or from top-level statements", () => {
    const code = `if (!OperatingSystem.IsWindows()) return; f(out _); ${IMPORT}`;
    expect(hostsOf(code)).toEqual(WINDOWS);
    expect(hostsOf(`class N { void Run() { ${code} } }`)).toEqual(WINDOWS);
  });

  test("and not where a namesake in another class is", () => {
    const code = `class A { ${IMPORT.replace("static", "internal static")} } class B { internal static void f(out int n) { } }
      class P { void Run() { if (OperatingSystem.IsWindows()) A.f(out _); else B.f(out _); } }`;
    expect(hostsOf(code)).toEqual(WINDOWS);
  });

  test("which is anywhere for the public import of a library", () => {
    const code = `public ${inMethod("if (OperatingSystem.IsWindows()) f(out _);").replace("static", "public static")}`;
    expect(hostsOf(code, { "A.csproj": csproj("") })).toEqual(EVERYWHERE);
    expect(hostsOf(code, { "A.csproj": csproj("<OutputType>Exe</OutputType>") })).toEqual(WINDOWS);
  });

  test("which for a library's class is where its own code can make one", () => {
    const code = (access) => `public class D { ${IMPORT} ${access} D() { } public void Read() => f(out _);
      public static D Open() => OperatingSystem.IsWindows() ? new D() : null; }`;
    expect(hostsOf(code("private"), { "A.csproj": csproj("") })).toEqual(WINDOWS);
    expect(hostsOf(code("public"), { "A.csproj": csproj("") })).toEqual(EVERYWHERE);
  });

  test("that no host can call is not counted as compared", () => {
    const project = { "lib.h": "void f(void **n);", "A.cs": USINGS + inMethod("if (IntPtr.Size == 4) f(out _);") };
    expect(check(project).summary).toMatchObject({ imports: 0, unmatchedImports: 0 });
    expect(check(project, { hosts: ["i386-windows"] }).summary).toMatchObject({ imports: 1 });
  });

  test("even where it agrees on the system that its name suggests", () => {
    const code = `class WindowsApi { ${IMPORT} public static void Run() { if (OperatingSystem.IsLinux()) f(out _); } }`;
    expect(hostsOf(code, { "lib.h": "void f(long *n);" })).toEqual(UNIX.slice(0, 2));
  });

  test("among the hosts that are named too", () => {
    const code = inMethod("if (OperatingSystem.IsWindows()) f(out _);");
    expect(hostsOf(code, {}, { hosts: ["x86_64-linux", "x86_64-windows"] })).toEqual(WINDOWS);
  });

  test.each([
    [`class N { [UnsupportedOSPlatform("windows")] ${IMPORT} }`, UNIX],
    [`class N { [UnsupportedOSPlatform("ios"), UnsupportedOSPlatform("browser")] ${IMPORT} }`, EVERYWHERE],
    [
      `[SupportedOSPlatform(Os)] partial class N { const string Os = "windows7.0"; } partial class N { ${IMPORT} }`,
      WINDOWS,
    ],
    [`[assembly: SupportedOSPlatform("linux")] [assembly: SupportedOSPlatform("macos")] class N { ${IMPORT} }`, UNIX],
    [`class N { ${IMPORT.replace('"lib"', '"/Library/Frameworks/Lib.framework/Lib"')} }`, ["aarch64-macos"]],
  ])("by its declaration: %s", (code, hosts) => {
    expect(hostsOf(code)).toEqual(hosts);
  });
});

test("a kernel is checked where it can be launched", () => {
  const project = (guard) => ({
    "k.cu": 'extern "C" __global__ void run(long n) { }',
    "A.cs": `${USINGS}using ManagedCuda; class H { void Go(CudaContext c) { ${guard} var k = c.LoadKernel("k.ptx", "run"); k.Run(5); } }`,
  });
  expect(findings(project(""))).toEqual(["error argument-mismatch"]);
  expect(findings(project("if (!OperatingSystem.IsWindows()) return;"))).toEqual([]);
});

describe("a project", () => {
  const code = `class N { ${IMPORT} }`;
  const several = (names) => `<TargetFramework /><TargetFrameworks>${names}</TargetFrameworks>`;

  test.each([
    ["<RuntimeIdentifiers>win-x64;linux-x64</RuntimeIdentifiers>", EVERYWHERE.slice(0, 2)],
    ["<RuntimeIdentifier>osx-x64</RuntimeIdentifier>", ["aarch64-macos"]],
    ["<PlatformTarget>x64</PlatformTarget>", EVERYWHERE.slice(0, 2)],
    ["<TargetFramework>net48</TargetFramework>", WINDOWS],
    [several("net48;net8.0"), EVERYWHERE],
    [several("net8.0-windows;net8.0"), EVERYWHERE],
    [several("net8.0-windows;net8.0-maccatalyst"), ["x86_64-windows", "aarch64-macos"]],
    ["<DefineConstants>TARGET_WINDOWS</DefineConstants>", WINDOWS],
    ["<DefineConstants>NO_WINDOWS;WINDOWS_FORMS</DefineConstants>", EVERYWHERE],
  ])("with %s", (properties, hosts) => {
    expect(hostsOf(code, { "A.csproj": csproj(properties) })).toEqual(hosts);
  });

  test("is built as each host's system would build it", () => {
    const items = `<ItemGroup><Compile Remove="A.cs" Condition="!$([MSBuild]::IsOSPlatform('Windows'))" /></ItemGroup>`;
    expect(hostsOf(code, { "A.csproj": csproj("", items) })).toEqual(WINDOWS);
  });

  test("may compile a file for one of its frameworks alone", () => {
    const items = `<ItemGroup><Compile Remove="A.cs" Condition="'$(TargetFramework)' != 'net48'" /></ItemGroup>`;
    expect(hostsOf(code, { "A.csproj": csproj(several("net8.0;net48"), items) })).toEqual(WINDOWS);
  });

  test("does not check a file that it removes, and doubts one that it may", () => {
    const removing = (condition) => ({
      "A.csproj": csproj("", `<ItemGroup><Compile Remove="A.cs" Condition="${condition}" /></ItemGroup>`),
    });
    expect(hostsOf(code, removing("true"))).toEqual([]);
    expect(hostsOf(code, removing("$(RuntimeIdentifier.StartsWith('linux'))"))).toEqual([]);
    expect(hostsOf(code, removing("false"))).toEqual(EVERYWHERE);
  });
});

describe("a symbol that another build may set", () => {
  const header = "typedef struct { long a; double b; } S; void f(S *s); _Bool on(void);";
  const found = (code, options = {}) => findings({ "lib.h": header, "A.cs": USINGS + code }, options);
  const struct = (b) => `struct S {\n#if WINDOWS\nint A;\n#else\nlong A;\n#endif\n${b} B; }
    class N { [DllImport("lib")] static extern void f(ref S s); }`;
  const on = 'class N { [DllImport("lib")] static extern bool on(); }';

  test("excuses a mismatch only if some setting of it agrees", () => {
    expect(found(struct("double"))).toEqual(["info unresolved-layout S"]);
    expect(found(struct("long"))).toContainEqual(expect.stringMatching(/^error layout-mismatch/));
  });

  test("excuses nothing where it cannot change the declaration", () => {
    const either = `#if APP_WINDOWS || APP_LINUX\n${on}\n#endif`;
    expect(found(either, { defines: ["APP_LINUX"] })).toEqual(["error argument-mismatch"]);
    expect(found(`#if !WINDOWS\n${on}\n#endif`)).toEqual(["error argument-mismatch"]);
  });

  test("may add an attribute, or choose the struct that is passed", () => {
    expect(
      found(on.replace("[", "\n#if !UNITY_EDITOR\n#else\n[return: MarshalAs(UnmanagedType.I1)]\n#endif\n[")),
    ).toEqual([]);
    const chosen = `struct Narrow { int A; double B; } struct Wide { long A; double B; } class N { [DllImport("lib")]
      #if WIN64\nstatic extern void f(ref Narrow s);\n#else\nstatic extern void f(ref Wide s);\n#endif\n}`;
    expect(found(chosen)).toEqual([]);
  });
});
