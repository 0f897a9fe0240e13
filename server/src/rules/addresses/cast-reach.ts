import type { Routine } from "../../flow/routines";
import { addTo, cached, groupBy } from "../../model/collections";
import { mayMatter } from "../../workspace/text-scan";
import { syntaxOf } from "./function-syntax";
import type { TargetCode } from "./target-code";

const TAKES_REMAINDER = /%|[\w)\]]\s*&(?!&)\s*[\w(~]/;
const STRING = /"(?:[^"\\\n]|\\.)*"/g;

/** The names of the functions whose text shows what they may do. */
interface ScannedNames {
  /** Through any calls. */
  readonly casts: ReadonlySet<string>;
  readonly ownRemainders: ReadonlySet<string>;
  /** Their own, or those of the functions that they call. */
  readonly remainders: ReadonlySet<string>;
}

/** Which functions lead to a cast of a pointer, through any calls. A call may mean any function of that name. */
export class CastReach {
  private readonly routines: readonly Routine[];
  private readonly byName: ReadonlyMap<string, readonly Routine[]>;
  private readonly verdicts = new Map<string, boolean>();
  private scanned: ScannedNames | undefined;

  constructor(private readonly code: TargetCode) {
    this.routines = code.sources.flatMap((source) => code.routinesIn(source));
    this.byName = groupBy(this.routines, ({ name }) => name);
  }

  leadsToCast({ name: start }: { readonly name: string }): boolean {
    return cached(this.verdicts, start, () => {
      const names = new Set([start]);
      for (const name of names) {
        if (this.verdicts.get(name)) return true;
        if (this.verdicts.has(name) || !mayMatter(() => this.scan().casts.has(name))) continue;
        for (const routine of this.byName.get(name) ?? []) {
          const syntax = syntaxOf(routine);
          if (syntax.castsPointer) return true;
          for (const callee of syntax.names) names.add(callee);
        }
      }
      return false;
    });
  }

  /** Whether a function takes a remainder, or calls one that does so to decide something or to give it back. */
  mayTestLength(routine: Routine): boolean {
    const { takesRemainder, calls } = syntaxOf(routine);
    const callees = [...calls].filter((name) => mayMatter(() => this.scan().ownRemainders.has(name)));
    const decides = (callee: Routine): boolean => {
      const syntax = syntaxOf(callee);
      return syntax.testsRemainder || (syntax.takesRemainder && !callee.definition.isKernel);
    };
    return takesRemainder || callees.some((name) => this.byName.get(name)?.some(decides));
  }

  /** A text scan: whether a function may lead both to a remainder and to a cast. */
  mayChooseWidth({ name }: Routine): boolean {
    const { casts, remainders } = this.scan();
    return casts.has(name) && remainders.has(name);
  }

  private scan(): ScannedNames {
    if (this.scanned) return this.scanned;
    const mentioners = new Map<string, string[]>();
    // In C++, a function's text is followed by that of the macros that it uses.
    for (const { name, text } of this.routines)
      for (const word of new Set(text.match(/[A-Za-z_]\w*/g))) if (this.byName.has(word)) addTo(mentioners, word, name);
    const casts = new Set(this.code.possibleWideners().map(({ name }) => name));
    for (const name of casts) for (const mentioner of mentioners.get(name) ?? []) casts.add(mentioner);
    const own = this.routines
      .filter(({ text }) => TAKES_REMAINDER.test(text.replace(STRING, "")))
      .map(({ name }) => name);
    const remainders = new Set([...own, ...own.flatMap((name) => mentioners.get(name) ?? [])]);
    this.scanned = { casts, ownRemainders: new Set(own), remainders };
    return this.scanned;
  }
}
