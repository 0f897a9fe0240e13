import { addTo, cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { ownCopyOf } from "../../preprocessor/packed-tokens";
import type { IncludeGraph } from "../include-graph";
import { nearest, stemOf } from "../paths";
import { scanText } from "../text-scan";
import { unconditionalCodeOf } from "./unconditional";

const OPENS_NAMESPACE = /\b(namespace\s+[\w:]+|extern)\s*$/;
/** Of a method, the class is what other files name. */
const FUNCTION_HEAD = /^[^(=]*?\b(\w+)(?:\s*::\s*~?\w+)?\s*\(/;
const LONGEST_HEAD = 2000;
const ENTRY = /^(w?main|_tmain|(w|_t)?WinMain)$/;

const definedNames = new WeakMap<Source, readonly string[]>();

/** The functions and classes whose code a file gives to others. */
function namesDefinedIn(source: Source): readonly string[] {
  return cached(definedNames, source, () => {
    const { code } = scanText(source);
    const names: string[] = [];
    let [depth, previous] = [0, 0];
    for (const at of outlineOf(source).braces) {
      if (code[at] === "}") depth = Math.max(depth - 1, 0);
      else if (depth > 0) depth++;
      else {
        const head =
          code
            .slice(Math.max(previous, at - LONGEST_HEAD), at)
            .replace(/^\s*#.*/gm, "")
            .split(";")
            .at(-1) ?? "";
        const name = /\b(static|inline)\b/.test(head) ? undefined : FUNCTION_HEAD.exec(head)?.[1];
        if (name && !/^(__attribute__|__declspec|alignas)$/.test(name)) names.push(ownCopyOf(name));
        if (!OPENS_NAMESPACE.test(head)) depth++;
      }
      previous = at + 1;
    }
    return names;
  });
}

/** Which compiled files must be linked together, as far as their text shows. */
export class Links {
  /** The files that hold a program's `main`. */
  readonly entries: readonly Source[];
  private readonly definers = new Map<string, Source[]>();
  /** For a header, the files of its name that include it. */
  private readonly implementers = new Map<Source, Source[]>();
  private readonly needs = new Map<Source, readonly Need[]>();

  constructor(
    sources: readonly Source[],
    private readonly graph: IncludeGraph,
  ) {
    this.entries = sources.filter((source) => namesDefinedIn(source).some((name) => ENTRY.test(name)));
    const entries = new Set(this.entries);
    for (const source of sources.filter((each) => !entries.has(each))) {
      for (const name of new Set(namesDefinedIn(source))) addTo(this.definers, name, source);
      for (const header of graph.reachedFrom(source))
        if (header !== source && stemOf(header.file.path) === stemOf(source.file.path))
          addTo(this.implementers, header, source);
    }
  }

  needsOf(source: Source): readonly Need[] {
    return cached(this.needs, source, () => {
      const { code } = scanText(source);
      const own = new Set(namesDefinedIn(source));
      const usedIn = (text: string): Set<string> =>
        new Set(text.match(/(?<![\w.>])\w+/g)?.filter((name) => this.definers.has(name) && !own.has(name)));
      const certain = usedIn(unconditionalCodeOf(source));
      const byName = [...usedIn(code)].map((name) => ({
        providers: nearest(source.file.path, this.definers.get(name) ?? [], ({ file }) => file.path),
        isCertain: certain.has(name),
      }));
      const byHeader = [...this.graph.reachedFrom(source)].map((header) => ({
        providers: this.implementers.get(header) ?? [],
        isCertain: false,
      }));
      return [...byName, ...byHeader.filter(({ providers }) => providers.length > 0)];
    });
  }
}

/** A name that a file uses and others define. */
export interface Need {
  /** Any one of them will do, as where each platform has its own. */
  readonly providers: readonly Source[];
  /** It is used outside every `#if`. */
  readonly isCertain: boolean;
}
