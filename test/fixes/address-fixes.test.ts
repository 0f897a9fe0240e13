import { expect, test } from "vitest";
import { findings, fixed } from "../support/project";

const PAGE = "typedef struct { uint used; uchar data[100]; } page;";
const kernel = (types, code) => ({ "k.cl": `${PAGE}\n${types}\nkernel void k(global page *p) { ${code} }` });

test("two casts of one member leave it one type", () => {
  const after = fixed(kernel("", "*(global ulong *)p->data = 1; *(global float4 *)p->data = 1;"));
  expect(String(after["k.cl"]).match(/uchar/g)).toHaveLength(1);
  expect(findings(after)).toEqual([]);
});

test.each([
  ["after the record", "typedef double2 late;", ""],
  ["in the function", "", "typedef double2 late;"],
])("a typedef %s is not named in the record", (_where, types, local) => {
  const project = kernel(types, `${local} *(global late *)p->data = 1;`);
  expect(findings(project)).toEqual(["error misaligned-access"]);
  expect(String(fixed(project)["k.cl"])).toContain("__alignof__(double2)");
});
