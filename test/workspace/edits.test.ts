import { expect, test } from "vitest";
import { largeProject } from "../../scripts/bench/large-project.mjs";
import { Service } from "../../server/src/service";
import { findTarget } from "../../server/src/targets/registry";
import { listRecords } from "../../server/src/workspace/listing";
import { grammars } from "../support/project";

const files = new Map();
const service = await Service.start(
  {
    stat(path) {
      if (files.has(path)) return { kind: "file", size: 1 };
      return path === "/p" ? { kind: "directory", size: 0 } : undefined;
    },
    list: () => [...files.keys()].map((path) => path.slice("/p/".length)),
    read: (path) => Buffer.from(files.get(path)),
    realPath: (path) => path,
  },
  grammars,
);
const request = { cwd: "/p", paths: ["."], hosts: ["x86_64-windows"] };

const INSERTIONS = [
  "char added;",
  "long wide;\n",
  "\n#define member1 renamed[2]\n",
  "\n#undef member1\n",
  "\n#pragma pack(2)\n",
  "\n#pragma pack()\n",
  "\n#define FIELD(name) double name##_field;\n",
  "FIELD(x)",
  "struct Line { char text[__LINE__]; };",
  "\nvoid f(void) { struct Local { char c; long n; } l; }\n",
  "/* 😀\n\n */",
  "\\\n",
  "namespace inner {",
  "}",
];

/** Every layout and finding, with every place in it. */
function answers(workspace) {
  const { sides, findings } = service.analyse(workspace, request);
  const at = ({ file, offset, length }) =>
    `${offset}+${length}${file === workspace.files.source(file.path).file ? "" : " of an old text"}`;
  const source = workspace.files.source("/p/types.h");
  const targets = [...sides.hosts.targets, sides.devices[0]];
  const listed = listRecords(
    { source, readers: workspace.readersOf(source), targets, areTargetsNamed: true, withIncluded: false },
    workspace,
  );
  return [
    ...findings.map(({ message, span }) => `${message} ${at(span)}`),
    ...listed.map(({ named, layout, members }) =>
      [
        named.name,
        at(named.span),
        layout.reason ?? layout.sizeBits,
        ...members.map((each) => `${each.name} ${each.offsetBits} ${at(each.field.span)}`),
      ].join(),
    ),
  ];
}

test.each([
  [1, "host.c"],
  [2, "host.cpp"],
])("after any edits to a long header, the answers are those of a cold start (seed %i)", (seed, hostName) => {
  let state = seed;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  files.clear();
  for (const [name, text] of Object.entries(largeProject(900)))
    files.set(`/p/${name.replace("host.c", hostName)}`, text);
  let workspace = service.open(request, false);
  workspace.cache.expectEdits();
  for (let step = 0; step < 12; step++) {
    const text = files.get("/p/types.h");
    const lineStart = text.indexOf("\n", 200 + random(text.length - 400)) + 1;
    const removed = random(4) === 0 ? text.indexOf("\n", lineStart) - lineStart : 0;
    const inserted = removed > 0 ? "" : INSERTIONS[random(INSERTIONS.length - (step < 9 ? 2 : 0))];
    files.set("/p/types.h", text.slice(0, lineStart) + inserted + text.slice(lineStart + removed));
    workspace = workspace.withFiles(workspace.files.reread((path) => path === "/p/types.h"));
    const warm = answers(workspace);
    if (step % 3 === 2) expect(warm).toEqual(answers(service.open(request, false)));
  }
});

test("a long header that was read as C still has its kernels in OpenCL C", () => {
  const project = largeProject(900);
  project["types.h"] = project["types.h"].replace("/* Record 30. */", "kernel void inner(global int *all) {}");
  files.clear();
  for (const [name, text] of Object.entries(project)) files.set(`/p/${name}`, text);
  const workspace = service.open(request, false);
  workspace.cache.expectEdits();
  const header = workspace.files.source("/p/types.h");
  const kernelsIn = (view) => view.unit.functions("kernel").map(({ name }) => name.text);
  expect(kernelsIn(workspace.hostView(header, findTarget("x86_64-linux")))).toEqual([]);
  expect(kernelsIn(workspace.deviceView(header, findTarget("opencl64")))).toEqual(["inner"]);
});
