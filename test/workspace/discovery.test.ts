import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FileListing } from "../../server/src/workspace/file-listing";
import { diskFileSystem } from "../../server/src/workspace/file-system";
import { dirname } from "../../server/src/workspace/paths";
import { folderWith, write } from "../support/folder";
import { findings, twins } from "../support/project";

function git(folder, ...commands) {
  for (const command of commands) {
    const settings = ["user.name=a", "user.email=a@b.c", "protocol.file.allow=always"].flatMap((each) => ["-c", each]);
    const { status, stderr } = spawnSync("git", [...settings, ...command.split(" ")], {
      cwd: folder,
      encoding: "utf8",
    });
    expect(status, stderr).toBe(0);
  }
}

const empty = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
const listing = (folder) => new FileListing(diskFileSystem, folder, ["."], () => false);
const kernelsIn = (folder) =>
  listing(folder)
    .selected.filter((path) => path.endsWith(".cl"))
    .map((path) => path.slice(folder.length + 1));

describe("what git tracks is read though a pattern matches", () => {
  const LONG = `gen/${"n".repeat(200)}.cl`;
  const FILES = { ".gitignore": "*.cl\ngen/\n", ...empty(`a.cl loose.cl gen/é.cl ${LONG} gen/loose.cl src/b.cl`) };
  const TRACKED = ["a.cl", LONG, "gen/é.cl", "src/b.cl"];
  const ADD = `add -f .gitignore ${TRACKED.join(" ")}`;

  test.each([
    ["version 2", ["init", ADD]],
    ["version 3", ["init", ADD.replace("-f", "-f -N")]],
    ["version 4", ["init", ADD, "update-index --index-version 4"]],
    ["SHA-256", ["init --object-format=sha256", ADD]],
    [
      "two halves",
      [
        "init",
        "config splitIndex.maxPercentChange 100",
        "add -f a.cl loose.cl src/b.cl",
        "update-index --split-index",
        ADD,
        "rm --cached loose.cl",
      ],
    ],
  ])("with an index of %s", (_name, commands) => {
    const folder = folderWith(FILES);
    git(folder, ...commands);
    expect([kernelsIn(folder), listing(folder).problems]).toEqual([TRACKED, []]);
  });

  test("from a subfolder, in a worktree and in a submodule", () => {
    const folder = folderWith({ "outer/.gitignore": "lib\n" });
    write(`${folder}/main`, FILES);
    git(`${folder}/main`, "init", ADD, "commit -m first", "worktree add ../second");
    git(`${folder}/outer`, "init", "submodule add -f ../main lib");
    write(folder, { "main/.git/info/exclude": "x.c", "second/x.c": "" });
    expect(kernelsIn(`${folder}/main/src`)).toEqual(["b.cl"]);
    expect(kernelsIn(`${folder}/second`)).toEqual(TRACKED);
    expect(listing(`${folder}/second`).selected).not.toContain(`${folder}/second/x.c`);
    expect(kernelsIn(`${folder}/outer`)).toEqual(TRACKED.map((name) => `lib/${name}`));
  });

  test("and no command of the repository is run", () => {
    const folder = folderWith(FILES);
    git(folder, "init", ADD);
    write(folder, { ".git/config": "[core]\nfsmonitor = touch ran\n" });
    expect([kernelsIn(folder), existsSync(`${folder}/ran`)]).toEqual([TRACKED, false]);
  });

  test("or a damaged index is named", () => {
    const folder = folderWith(FILES);
    git(folder, "init", ADD);
    write(folder, { ".git/index": readFileSync(`${folder}/.git/index`).subarray(0, 100) });
    expect(listing(folder).problems).toEqual([
      { file: `${folder}/.git/index`, reason: expect.stringContaining("tracked files that git ignores may be missed") },
    ]);
  });
});

test("an inner .gitignore takes a folder back, and the outer one's other patterns still hold in it", () => {
  const folder = folderWith({
    ".git/HEAD": "",
    ".gitignore": "out*/\n*.tmp.cl\n",
    "g[1]/.gitignore": "!out/\n",
    ...empty("out/a.cl g[1]/out/b.cl g[1]/out/deep/c.cl g[1]/out/d.tmp.cl g[1]/out/out2/e.cl"),
  });
  expect(kernelsIn(folder)).toEqual(["g[1]/out/b.cl", "g[1]/out/deep/c.cl"]);
  expect(kernelsIn(`${folder}/g[1]/out`)).toEqual(["b.cl", "deep/c.cl"]);
  expect(kernelsIn(`${folder}/out`)).toEqual(["a.cl"]);
});

describe("build output", () => {
  const cache = (sources) => `CMAKE_CACHEFILE_DIR:INTERNAL=/old/p\nCMAKE_HOME_DIRECTORY:INTERNAL=${sources}\n`;

  test.each([
    ["p", { "p/CMakeCache.txt": cache("/old") }],
    ["p", empty("p/meson-private/coredata.dat")],
    ["p", empty("p/config.status")],
    ["p", { "p/CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n" }],
    ["out", empty("out/build.ninja")],
    ["x64/Debug", empty("x64/Debug/app.pdb")],
    ["bin", empty("App.csproj")],
    ["obj", empty("App.csproj")],
  ])("in %s is passed over beside %j, unless it is named", (name, files) => {
    const folder = folderWith({ ...files, [`${name}/sub/k.cl`]: "" });
    expect([kernelsIn(folder), kernelsIn(`${folder}/${name}`)]).toEqual([[], ["sub/k.cl"]]);
  });

  test.each([
    ["p", empty("p/CMakeCache.txt p/CMakeLists.txt")],
    ["p", { "p/CMakeCache.txt": cache("/old/p/sub") }],
    ["p", empty("p/config.status p/configure")],
    ["p", empty("p/build.ninja p/.ninja_log")],
    ["p", { "p/CACHEDIR.TAG": "something else" }],
    ["bin", {}],
    ["build", empty("build/Makefile")],
  ])("is not what %s holds beside %j", (name, files) => {
    expect(kernelsIn(folderWith({ ...files, [`${name}/sub/k.cl`]: "" }))).toEqual([`${name}/sub/k.cl`]);
  });

  test("does not take in what git tracks, but for copies that were committed with the output", () => {
    const folder = folderWith(empty("b/CMakeCache.txt b/k.cl b/only.cl b/made.cl src/k.cl"));
    git(folder, "init", "add b/k.cl b/only.cl");
    expect(kernelsIn(folder)).toEqual(["b/k.cl", "b/only.cl", "src/k.cl"]);
    git(folder, "add b/CMakeCache.txt");
    expect(kernelsIn(folder)).toEqual(["b/only.cl", "src/k.cl"]);
  });

  test.skipIf(process.platform === "win32")("does not take in the sources that it links to", () => {
    const folder = folderWith(empty("b/CMakeCache.txt src/k.cl top.cl"));
    symlinkSync("../src", `${folder}/b/kernels`);
    symlinkSync("../top.cl", `${folder}/b/top.cl`);
    expect(kernelsIn(folder)).toEqual(["src/k.cl", "top.cl"]);
  });

  test("gives its generated headers, and not its copies of others", () => {
    const project = {
      "build/CMakeCache.txt": "",
      "build/config.h": "#define N 2",
      "build/types.h": "typedef struct { char old; } S;",
      "include/app/types.h": '#include "config.h"\ntypedef struct { int a[N]; } S;',
      "src/k.c": '#include "types.h"\nS all[2];',
      "src/k.cl": "typedef struct { int a[2]; } S;\nkernel void k(global S *s) { use(s[1]); }",
    };
    expect([twins(project), findings(project)]).toEqual([["S ~ S: agree"], []]);
  });
});

test.each([
  ["D:/sdk/include", ["D:/sdk/include", "D:/sdk", "D:/"]],
  ["//server/share/sdk", ["//server/share/sdk", "//server/share/"]],
  ["/sdk/include", ["/sdk/include", "/sdk", "/"]],
])("a search upwards from %s ends at its root", (start, expected) => {
  const way = [start];
  while (dirname(way.at(-1)) !== way.at(-1)) way.push(dirname(way.at(-1)));
  expect(way).toEqual(expected);
});
