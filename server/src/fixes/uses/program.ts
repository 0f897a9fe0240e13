import { isLibraryHeader } from "../../flow/routines";
import { Unresolved } from "../../model/certainty";
import { addTo, cached, groupBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { stepOver } from "../../model/token";
import { definedNamesIn } from "../../workspace/text-scan";
import { codeOf } from "../holders";
import type { ProjectSources } from "../project-sources";
import { expandedFile } from "./expanded-file";
import { type Declared, type FileText, type FunctionText, has, isType, type RecordText, type Scope } from "./syntax";

/** The files that are searched for uses, joined by their names as a linker would. It grows as the search leads on. */
export class Program {
  readonly files = new Map<Source, FileText>();
  /** Files that could not be read at all, and why. */
  readonly unread = new Map<Source, Unresolved>();
  /** Whether some macro that was used has a later definition than the one chosen. */
  hasMoreChoices = false;
  private readonly sought = new Set<string>();
  private readonly globals = new Map<string, Declared[]>();
  private readonly members = new Map<string, Declared[]>();
  private readonly methods = new Map<string, FunctionText[]>();

  /** Of a macro that is defined several times, the definition with the index `choice` is used. */
  constructor(
    readonly project: ProjectSources,
    /** The files that define the edited records. */
    readonly definers: readonly Source[],
    private readonly choice: number,
    /** It takes in no more files once they have this many characters. */
    private charactersLeft: number,
  ) {
    for (const definer of definers) this.add(project.reaching(definer));
  }

  get isTooLarge(): boolean {
    return this.charactersLeft < 0;
  }

  get records(): RecordText[] {
    return [...this.files.values()].flatMap(({ records }) => records);
  }

  get functions(): FunctionText[] {
    return [...this.files.values()].flatMap(({ functions }) => functions);
  }

  /** Those that no other function names come first, and then those that they name, and so on. */
  get functionsCallersFirst(): FunctionText[] {
    const { functions } = this;
    const byName = groupBy(functions, ({ result }) => result.name.text);
    const calleesOf = (caller: FunctionText): FunctionText[] =>
      [...wordsOf(caller)].flatMap((word) => byName.get(word) ?? []).filter((callee) => callee !== caller);
    const named = new Set(functions.flatMap(calleesOf));
    const ordered = new Set(functions.filter((each) => !named.has(each)));
    for (const caller of ordered) for (const callee of calleesOf(caller)) ordered.add(callee);
    return [...new Set([...ordered, ...functions])];
  }

  /** Takes in files with all that they include. */
  add(sources: Iterable<Source>): void {
    for (const source of sources) {
      if (this.files.has(source)) continue;
      for (const each of this.project.reachedFrom(source))
        if (!this.files.has(each) && !this.unread.has(each) && !isLibraryHeader(each.file)) this.addOne(each);
    }
  }

  /** What a name may mean in a scope: the types, or else the variables and functions. */
  lookup(name: string, scope: Scope, file: FileText, wantsType: boolean): readonly Declared[] {
    const wanted = (all: readonly Declared[] = []): Declared[] => all.filter((each) => isType(each) === wantsType);
    for (let current = scope; current.parent; current = current.parent) {
      const own = wanted(current.names.get(name));
      if (own.length > 0) return own;
      // The members of a method's class come after the method's own names.
      const owner = current.within !== current.parent.within ? current.within?.owner : undefined;
      const inherited = owner ? wanted(this.membersOf(this.recordsNamed(owner), name)) : [];
      if (inherited.length > 0) return inherited;
    }
    const all = wanted(this.globals.get(name));
    const visible = all.filter((each) => this.project.reachedFrom(file.source).has(each.file.source));
    return visible.length > 0 ? visible : all;
  }

  globalsNamed(name: string): readonly Declared[] {
    return this.globals.get(name) ?? [];
  }

  /** The functions of a name in the whole project. */
  searchFor(name: string): readonly Declared[] {
    if (!this.sought.has(name))
      this.add(this.project.mentioning(name).filter((source) => functionsDefinedIn(source).has(name)));
    this.sought.add(name);
    return this.globalsNamed(name).filter(({ kind }) => kind === "function");
  }

  recordsNamed(name: string): RecordText[] {
    return [...this.globalsNamed(name), ...(this.members.get(name) ?? [])].flatMap((each) =>
      isType(each) && each.record ? each.record : [],
    );
  }

  /** The members of that name in the first of the records that has any; with no records, in every record. */
  membersOf(records: readonly RecordText[] | undefined, name: string): readonly Declared[] {
    if (!records) return this.members.get(name) ?? [];
    for (const record of records) {
      const found = this.withParts(record).flatMap(({ members }) => members.filter((each) => each.name.text === name));
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The bodies that a call may run: the function's own wherever it is written, and those that override a method. */
  definitionsOf(declared: readonly Declared[]): FunctionText[] {
    const [first] = declared;
    if (!first) return [];
    const name = first.name.text;
    const owners = declared.flatMap((each) => ownerOf(each) ?? []);
    if (owners.length === 0 && declared.every(({ definition }) => definition))
      return declared.flatMap(({ definition }) => definition ?? []);
    if (declared.some(({ definition }) => !definition)) this.searchFor(name);
    if (owners.length === 0)
      return this.globalsNamed(name).flatMap(({ definition }) => (definition && !definition.owner ? definition : []));
    const isRelated = ({ owner = "" }: FunctionText): boolean =>
      this.recordsNamed(owner).some((record) => this.withParts(record).some((part) => owners.includes(part)));
    return (this.methods.get(name) ?? []).filter(isRelated);
  }

  /** A record with its bases and its anonymous members, whose names are its own too. */
  withParts(record: RecordText): RecordText[] {
    const parts = new Set([record]);
    for (const { members, bases } of parts) {
      for (const member of members) if (member.kind === "anonymous" && member.record) parts.add(member.record);
      for (const { text } of bases.flatMap(({ words }) => words))
        for (const base of this.recordsNamed(text)) parts.add(base);
    }
    return [...parts];
  }

  private addOne(source: Source): void {
    this.charactersLeft -= source.text.length;
    if (this.isTooLarge) return;
    const read = expandedFile(source, this.project, this.choice);
    if (read instanceof Unresolved) return void this.unread.set(source, read);
    const { file } = read;
    this.hasMoreChoices ||= read.hasMoreChoices;
    this.files.set(source, file);
    for (const [name, all] of file.scope.names)
      for (const declared of all) if (!this.isMethod(declared)) addTo(this.globals, name, declared);
    for (const member of file.records.flatMap(({ members }) => members)) addTo(this.members, member.name.text, member);
    for (const method of file.functions) if (method.owner) addTo(this.methods, method.result.name.text, method);
  }

  /** `void a::f() {}` is a method unless `a` is a namespace, which no file defines as a type. */
  private isMethod({ definition, file }: Declared): boolean {
    const owner = definition?.owner;
    if (!definition || owner === undefined) return false;
    if (this.project.visibleFrom(file.source).some((source) => definedNamesIn(source).types.has(owner))) return true;
    Object.assign(definition, { owner: undefined });
    return false;
  }
}

/** The record that something is a member of. A method template lies one scope further in. */
export function ownerOf({ scope }: Declared): RecordText | undefined {
  return scope.record ?? (scope.within === scope.parent?.within ? scope.parent?.record : undefined);
}

/** Whether other files can reach it by name. */
export function isExternal(declared: Declared): boolean {
  return declared.file.scope.names.get(declared.name.text)?.includes(declared) === true && !has(declared, /^static$/);
}

const definedFunctions = new WeakMap<Source, ReadonlySet<string>>();

/** The names whose brackets are followed by a body. */
function functionsDefinedIn(source: Source): ReadonlySet<string> {
  return cached(definedFunctions, source, () => {
    const { code } = codeOf(source);
    const hasBody = (at: number): boolean =>
      code[at + 1]?.text === "(" && /^(\w+|[{:]|->)$/.test(code[stepOver(code, at + 1)]?.text ?? "");
    return new Set(code.filter(({ kind }, at) => kind === "word" && hasBody(at)).map(({ text }) => text));
  });
}

function wordsOf({ sites }: FunctionText): Set<string> {
  return new Set(sites.flatMap(({ node, file }) => file.tokens.slice(node.at, node.end).map(({ text }) => text)));
}
