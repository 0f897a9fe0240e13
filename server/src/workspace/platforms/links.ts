import { addTo, cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { ownCopyOf } from "../../preprocessor/packed-tokens";
import { nearest } from "../paths";
import { scanText } from "../text-scan";
import { unconditionalPartsOf } from "./unconditional";

/** A function that is not indented and not static. Of a method, the class is what other files name. */
const DEFINITION =
  /^(?!static\b|inline\b|[\s#])[^;{}()=\n]{0,200}?\b(\w+)(?:::~?\w+)?\s*\([^;{}]{0,2000}\)[\s\w]{0,40}(?::[^;{}]{0,1000})?\{/gm;
const ENTRY = /^(w?main|_tmain|(w|_t)?WinMain)$/;

const definedNames = new WeakMap<Source, readonly string[]>();

function namesDefinedIn(source: Source): readonly string[] {
  return cached(definedNames, source, () =>
    Array.from(scanText(source).code.matchAll(DEFINITION), ([, name = ""]) => ownCopyOf(name)),
  );
}

/** Which compiled files must be linked together, as far as their text shows. */
export class Links {
  /** The files that hold a program's `main`. */
  readonly entries: readonly Source[];
  private readonly definers = new Map<string, Source[]>();
  private readonly needs = new Map<Source, readonly Need[]>();

  constructor(sources: readonly Source[]) {
    this.entries = sources.filter((source) => namesDefinedIn(source).some((name) => ENTRY.test(name)));
    const entries = new Set(this.entries);
    for (const source of sources.filter((each) => !entries.has(each)))
      for (const name of new Set(namesDefinedIn(source))) addTo(this.definers, name, source);
  }

  needsOf(source: Source): readonly Need[] {
    return cached(this.needs, source, () => {
      const { code } = scanText(source);
      const own = new Set(namesDefinedIn(source));
      const usedIn = (text: string): Set<string> =>
        new Set(text.match(/(?<![\w.>])\w+/g)?.filter((name) => this.definers.has(name) && !own.has(name)));
      const certain = usedIn(
        unconditionalPartsOf(source)
          .ranges.map(([start, end]) => code.slice(start, end))
          .join(" "),
      );
      return [...usedIn(code)].map((name) => ({
        providers: nearest(source.file.path, this.definers.get(name) ?? [], ({ file }) => file.path),
        isCertain: certain.has(name),
      }));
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
