import { describe, expect, test } from "vitest";
import { Unresolved } from "../../server/src/model/certainty";
import { installedHeaderFor } from "../../server/src/workspace/installed-headers";
import { layout, sizes, workspaceOf } from "../support/project";

describe("an unknown type is blamed on the header that matters", () => {
  const HEADERS = ["GL/glext.h", "zlib.h", "SDL2/SDL.h", "opencv2/core.hpp", "fancy/thing.hpp"];
  const includes = HEADERS.map((name) => `#include <${name}>\n`).join("");

  test.each([
    ["SDL_Rect", " (SDL2/SDL.h was not found)"],
    ["z_stream", " (zlib.h was not found)"],
    ["cv::Mat", " (opencv2/core.hpp was not found)"],
    ["Widget", " (opencv2/core.hpp was not found; fancy/thing.hpp was not found)"],
    ["epoll_event", ""],
  ])("%s", (type, blame) =>
    expect(sizes(`${includes}struct S { ${type} value; };`, { file: "a.cpp", target: "aarch64-macos" }).S).toBe(
      `unknown type '${type}'${blame}`,
    ),
  );
});

describe("a header that is installed", () => {
  const INSTALLED = {
    "/usr/include/other.h": "/* no Sample here */ typedef int Other;",
    "/usr/include/sound2/sound.h": '#include "types.h"\n#include <sys/soundcard.h>',
    "/usr/include/sound2/types.h": "typedef struct { long frames; } Sample;",
    "/usr/include/sys/soundcard.h": "typedef int Card;",
  };
  const offerFor = (name) =>
    installedHeaderFor(
      new Unresolved("", name, ["other.h", "sound.h", "sys/soundcard.h"]),
      workspaceOf({ "a.c": "", ...INSTALLED }).files,
    );

  test("is offered where it has the name, and is not the system's own", () =>
    expect(["Sample", "Card"].map(offerFor)).toEqual([
      { header: "sound.h", folder: "/usr/include/sound2" },
      undefined,
    ]));

  test("is read only from the library paths, which supply none of a system's headers", () => {
    const text = "#include <sound.h>\nstruct S { Sample s; };\nstruct T { Card c; };";
    const configuration = { "structlens.json": '{ "libraryPaths": ["/usr/include", "/usr/include/sound2"] }' };
    expect(sizes(text, { others: INSTALLED }).S).toMatch(/sound\.h was not found/);
    expect(sizes(text, { others: { ...INSTALLED, ...configuration }, target: "x86_64-windows" })).toEqual({
      S: "4/4",
      T: expect.stringMatching(/unknown type 'Card'/),
    });
  });
});

describe("the members before the unknown one", () => {
  test.each([
    ["struct S { char c; double d; Unknown u; int after; };", "x86_64-linux", "c 0, d 8"],
    ["struct S { char c; int n; Unknown u; } __attribute__((packed));", "x86_64-linux", "c 0, n 1"],
    ["struct S { int n; char a[UNKNOWN]; };", "x86_64-linux", "n 0"],
    ["struct S { int n; Unknown u; virtual void f(); };", "x86_64-linux", "(vtable) 0, n 8"],
    // Here the table's pointer is padded to the alignment of the whole class.
    ["struct S { int n; Unknown u; virtual void f(); };", "x86_64-windows", undefined],
    ["struct S { int n; Unknown u; DECLARE_METHODS };", "x86_64-linux", undefined],
    ["struct S : Unknown { int n; Other u; };", "x86_64-linux", undefined],
    ["struct S { char c; int n; Unknown u; } PACKED;", "x86_64-linux", undefined],
  ])("%s on %s", (text, target, places) => {
    const [{ fields }] = layout({ "a.cpp": text }, { targets: [target] }).unresolved;
    expect(fields?.map(({ name, offset }) => `${name} ${offset}`).join(", ")).toBe(places);
  });
});
