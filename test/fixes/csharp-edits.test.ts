import { expect, test } from "vitest";
import { FIXES } from "../support/csharp-fixes.mjs";
import { fixed } from "../support/project";

test.each(FIXES)("a fix for $name", ({ files, before, after }) => {
  expect(fixed({ ...files, "A.cs": before })["A.cs"]?.toString()).toBe(after);
});

test("a fix keeps line ends and UTF-16", () => {
  const [{ files, before, after }] = FIXES;
  const encoded = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(fixed({ ...files, "A.cs": encoded(before) })["A.cs"]).toEqual(encoded(after));
});

test("a fix suits the oldest of a project's frameworks", () => {
  const project = {
    "A.csproj":
      '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFrameworks>netstandard2.0;net8.0</TargetFrameworks></PropertyGroup></Project>',
    "lib.h": "void f(const char *s);",
    "A.cs":
      'using System.Runtime.InteropServices;\nclass N { [DllImport("lib")] static extern void f([MarshalAs(UnmanagedType.LPWStr)] string s); }',
  };
  expect(fixed(project)["A.cs"].toString()).toContain("UnmanagedType.LPStr");
});
