import { blockText, type TranslationUnit } from "../languages/c-family/translation-unit";
import type { LayoutEngine } from "../layout/engine";
import { attempt, mergeAssumptions, Unresolved } from "../model/certainty";
import { cached, flatMapped, uniqueBy } from "../model/collections";
import type { RecordLayout } from "../model/layout";
import { type Source, spanKey } from "../model/source";
import type { Declaration, Dialect, Language } from "../model/syntax";
import { depthChange } from "../model/text";
import type { Token } from "../model/token";
import type { NamedRecord } from "../model/types";
import { definesType, type Entry, type FunctionBody, type FunctionDefinition, INDEX_KEYS } from "../model/unit";
import type { Define } from "../preprocessor/preprocessor";
import { FunctionScopes } from "../semantics/function-scope";
import { NamespaceScope } from "../semantics/namespaces";
import type { Scope } from "../semantics/scopes";
import type { Semantics } from "../semantics/semantics";
import { assertionsIn, recordsIn } from "../semantics/survey";
import { namesLeadingTo, UsedClasses } from "../semantics/templates/uses";
import type { Target } from "../targets/target";
import { shapeKeyOf } from "./shape-key";
import { openOrSkip } from "./skipped";

/** All that decides how a file reads. */
export interface CompileOptions {
  readonly main: Source;
  readonly language: Language;
  /** For C++ that nvcc or hipcc compiles, in either pass. */
  readonly dialect?: Dialect;
  readonly target: Target;
  readonly defines?: readonly Define[];
  readonly includeDirectories?: readonly string[];
  /** Sources that are joined in front of the main one. */
  readonly prefix?: readonly Source[];
  /** Keeps function prototypes, each under its `prototypeKey`. */
  readonly prototypes?: boolean;
  /** Mode flags that follow those of the build's command. */
  readonly modeFlags?: readonly string[];
  /** Mode flags that a host may or may not pass. */
  readonly doubtfulFlags?: readonly string[];
  /** Set where the view only shows what a doubtful flag would do. */
  readonly isTrial?: boolean;
}

/** A view as it would be under flags that its build may give. */
export interface OtherBuild {
  readonly view: View;
  readonly flags: readonly string[];
  /** Completes "a flag that ...". */
  readonly origin: string;
}

/** A layout that a doubtful flag would change. */
export class RestsOnFlag extends Unresolved {
  constructor(
    { flags, origin }: OtherBuild,
    /** All that it may be, that without the flags first. */
    readonly candidates: readonly { readonly view: View; readonly layout: RecordLayout | Unresolved }[],
  ) {
    super(`its layout depends on ${flags.join(" ")}, which ${origin}`);
  }
}

const DEFINES_RECORD = /\b(struct|union|class)\b[^;(){}=]*(\([^;{}]*\)[^;(){}=]*)?\{/;

/** A file read in one language, for one target, with one set of flags. */
export class View {
  readonly target: Target;
  /** Set by the workspace, since the build's scripts can change while the view stays. */
  readOtherBuilds: readonly (() => OtherBuild | undefined)[] = [];
  private readonly recordsByEntry = new Map<Entry, readonly NamedRecord[]>();
  private readonly functionScopes: FunctionScopes;
  private localRecordList: readonly NamedRecord[] | undefined;

  constructor(
    readonly compileOptions: CompileOptions,
    readonly unit: TranslationUnit,
    readonly engine: LayoutEngine,
    readonly semantics: Semantics,
  ) {
    this.target = compileOptions.target;
    this.functionScopes = new FunctionScopes(unit, semantics);
  }

  /** They are read only once a layout or a fault needs them. */
  get otherBuilds(): OtherBuild[] {
    return this.readOtherBuilds.flatMap((read) => read() ?? []);
  }

  scopeOf(entry: Entry): Scope {
    return NamespaceScope.of(this.unit, entry);
  }

  scopeIn(body: FunctionBody, position: number): Scope {
    return this.functionScopes.inside(body, position);
  }

  /** Where the types of a function's parameters are looked up. */
  scopeAround(definition: FunctionDefinition): Scope {
    return this.functionScopes.around(definition);
  }

  /** Undefined if expanding it passes a limit. */
  bodyOf(definition: FunctionDefinition): FunctionBody | undefined {
    const { name } = definition;
    return openOrSkip(this, name.span, `'${name.text}'`, () => this.unit.bodyOf(definition));
  }

  /** The record's layout, with the alignment that its typedef may give it and all that both rest on. */
  layoutOf(named: NamedRecord): RecordLayout | Unresolved {
    const layout = this.ownLayoutOf(named);
    if (this.readOtherBuilds.length === 0 || layout instanceof Unresolved) return layout;
    const others = this.otherBuilds.flatMap((build) => {
      const counterpart = build.view.counterpartOf(named);
      return counterpart ? { build, view: build.view, layout: build.view.ownLayoutOf(counterpart) } : [];
    });
    const differs = (other: (typeof others)[number]): boolean =>
      other.layout instanceof Unresolved ||
      (other.layout !== layout && shapeKeyOf(other.layout, other.view.engine) !== shapeKeyOf(layout, this.engine));
    const differing = others.find(differs);
    return differing ? new RestsOnFlag(differing.build, [{ view: this, layout }, ...others]) : layout;
  }

  /** The record that this view has for one in another view of the same file. */
  counterpartOf(named: NamedRecord): NamedRecord | undefined {
    const template = /^(\w+)</.exec(unqualified(named.name))?.[1];
    if (template) {
      // `Box<int64_t>` is `Box<long>` on one target and `Box<long long>` on another.
      const loosely = (name: string): string => name.replace(/\b(long long|long|int)\b/g, "int");
      const alike = this.instancesOf(template).filter(({ name }) => loosely(name) === loosely(named.name));
      return alike.length === 1 ? alike[0] : undefined;
    }
    const word = unqualified(named.name);
    const isSamePlace = ({ record }: NamedRecord): boolean => spanKey(record.span) === spanKey(named.record.span);
    // Looking in functions is costly, since their bodies must be expanded.
    const outer = this.outerRecordsNamed(word).find(isSamePlace);
    if (outer) return outer;
    const candidates = this.recordsNamed(word);
    return candidates.find(isSamePlace) ?? candidates.find(({ name }) => name === named.name);
  }

  private ownLayoutOf({ type, record, assumed }: NamedRecord): RecordLayout | Unresolved {
    return attempt(() => {
      const layout = this.engine.layoutOf(record);
      const { alignBits } = this.engine.extentOf(type);
      const all = mergeAssumptions(layout.assumed, assumed);
      return alignBits === layout.alignBits && all === layout.assumed ? layout : { ...layout, alignBits, assumed: all };
    });
  }

  recordsOf(entry: Entry): readonly NamedRecord[] {
    return cached(this.recordsByEntry, entry, () =>
      this.recordsDeclaredBy(entry.item.declaration, this.scopeOf(entry)),
    );
  }

  /** Those written in the files that pass the test, in order, the functions' own last. */
  recordsWritten(inFile: (path: string) => boolean): NamedRecord[] {
    const { unit } = this;
    const isWritten = (token: Token | undefined): boolean => token !== undefined && inFile(token.file.path);
    const entries = unit
      .entriesNamed(INDEX_KEYS.definesType)
      .filter(({ item: { tokens } }) => isWritten(tokens[0]) || isWritten(tokens.at(-1)))
      .toSorted((a, b) => unit.positionOf(a) - unit.positionOf(b));
    const outer = uniqueBy(
      flatMapped(entries, (entry) => this.recordsOf(entry)),
      ({ name }) => name,
    );
    const local = this.localRecordsIn(
      unit.functions().filter(({ name }) => isWritten(name)),
      outer,
    );
    return [...outer, ...local].filter(({ span }) => inFile(span.file.path));
  }

  /** By the last part of its name, in any namespace, or in a function of the main file. */
  recordsNamed(name: string): NamedRecord[] {
    const local = this.localRecords().filter((record) => unqualified(record.name) === name);
    return [...this.outerRecordsNamed(name), ...local];
  }

  private outerRecordsNamed(name: string): NamedRecord[] {
    const records = flatMapped(this.unit.entriesNamed(name).filter(definesType), (entry) => this.recordsOf(entry));
    return records.filter((record) => unqualified(record.name) === name);
  }

  /** The instances of a class template that the view's own code uses, given the template's unqualified name. */
  instancesOf(word: string): NamedRecord[] {
    const { unit } = this;
    const names = namesLeadingTo(word, unit);
    const used = new UsedClasses(this.semantics);
    for (const entry of unit.sources.filter(({ file }) => !file.builtIn).flatMap((source) => unit.entriesIn(source))) {
      const { tokens } = entry.item;
      const definition = unit.functionOf(entry);
      const written = definition ? (blockText(definition.block).match(/\w+/g) ?? []) : [];
      const mentions = tokens.some(({ text }) => names.has(text)) || written.some((each) => names.has(each));
      if (!mentions || (tokens[0]?.text === "template" && tokens[1]?.text === "<")) continue;
      if (definition || tokens[0]?.text === "template")
        used.addMentions(tokens, () => (definition ? this.scopeAround(definition) : this.scopeOf(entry)));
      else used.addDeclaration(entry.item.declaration, this.scopeOf(entry));
      const body = definition && this.bodyOf(definition);
      if (body) used.addMentions(body.tokens, (index) => this.scopeIn(body, index));
    }
    return used
      .instancesOf(word)
      .map((record) => ({ name: record.name, span: record.span, type: record, record, assumed: [] }));
  }

  localRecords(): readonly NamedRecord[] {
    this.localRecordList ??= this.localRecordsIn(this.unit.functionsIn(this.compileOptions.main), []);
    return this.localRecordList;
  }

  /** The assertions at file scope, in records, and in the functions that pass `mayAssert`. */
  assertions(
    mayAssert: (definition: FunctionDefinition) => boolean,
    isWanted: (entry: Entry) => boolean,
  ): ReturnType<typeof assertionsIn> {
    const { unit, semantics } = this;
    const outer = unit
      .entriesNamed(INDEX_KEYS.assertion)
      .filter(isWanted)
      .flatMap((entry) => assertionsIn(entry.item.declaration, this.scopeOf(entry), semantics));
    const functions = unit.functions().filter((each) => isPlain(each) && isWanted(each.entry) && mayAssert(each));
    return [
      ...outer,
      ...functions.flatMap((each) => this.inLocals(each, (local, scope) => assertionsIn(local, scope, semantics))),
    ];
  }

  /** A function's record is named after the function too where its own name is taken. */
  private localRecordsIn(functions: readonly FunctionDefinition[], outer: readonly NamedRecord[]): NamedRecord[] {
    const holders = functions.filter((each) => isPlain(each) && mayDefineRecord(each));
    const taken = new Set(holders.length > 0 ? outer.map(({ name }) => name) : []);
    return holders.flatMap((holder) =>
      this.inLocals(holder, (local, scope) => this.recordsDeclaredBy(local, scope)).map((record) => {
        const name = taken.has(record.name) ? `${holder.name.text}::${record.name}` : record.name;
        taken.add(name);
        return { ...record, name };
      }),
    );
  }

  private inLocals<Item>(holder: FunctionDefinition, collect: (local: Declaration, scope: Scope) => Item[]): Item[] {
    const body = this.bodyOf(holder);
    return body?.locals.flatMap(({ chunk, from }) => collect(chunk.declaration, this.scopeIn(body, from))) ?? [];
  }

  /** In `typedef struct x {...} x;` the typedef is kept, as it may carry an alignment. */
  private recordsDeclaredBy(declaration: Declaration, scope: Scope): NamedRecord[] {
    const records = recordsIn(declaration, scope, this.semantics);
    return records.filter(({ name }, index) => records.findLastIndex((other) => other.name === name) === index);
  }
}

const recordHolders = new WeakMap<FunctionDefinition, boolean>();

function mayDefineRecord(definition: FunctionDefinition): boolean {
  return cached(recordHolders, definition, () => DEFINES_RECORD.test(blockText(definition.block)));
}

/** What a function template declares has no meaning until it is instantiated. */
function isPlain({ templateParameters }: FunctionDefinition): boolean {
  return templateParameters.length === 0;
}

/** `Vec<geo::Real>` for `math::Vec<geo::Real>`. */
export function unqualified(name: string): string {
  if (!name.includes(":")) return name;
  let depth = 0;
  for (let index = name.length - 1; index >= 0; index--) {
    depth += depthChange(name[index], ">", "<");
    if (depth === 0 && name[index] === ":") return name.slice(index + 1);
  }
  return name;
}
