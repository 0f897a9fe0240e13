import { cached } from "../../model/collections";
import type { Target } from "../target";
import { apple } from "./apple";
import { cLibraries } from "./c-library";
import { cppLibraries } from "./cpp/standard";
import { cudaStructs } from "./cuda";
import { eigen } from "./eigen";
import { glm } from "./glm";
import { opengl, vulkan, vulkanHpp } from "./graphics";
import { linuxKernel, unixKernel } from "./kernels";
import { hasUsualLibraries, type Library, type Spelling, words } from "./library";
import { sockets } from "./sockets";
import { comPointers, win32 } from "./windows";

export const LIBRARIES: readonly Library[] = [
  ...cLibraries,
  unixKernel,
  linuxKernel,
  apple,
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

const OF_SYSTEMS = [...cLibraries, unixKernel, linuxKernel, apple, sockets];

/** Whether a name that a target lacks is one of another system's types, as `epoll_event` is on Windows. */
export function isSystemsName(name: string, target: Target): boolean {
  // Where a library needs its header, some other header may declare the name.
  const counted = OF_SYSTEMS.filter((library) => !library.header || !library.isOn(target));
  return hasUsualLibraries(target) && counted.some((library) => declarationsOf(library).has(name));
}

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
