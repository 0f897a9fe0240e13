import type { Code, Place, Stretch } from "./code";
import type { Codebase } from "./codebase";
import { declaredType, hasModifier, isExtension, parameterListOf, parametersAt, typeAround } from "./declarations";
import { chainStart } from "./extents";
import { type Effect, effectOf } from "./library";

/** A call or a `new`, as it is written. */
export class CallSite {
  /** The index of the name that is called. For `T x = new(...)`, `: this(...)` and `: base(...)` it is that of the type. */
  readonly nameAt: number;
  readonly args: readonly Stretch[];

  constructor(
    readonly code: Code,
    readonly open: number,
  ) {
    const at = code.nameBefore(open);
    this.nameAt = typeCalledAt({ code, at }) ?? at;
    this.args = code.items(open);
  }

  /** The call of the name at a place, if it is called there. */
  static at({ code, at }: Place): CallSite | undefined {
    return code.text(code.afterName(at)) === "(" ? new CallSite(code, code.afterName(at)) : undefined;
  }

  get name(): string {
    return this.code.text(this.nameAt);
  }

  /** What stands before the dot. */
  get receiver(): Stretch | undefined {
    const { code, nameAt } = this;
    return code.text(nameAt - 1) === "." ? { code, from: chainStart(code, nameAt - 1), to: nameAt - 1 } : undefined;
  }

  /** As a message names it: "Marshal.Copy". */
  get label(): string {
    const { code, nameAt, name } = this;
    return this.receiver && code.isName(nameAt - 2) ? `${code.text(nameAt - 2)}.${name}` : name;
  }

  get whole(): Stretch {
    const { code, open } = this;
    return { code, from: chainStart(code, code.after(open)), to: code.after(open) };
  }

  get isCreation(): boolean {
    const { code, open } = this;
    const from = chainStart(code, open);
    return (
      /^(new|this|base)$/.test(code.text(open - 1)) ||
      (code.text(from) === "new" && code.find(from, /^[([{]$/) === open)
    );
  }

  get effect(): Effect | undefined {
    return this.receiver ? effectOf(this.code.text(this.nameAt - 2), this.name) : undefined;
  }

  /** The project's own functions that it may call. `isSure` is false where it may be a library's of the same name. */
  callees(codebase: Codebase): { callees: Place[]; isSure: boolean } {
    const use = { code: this.code, at: this.nameAt };
    const named = this.code.isName(this.nameAt) ? codebase.functionsCalled(this.name) : [];
    const isConstructor = (callee: Place): boolean => typeAround(callee)?.name.text === this.name;
    if (this.isCreation) return { callees: named.filter(isConstructor), isSure: true };
    const callees = named.filter((callee) => codebase.means(use, callee) !== "no");
    const isMeant = (callee: Place): boolean => codebase.means(use, callee) === "yes" || isExtension(callee);
    return { callees, isSure: callees.some(isMeant) };
  }

  /** Each argument with the parameter that takes it. Empty if the function cannot take them all. */
  bindTo(callee: Place): Binding[] {
    const { code, receiver } = this;
    const parameters = parametersAt(callee.code, parameterListOf(callee) ?? -1);
    // An extension may also be called as the static method that it is.
    const isOnReceiver =
      receiver && isExtension(callee) && code.text(receiver.to - 1) !== typeAround(callee)?.name.text;
    const args = isOnReceiver ? [receiver, ...this.args] : this.args;
    const last = parameters.at(-1);
    if (args.length > parameters.length && !(last && hasModifier(last, "params"))) return [];
    return args.flatMap((argument, position) => {
      const label = code.text(argument.from + 1) === ":" ? code.text(argument.from) : undefined;
      const index = label
        ? parameters.findIndex(({ at }) => callee.code.text(at) === label)
        : Math.min(position, parameters.length - 1);
      const parameter = parameters[index];
      return parameter ? { argument: { ...argument, from: argument.from + (label ? 2 : 0) }, parameter, index } : [];
    });
  }
}

function typeCalledAt(keyword: Place): number | undefined {
  const { code, at } = keyword;
  const type = code.text(at) === "new" && code.text(at - 1) === "=" ? declaredType({ code, at: at - 2 }) : undefined;
  if (type) return code.nameBefore(type.to);
  const part = /^(this|base)$/.test(code.text(at)) ? typeAround(keyword) : undefined;
  const name = code.text(at) === "this" ? part?.name : part?.base?.at(-1);
  return name?.kind === "word" ? code.indexOf(name) : undefined;
}

export interface Binding {
  readonly argument: Stretch;
  readonly parameter: Place;
  readonly index: number;
}

/** The calls of a function, and the places that name it without calling it. */
export function callsOf(callee: Place, codebase: Codebase): { calls: CallSite[]; others: Place[] } {
  const name = callee.code.text(callee.at);
  if (typeAround(callee)?.name.text === name) {
    const calls = codebase
      .codesNaming(name)
      .flatMap((code) =>
        [name, "new", "this", "base"].flatMap((word) => code.occurrences(word).map((at) => ({ code, at }))),
      )
      .flatMap((use) => CallSite.at(use) ?? []);
    return { calls: calls.filter((call) => call.isCreation && call.name === name), others: [] };
  }
  const uses = codebase.usesOf(callee).filter(({ code, at }) => code.text(code.opener(at) - 1) !== "nameof");
  return { calls: uses.flatMap((use) => CallSite.at(use) ?? []), others: uses.filter((use) => !CallSite.at(use)) };
}
