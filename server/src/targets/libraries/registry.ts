import { cached } from "../../model/collections";
import { glm } from "./glm";
import { opengl, vulkan, vulkanHpp } from "./graphics";
import { type Library, type Spelling, words } from "./library";
import { sockets } from "./sockets";

export const LIBRARIES: readonly Library[] = [sockets, vulkan, vulkanHpp, opengl, glm];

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
