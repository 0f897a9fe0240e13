import { cached, unique } from "../model/collections";
import { LIMITS, TooCostly } from "../model/limits";
import { spell, type Token } from "../model/token";
import type { Macro } from "./macro";

type Arguments = readonly (readonly Token[])[];

interface Runaway {
  /** The same call runs away again wherever these are still in force. */
  readonly used: readonly Macro[];
  readonly refusal: TooCostly;
}

/** Calls that passed a limit, by their arguments. Finding that out is slow, and every view would come to it again. */
const runaways = new WeakMap<Macro, Map<string, Runaway>>();

const keyOf = (args: Arguments): string => args.map(spell).join();

/** Counts the tokens that macros make: for the call that is written in the source, and for its whole file. */
export class ExpansionBudget {
  private ofFile = 0;
  private ofCall = 0;
  private args: Arguments = [];
  /** The written call's macro comes first. */
  private used: Macro[] = [];

  startCall(macro: Macro, args: Arguments, scope: { lookup(name: string): Macro | undefined }): void {
    const known = runaways.get(macro)?.get(keyOf(args));
    if (known?.used.every((each) => scope.lookup(each.name) === each)) throw known.refusal;
    this.ofCall = 0;
    this.args = args;
    this.used = [macro];
  }

  enter(macro: Macro): void {
    this.used.push(macro);
  }

  spend(tokens: number): void {
    this.requireRoom(tokens);
    this.ofCall += tokens;
    this.spendOnFile(tokens);
  }

  spendOnFile(tokens: number): void {
    this.ofFile += tokens;
    if (this.ofFile > LIMITS.expansionTokensPerFile)
      throw new TooCostly(`the macros in one file expand to more than ${LIMITS.expansionTokensPerFile} tokens`);
  }

  requireRoom(tokens: number): void {
    if (this.ofCall + tokens > LIMITS.expansionTokens)
      this.refuse(`'${this.used[0]?.name}' expands to more than ${LIMITS.expansionTokens} tokens`);
  }

  refuse(reason: string): never {
    const refusal = new TooCostly(reason);
    const known = cached(runaways, this.used[0] as Macro, () => new Map());
    known.set(keyOf(this.args), { used: unique(this.used), refusal });
    throw refusal;
  }
}
