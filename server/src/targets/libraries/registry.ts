import { cached } from "../../model/collections";
import { cLibrary } from "./c-library";
import { cppLibraries } from "./cpp/standard";
import { cudaStructs } from "./cuda";
import { eigen } from "./eigen";
import { glm } from "./glm";
import { opengl, vulkan, vulkanHpp } from "./graphics";
import { linuxKernel, unixKernel } from "./kernels";
import { type Library, type Spelling, words } from "./library";
import { sockets } from "./sockets";
import { comPointers, win32 } from "./windows";

export const LIBRARIES: readonly Library[] = [
  cLibrary,
  unixKernel,
  linuxKernel,
  sockets,
  win32,
  comPointers,
  ...cppLibraries,
  cudaStructs,
  vulkan,
  vulkanHpp,
  opengl,
  glm,
  eigen,
];

const tables = new Map<Library, ReadonlyMap<string, Spelling>>();

/** A library's declarations, by their names within its namespace. */
export function declarationsOf(library: Library): ReadonlyMap<string, Spelling> {
  return cached(tables, library, () => {
    const table = new Map<string, Spelling>();
    for (const [names, spelling] of Object.entries(library.declarations())) {
      for (const name of words(names)) table.set(name, spelling);
    }
    return table;
  });
}
