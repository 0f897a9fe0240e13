import { expect, test } from "vitest";
import { csharpInspectors } from "../../server/src/workspace/dotnet/inspector";
import { workspaceOf } from "../support/project";

const TYPES = `using System.Numerics;
struct Colour { public byte R, G; public int Sum => R + G; }
struct Pixel { public Colour Colour; public float Depth { get; set; } }
class Other { public int R; }
`;

function subjectIn(code) {
  const text = TYPES + code;
  const workspace = workspaceOf({ "A.cs": text.replace("$0", "") });
  const { file } = workspace.files.source("/project/A.cs");
  const subject = csharpInspectors(workspace, file, [])[0].subjectAt(file, text.indexOf("$0"));
  return subject && (subject.kind === "member" ? `${subject.record.name}.${subject.name}` : subject.typeText);
}

const method = (body) => `unsafe class C { Pixel[] all; void M(Pixel p, Pixel* q, Other o) { ${body} } }`;

test.each([
  ["struct $0S { }", "S"],
  ["struct S { $0Colour Colour; }", "Colour"],
  ["struct S { Colour $0Colour; }", "S.Colour"],
  ["struct S { System.Numerics.$0Vector3 v; }", "System.Numerics.Vector3"],
  ["struct S { $0long a; }", "long"],
  ["record struct S(int $0Count);", "S.Count"],
  ["struct S { int a; int M() => $0a; }", "S.a"],
  ["struct S { int a; long M(long a) => $0a; }", "long"],
  [method("p.Colour.$0G = 1;"), "Colour.G"],
  [method("q->$0Depth = 1;"), "Pixel.Depth"],
  [method("all[1].$0Colour = default;"), "Pixel.Colour"],
  [method("var c = new Colour { $0R = 1 };"), "Colour.R"],
  [method("var c = new Colour(); Use($0c);"), "Colour"],
  [method("foreach (var each in all) each.$0Depth = 0;"), "Pixel.Depth"],
  [method("int n = sizeof($0Pixel);"), "Pixel"],
  [method("Unknown().$0Colour = default;"), undefined],
  [method("Each(p => p.$0Depth);"), undefined],
  [method("// $0Pixel\n"), undefined],
])("%s", (code, expected) => {
  expect(subjectIn(code)).toBe(expected);
});
