import { isOwn } from "../../../extract/csharp/types";
import { nameOf } from "../../../languages/csharp/syntax";
import {
  type Code,
  callOf,
  lastWordOf,
  nodesAround,
  nodesIn,
  type Routine,
  type Variable,
} from "../../../languages/csharp/tree";
import { ifCertain, Unresolved } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import type { Token } from "../../../model/token";
import { type Expressions, expressionsIn } from "../../../semantics/csharp/expressions";
import { argumentFor, type Call, type Callee, type Routines } from "./routines";

/** An expression, as one chain of calls reaches it. */
export interface Site {
  readonly code: Code;
  readonly reader: Expressions;
  /** The innermost first. The chain is only as long as a question has needed. */
  readonly calls: readonly Call[];
}

/** Thrown where an answer depends on who calls a routine. */
class NeedsCaller {
  constructor(readonly callee: Callee) {}
}

/** Of wrappers around wrappers, and of the expressions that one question may visit. */
const DEEPEST_CALL = 5;
const MOST_STEPS = 50_000;

/**
 * Traces a C# value back to the expressions that may make it, through variables, fields, properties, parameters and
 * results. The order of statements does not count, and all the elements of a list are one.
 */
export class Origins {
  private readonly stores = new Map<Token | Variable, readonly Omit<Site, "calls">[]>();
  private readonly open = new Set<Token | Code>();
  private steps = 0;

  constructor(readonly routines: Routines) {}

  /** Starts a question with `forEachCaller`. Undefined if it takes too many steps, or meets code that cannot be read. */
  ask<Answer>(site: Site, ask: (site: Site) => Answer): Answer[] | undefined {
    this.steps = 0;
    return ifCertain(() => this.forEachCaller(site, ask));
  }

  private spend(): void {
    if (++this.steps > MOST_STEPS) throw new Unresolved(`tracing a value takes more than ${MOST_STEPS} steps`);
  }

  /** Asks once, or where the answer depends on parameters once for each chain of callers. */
  private forEachCaller<Answer>(site: Site, ask: (site: Site) => Answer): Answer[] {
    this.spend();
    try {
      return [ask(site)];
    } catch (error) {
      if (!(error instanceof NeedsCaller)) throw error;
      const callers = site.calls.length < DEEPEST_CALL ? this.routines.callsOf(error.callee) : [];
      return callers
        .filter((call) => !site.calls.includes(call))
        .flatMap((call) => this.forEachCaller({ ...site, calls: [...site.calls, call] }, ask));
    }
  }

  /** The call through which a site's routine was reached, and the site that a part of that call is. */
  callerOf({ reader, calls }: Site, routine: Routine): { call: Call; at(code: Code): Site } {
    // A local function sees the parameters of the method around it.
    const index = calls.findIndex(({ callee }) => callee.routine === routine);
    const call = calls[index];
    if (!call) throw new NeedsCaller({ routine, reader });
    return { call, at: (code) => ({ code, reader: call.reader, calls: calls.slice(index + 1) }) };
  }

  /** An expression that cannot be followed is its own origin, as is one that passes `stopsAt`. */
  of(site: Site, stopsAt: (site: Site) => boolean = () => false): Site[] {
    this.spend();
    if (stopsAt(site)) return [site];
    const { code, reader } = site;
    const of = (...parts: readonly (Code | undefined)[]): Site[] =>
      parts.flatMap((part) => (part ? this.of({ ...site, code: part }, stopsAt) : []));
    switch (code.kind) {
      case "literal":
        return code.text === "null" ? [] : [site];
      case "default":
        return [];
      case "cast":
        return of(code.operand);
      case "choice":
        return of(code.ifTrue, code.ifFalse);
      case "operation":
        return code.operator === "??" ? of(...code.operands) : [site];
      case "assignment":
        return /^(\?\?)?$/.test(code.operator) ? of(code.value) : [site];
      case "element":
        return of(code.object);
      case "array":
        return of(...code.items);
      case "name":
      case "member":
        return code.kind === "name" && code.local?.kind === "variable"
          ? this.ofLocal(code.local, site, stopsAt)
          : this.ofMember(site, stopsAt);
      case "call": {
        const calls = site.calls.length < DEEPEST_CALL ? this.routines.meantBy(code, reader) : [];
        if (calls.length === 0 || calls.some(({ callee }) => !callee.routine.body)) return [site];
        return this.once(code, () =>
          calls.flatMap((call) => this.ofResults(call.callee, [call, ...site.calls], stopsAt)),
        );
      }
      default:
        return [site];
    }
  }

  /** A value that is defined by way of itself adds nothing. */
  private once(key: Token | Code, find: () => Site[]): Site[] {
    if (this.open.has(key)) return [];
    this.open.add(key);
    try {
      return find();
    } finally {
      this.open.delete(key);
    }
  }

  private ofResults({ routine, reader }: Callee, calls: readonly Call[], stopsAt: (site: Site) => boolean): Site[] {
    return nodesIn(routine, ({ kind }) => kind !== "function").flatMap((code) =>
      code.kind === "return" && code.value ? this.of({ code: code.value, reader, calls }, stopsAt) : [],
    );
  }

  private ofLocal(variable: Variable, site: Site, stopsAt: (site: Site) => boolean): Site[] {
    const { parent, value } = variable;
    const first = (): Site[] => {
      if (parent?.kind === "foreach") return this.of({ ...site, code: parent.collection }, stopsAt);
      if (parent?.kind !== "function") return value ? this.of({ ...site, code: value }, stopsAt) : [];
      if (parent.role !== "method" && parent.role !== "local") return [site];
      const { call, at } = this.callerOf(site, parent);
      const given = argumentFor(variable, call);
      return given || value ? this.of(given ? at(given) : { ...site, code: value as Code }, stopsAt) : [site];
    };
    return this.once(variable, () => [...first(), ...this.storedInLocal(variable, site, stopsAt)]);
  }

  private storedInLocal(variable: Variable, site: Site, stopsAt: (site: Site) => boolean): Site[] {
    const { reader, calls } = site;
    const uses = cached(this.stores, variable, () => {
      const all = nodesIn(nodesAround(variable).at(-1) ?? variable);
      const isUse = (code: Code): boolean => code === variable || (code.kind === "name" && code.local === variable);
      return all.filter(isUse).map((code) => ({ code, reader }));
    });
    return uses.flatMap((use) => this.storedBy({ ...use, calls }, stopsAt));
  }

  private ofMember(site: Site, stopsAt: (site: Site) => boolean): Site[] {
    const { name, member, owner } = site.reader.variableOf(site.code) ?? {};
    if (!name || !member || !isOwn(owner) || member.modifiers.has("const")) return [site];
    return this.once(name, () => {
      if (member.kind === "property" && !member.isAutomatic) {
        const { compilation } = owner.definition;
        const reader = expressionsIn(compilation, compilation.outline(name.file));
        const root = reader.bodyAt(name.offset)?.root;
        const routine = root && nodesIn(root).find((code) => code.kind === "function" && code.role === "get");
        return routine?.kind === "function" && routine.body ? this.ofResults({ routine, reader }, [], stopsAt) : [site];
      }
      return this.usesOf(name).flatMap((use) =>
        this.forEachCaller({ ...use, calls: [] }, (each) => this.storedBy(each, stopsAt)).flat(),
      );
    });
  }

  private usesOf(name: Token): readonly Omit<Site, "calls">[] {
    return cached(this.stores, name, () =>
      this.routines.mentionsOf(nameOf(name)).flatMap(({ expressions: reader, word }) => {
        const code = reader.nodeAt(word);
        const declared = code && reader.variableOf(code)?.name;
        return code && declared?.file === name.file && declared.offset === name.offset ? { code, reader } : [];
      }),
    );
  }

  /** What one use of a variable puts into it, or into one of its elements. */
  private storedBy(use: Site, stopsAt: (site: Site) => boolean): Site[] {
    let { code } = use;
    if (code.kind === "setting") return this.of({ ...use, code: code.value }, stopsAt);
    while (code.parent?.kind === "element" && code.parent.object === code) code = code.parent;
    const { parent } = code;
    if (parent?.kind === "assignment" && parent.target === code) return this.of({ ...use, code: parent }, stopsAt);
    const added =
      parent?.kind === "member" && lastWordOf(parent)?.text === "Add" ? callOf(parent)?.args.at(-1) : undefined;
    if (added) return this.of({ ...use, code: added.value }, stopsAt);
    const taker = parent?.kind === "argument" && /^(ref|out)$/.test(parent.passing) ? parent.parent : undefined;
    if (taker?.kind !== "call") return [];
    const calls = use.calls.length < DEEPEST_CALL ? this.routines.meantBy(taker, use.reader) : [];
    if (calls.length === 0) return [{ ...use, code: taker }];
    return calls.flatMap((call) => {
      const { routine, reader } = call.callee;
      const parameter = routine.parameters.find((each) => argumentFor(each, call) === code);
      const inside = { code: routine, reader, calls: [call, ...use.calls] };
      return parameter ? this.once(code, () => this.storedInLocal(parameter, inside, stopsAt)) : [];
    });
  }
}
