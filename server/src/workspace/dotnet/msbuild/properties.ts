import { UNKNOWN } from "./expansion";

/** How far a value holds for other builds of the project. Each level is less certain than the one before. */
export const Certainty = {
  fixed: 0,
  /** It depends on the configuration or the platform, of which one was chosen. */
  configured: 1,
  /** It depends on what the build is given, or on something that cannot be evaluated. */
  unsure: 2,
} as const;

export interface Property {
  readonly text: string;
  readonly certainty: number;
  /** The words that another build may add to it or take from it. With `UNKNOWN` among them, any word. */
  readonly openWords: ReadonlySet<string>;
}

/** Whether the conditions around an element hold, and how certain that is. */
export interface Guard {
  readonly holds: boolean;
  readonly certainty: number;
}

export const ALWAYS: Guard = { holds: true, certainty: Certainty.fixed };

export function plain(text: string, certainty: number = Certainty.fixed): Property {
  return { text, certainty, openWords: new Set() };
}

/** The properties of one evaluation. MSBuild ignores the case of their names. */
export class Properties {
  private readonly values = new Map<string, Property>();
  private readonly globals = new Set<string>();

  get(name: string): Property | undefined {
    return this.values.get(name.toLowerCase());
  }

  /** As if given on the command line, so that no project file can change it. */
  setGlobal(name: string, text: string): void {
    this.values.set(name.toLowerCase(), plain(text));
    this.globals.add(name.toLowerCase());
  }

  setDefault(name: string, text: string, certainty?: number): void {
    if (!this.get(name)?.text) this.assign(name, plain(text, certainty), ALWAYS);
  }

  /** An assignment that is not made here still tells what another build may have. */
  assign(name: string, value: Property, guard: Guard): void {
    if (this.globals.has(name.toLowerCase())) return;
    const old = this.get(name) ?? plain("");
    const [taken, other] = guard.holds ? [value, old] : [old, value];
    const openWords = new Set(taken.openWords);
    if (taken.text.includes(UNKNOWN)) openWords.add(UNKNOWN);
    if (guard.certainty > Certainty.fixed) {
      const [ours, theirs] = [wordsIn(taken.text), wordsIn(other.text)];
      for (const word of other.openWords)
        if (guard.certainty === Certainty.unsure || !ours.has(word)) openWords.add(word);
      for (const word of theirs) if (!ours.has(word)) openWords.add(word);
      // The chosen configuration is built, whatever the others lack.
      if (guard.certainty === Certainty.unsure) for (const word of ours) if (!theirs.has(word)) openWords.add(word);
    }
    const certainty = Math.max(taken.certainty, guard.certainty);
    this.values.set(name.toLowerCase(), { text: taken.text, certainty, openWords });
  }
}

export function wordsIn(text: string): Set<string> {
  return new Set([...(text.match(/[\p{L}\p{N}_]+/gu) ?? []), ...(text.includes(UNKNOWN) ? [UNKNOWN] : [])]);
}
