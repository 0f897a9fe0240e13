import { cached } from "../../model/collections";
import type { Token } from "../../model/token";
import type { Dependence, LayoutChange } from "./change";
import { isExternal, ownerOf, type Program } from "./program";
import { type Declared, type FileText, type FunctionText, has, type RecordText, type Scope } from "./syntax";
import { Types } from "./types";
import { type Inner, joined, keyOf, OTHER, type Value } from "./values";

/** One function with one set of arguments. What its variables hold is kept from round to round. */
export type Locals = Map<Declared, Value>;

/** Where an expression is evaluated. */
export interface Frame {
  readonly search: Search;
  readonly locals: Locals;
  readonly scope: Scope;
  readonly file: FileText;
}

export interface Activation {
  readonly definition: FunctionText;
  /** The member of a holder on which a method is called. */
  readonly self: Inner | undefined;
  readonly locals: Locals;
}

/**
 * What is known so far of where the record's objects, addresses and sizes go. A variable holds all that is ever put in
 * it, so the code is gone through in rounds until one adds nothing. Only that round's dependences count.
 */
export class Search {
  types: Types;
  dependences: Dependence[] = [];
  hasChanged = false;
  /** How many conversions by a constructor are under way. */
  conversionDepth = 0;
  /** The calls that this round has reached, and those among them that are still to be gone through. */
  private readonly reached = new Set<Activation>();
  private readonly waiting: Activation[] = [];
  /** Members, and variables that outlive a call. Those at file scope are known by name, as they may be declared twice. */
  private readonly shared = new Map<Declared | string, Value>();
  private readonly activations = new Map<FunctionText, Map<string, Activation>>();
  private readonly selves = new Map<Locals, Inner>();
  private readonly bindings = new Map<Declared, string>();

  constructor(
    readonly program: Program,
    readonly change: LayoutChange,
  ) {
    this.types = this.freshTypes();
  }

  startRound(): void {
    this.types = this.freshTypes();
    this.dependences = [];
    this.hasChanged = false;
    this.reached.clear();
  }

  depends(type: string, use: string, { span }: Pick<Token, "span">): void {
    this.dependences.push({ type, use, span });
  }

  /** Has a function gone through, with the values that a call gives to its parameters. */
  activate(definition: FunctionText, args: readonly Value[], self?: Inner): Activation {
    const known = cached(this.activations, definition, () => new Map());
    const key = [self ?? OTHER, ...args].map(keyOf).join(";").replace(/;+$/, "");
    const activation = cached(known, key, () => ({ definition, self, locals: new Map() }));
    if (self) this.selves.set(activation.locals, self);
    if (!this.reached.has(activation)) this.waiting.push(activation);
    this.reached.add(activation);
    return activation;
  }

  selfOf(locals: Locals): Inner | undefined {
    return this.selves.get(locals);
  }

  *takeReached(): Generator<Activation> {
    for (let next = this.waiting.pop(); next; next = this.waiting.pop()) yield next;
  }

  stored(variable: Declared, locals: Locals): Value | undefined {
    return isLocal(variable) ? locals.get(variable) : this.shared.get(sharedKeyOf(variable));
  }

  store(variable: Declared, value: Value, locals: Locals, at: Token): void {
    const before = this.stored(variable, locals);
    const after = before ? joined(before, value) : value;
    if (!after) this.depends(this.change.name, `is mixed with other data in '${variable.name.text}'`, at);
    if (!after || (before && keyOf(before) === keyOf(after))) return;
    this.hasChanged ||= keyOf(after) !== "" || before !== undefined;
    if (isLocal(variable)) return void locals.set(variable, after);
    this.shared.set(sharedKeyOf(variable), after);
    if ("type" in after && after.type && (ownerOf(variable) || isExternal(variable))) this.addUsersOf(variable);
  }

  /** Notes that a template's parameter stands for a holder in some instance. */
  bind(generic: Declared, type: string): void {
    if (this.bindings.has(generic)) return;
    this.bindings.set(generic, type);
    this.hasChanged = true;
  }

  boundTo(generic: Declared): string | undefined {
    return this.bindings.get(generic);
  }

  /** The methods that are written outside a class template have parameters of their own for the same types. */
  bindTemplate(record: RecordText, type: string, isGiven: (index: number) => boolean): void {
    const methods = this.program.functions.filter(({ owner }) => owner === record.name);
    for (const { generics } of [record, ...methods.filter(({ result }) => !ownerOf(result))])
      for (const generic of generics.filter((_, index) => isGiven(index))) this.bind(generic, type);
  }

  private addUsersOf(variable: Declared): void {
    const { project } = this.program;
    const readers = project.reaching(variable.file.source);
    const mentioning = project.mentioning(variable.name.text);
    this.program.add(ownerOf(variable) ? mentioning.filter((source) => readers.has(source)) : mentioning);
  }

  private freshTypes(): Types {
    return new Types(this.program, this.change, (generic) => this.boundTo(generic));
  }
}

/** A lambda may be called from anywhere, so its variables are shared. */
function isLocal(variable: Declared): boolean {
  if (variable.definition) return true;
  const { within, record } = variable.scope;
  return (
    within !== undefined &&
    !within.isLambda &&
    !record &&
    variable.kind !== "function" &&
    !has(variable, /^(static|extern)$/)
  );
}

function sharedKeyOf(variable: Declared): Declared | string {
  return isExternal(variable) || has(variable, /^extern$/) ? variable.name.text : variable;
}
