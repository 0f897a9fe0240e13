import { cached } from "../../model/collections";
import { type Source, SourceFile, sourceOf } from "../../model/source";
import type { Dialect } from "../../model/syntax";
import { cLibraryHeaders } from "./c-library";
import { cppPrelude } from "./cpp-features";
import { cudaHeaders, cudaPrelude } from "./cuda";
import { hipHeaders, hipPrelude } from "./hip";
import { libraryHeaderLike, libraryHeaders } from "./libraries";
import { openclHostHeaders, openclPrelude } from "./opencl";
import { optixHeaders } from "./optix";
import { packingHeaders, systemHeaders } from "./system";

const ofTheSystem = new Map(Object.entries({ ...cLibraryHeaders, ...systemHeaders }));
const ofLibraries = new Map(
  Object.entries({ ...openclHostHeaders, ...cudaHeaders, ...optixHeaders, ...hipHeaders, ...libraryHeaders }),
);
const unguarded = new Map(Object.entries(packingHeaders));
const sources = new Map<string, Source>();

function builtInSource(name: string, text: string): Source {
  return cached(sources, name, () => sourceOf(new SourceFile(`<${name}>`, text)));
}

export function builtInHeader(name: string): Source | undefined {
  const guarded = ofTheSystem.get(name) ?? ofLibraries.get(name) ?? libraryHeaderLike(name);
  const text = guarded === undefined ? unguarded.get(name) : `#pragma once\n${guarded}`;
  return text === undefined ? undefined : builtInSource(name, text);
}

/** Whether the toolchain supplies a header, so that a file of that name somewhere in a project does not replace it. */
export function isSystemHeader(name: string, angled: boolean): boolean {
  return angled ? ofTheSystem.has(name) : /^(std\w+|inttypes)\.h$/.test(name) && ofTheSystem.has(name);
}

export function devicePrelude(): Source {
  return builtInSource("OpenCL C", openclPrelude);
}

export function languagePrelude(): Source {
  return builtInSource("C++", cppPrelude);
}

export function dialectPrelude(dialect: Dialect): Source {
  return builtInSource(dialect.toUpperCase(), dialect === "cuda" ? cudaPrelude : hipPrelude);
}

/** Names that mean the same wherever they appear, for a host file that gets them from a header we do not have. */
export function wellKnownNames(cpp: boolean): Source {
  const headers = cpp ? ["cstddef", "cstdint"] : [];
  const text = [...headers, "sys/types.h", "CL/cl.h", "glib.h"].map((name) => `#include <${name}>\n`).join("");
  return builtInSource(cpp ? "well-known C++ names" : "well-known C names", text);
}
