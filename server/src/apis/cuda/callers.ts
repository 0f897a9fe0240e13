import type { Crossing } from "../../link/ports";
import { nearName } from "../../link/twins/likeness";
import { Unresolved } from "../../model/certainty";
import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { withoutComments } from "../../model/text";
import type { Token } from "../../model/token";
import { elementOf, type RecordType, recordIn, type Type } from "../../model/types";
import type { FunctionDefinition } from "../../model/unit";
import { tokenize } from "../../preprocessor/lexer";
import { nearest, nearness, stemOf } from "../../workspace/paths";
import { definedNamesIn, scanText, wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { parameterOf } from "../c-family/device/parameters";
import { functionHeadsIn } from "../c-family/function-heads";
import { mentionsIn } from "../c-family/host/host-use";
import { ownSourcesOf } from "../c-family/own-sources";
import { namesOf } from "../c-family/side";

/** Another file that hands a crossing type to a `.cu` file's own host code. */
export interface Caller {
  readonly source: Source;
  /** Completes "the host ...". */
  readonly how: string;
  /** It calls a function that takes the type, so a copy of its own counts, and not only a header that both include. */
  readonly passesIt: boolean;
  /** With C linkage, the parameter that is the type or points to it. The caller may declare that as any type. */
  readonly parameter?: CParameter;
}

interface CParameter {
  readonly functionName: string;
  readonly index: number;
}

/** The functions of a program that one file calls. The numbers are places in `called`, or its length for none. */
interface Calls {
  readonly called: readonly FunctionDefinition[];
  readonly firstTaking: ReadonlyMap<RecordType, number>;
  readonly firstTakingVoid: number;
}

const USES_GPU_API = /\b(cu|cuda|hip)(Mem|Malloc|Launch)\w*\s*[(<]|\boptixLaunch\s*\(/;
/** A header may read differently through each includer, but a few of them show nearly all the ways. */
const CALLERS_PER_TYPE = 4;

export class Callers {
  private definers: Map<string, Source[]> | undefined;
  private readonly functionDefiners = new Map<string, readonly Source[]>();
  private readonly cParameters = new Map<View, Map<RecordType, CParameter[]>>();
  private readonly calls = new Map<View, Map<Source, Calls>>();
  private readonly exported = new Map<View, readonly FunctionDefinition[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly programs: ReadonlySet<Source>,
  ) {}

  /** `view` is the host pass over the program, and `crossing` one of that pass. */
  of(crossing: Crossing, view: View): Caller[] {
    const { workspace } = this;
    const { main } = view.compileOptions;
    const names = namesOf(crossing.named, view);
    const header = view.unit.sources.find(({ file }) => file === crossing.named.record.span.file);
    const sharers = new Set(header && header !== main ? workspace.graph.reaching(header) : []);
    const copiers = names
      .flatMap((name) => this.definersOf(name))
      .flatMap((source) => [...workspace.graph.reaching(source)]);
    const direct = this.withCLinkage(view).get(crossing.named.record) ?? [];
    const namers = direct.flatMap(({ functionName }) =>
      workspace.sources.filter((source) => wordsIn(source).has(functionName)),
    );
    const candidates = unique([...sharers, ...copiers, ...namers]).filter(
      (source) =>
        !view.unit.sources.includes(source) && !workspace.isHeader(source) && workspace.hasRole(source, "host"),
    );
    const callers = candidates.flatMap((source): Caller[] => {
      const { called, firstTaking, firstTakingVoid } = this.callsFrom(source, view);
      const typed = firstTaking.get(crossing.named.record) ?? called.length;
      // A `void *` leads to the record if the caller takes the size of such a type.
      const taker =
        called[firstTakingVoid < typed && mentionsIn([source], names).measured > 0 ? firstTakingVoid : typed];
      const parameter = direct.find(({ functionName }) => functionName === taker?.name.text);
      if (taker) return [{ source, how: `calls '${taker.name.text}'`, passesIt: true, parameter }];
      if (!sharers.has(source) || !this.namesAnyOf(source, names)) return [];
      // With no call between them, the file must at least work the GPU, and have no other program nearer to hand.
      const rivals = [...sharers].filter((each) => this.programs.has(each));
      const isOwn =
        ownSourcesOf(source, workspace).some((each) => USES_GPU_API.test(scanText(each).code)) &&
        nearest(source.file.path, rivals, ({ file }) => file.path).includes(main);
      return called.length > 0 || isOwn ? [{ source, how: "includes its header", passesIt: false }] : [];
    });
    // Plain hosts come before other programs, and then the nearest.
    const near = ({ source }: Caller): number => nearness(main.file.path, source.file.path);
    const isProgram = ({ source }: Caller): boolean => this.programs.has(source);
    callers.sort((a, b) => near(b) - near(a));
    return [...callers.filter((each) => !isProgram(each)), ...callers.filter(isProgram)].slice(0, CALLERS_PER_TYPE);
  }

  /** A class's members are declared in the header that goes with its file. */
  private namesAnyOf(source: Source, names: readonly string[]): boolean {
    const stem = stemOf(source.file.path);
    const own = [...this.workspace.graph.reachedFrom(source)].filter(({ file }) => stemOf(file.path) === stem);
    return [...own, ...ownSourcesOf(source, this.workspace)].some((each) =>
      names.some((name) => wordsIn(each).has(name)),
    );
  }

  private withCLinkage(view: View): Map<RecordType, CParameter[]> {
    return cached(this.cParameters, view, () => {
      const byRecord = new Map<RecordType, CParameter[]>();
      const hasCLinkage = this.sourcesOf(view).some(
        ({ text }) => text.includes('"C"') && /extern\s*"C"/.test(withoutComments(text)),
      );
      for (const definition of hasCLinkage ? this.exportedBy(view) : []) {
        const records = typesOfParameters(definition, view).map((type) => recordIn(type));
        for (const record of new Set(records)) {
          const parameter = { functionName: definition.name.text, index: records.indexOf(record) };
          if (record) cached(byRecord, record, () => []).push(parameter);
        }
      }
      return byRecord;
    });
  }

  private callsFrom(source: Source, view: View): Calls {
    return cached(
      cached(this.calls, view, () => new Map()),
      source,
      (): Calls => {
        const own = ownSourcesOf(source, this.workspace);
        const names = (word: string): boolean => own.some((each) => wordsIn(each).has(word));
        const called = this.exportedBy(view).filter(
          ({ name, holder }) =>
            own.some((each) =>
              this.workspace.isHeader(each) ? usesFunction(each, name.text) : wordsIn(each).has(name.text),
            ) &&
            (!holder || names(holder.name)) &&
            this.isDefinedFor(source, name.text, view.compileOptions.main),
        );
        const firstTaking = new Map<RecordType, number>();
        let firstTakingVoid = called.length;
        for (const [index, definition] of called.entries()) {
          const types = typesOfParameters(definition, view);
          for (const record of recordsBehind(types)) if (!firstTaking.has(record)) firstTaking.set(record, index);
          if (types.some((type) => elementOf(type).kind === "void")) firstTakingVoid = Math.min(firstTakingVoid, index);
        }
        return { called, firstTaking, firstTakingVoid };
      },
    );
  }

  /** The program's files, less the headers that it shares with others. */
  private sourcesOf({ unit, compileOptions }: View): Source[] {
    const { workspace } = this;
    const isOwn = (source: Source): boolean =>
      source === compileOptions.main ||
      !workspace.isHeader(source) ||
      [...workspace.graph.reaching(source)].every((each) => unit.sources.includes(each));
    return unit.sources.filter((source) => !source.file.builtIn && isOwn(source));
  }

  private exportedBy(view: View): readonly FunctionDefinition[] {
    return cached(this.exported, view, () =>
      this.sourcesOf(view)
        .flatMap((source) => view.unit.functionsIn(source))
        .filter(({ entry }) => !entry.item.tokens.some(({ text }) => /^(static|inline|__device__)$/.test(text))),
    );
  }

  /** Sibling programs often give their functions the same names. The caller means the nearest. */
  private isDefinedFor(caller: Source, name: string, program: Source): boolean {
    const defines = (source: Source): boolean =>
      wordsIn(source).has(name) && functionHeadsIn(source).some((head) => head.name === name);
    const near = (source: Source): number => nearness(caller.file.path, source.file.path);
    return (
      !defines(caller) &&
      !cached(this.functionDefiners, name, () => this.workspace.sources.filter(defines)).some(
        (source) => near(source) > near(program),
      )
    );
  }

  private definersOf(name: string): readonly Source[] {
    if (!this.definers) {
      this.definers = new Map();
      for (const source of this.workspace.sources) {
        for (const near of new Set(Array.from(definedNamesIn(source).types, nearName)))
          cached(this.definers, near, () => []).push(source);
      }
    }
    return this.definers.get(nearName(name)) ?? [];
  }
}

const usedNames = new WeakMap<Source, ReadonlySet<string>>();
const BEFORE_EXPRESSION = new Set(["return", "else", "do"]);

/** Whether a header names a function other than after its type. One that is copied around declares more than is linked. */
function usesFunction(header: Source, name: string): boolean {
  const followsType = (before: Token | undefined): boolean =>
    before?.kind === "word" && !BEFORE_EXPRESSION.has(before.text);
  const used = (): Set<string> =>
    new Set(tokenize(header).flatMap(({ text }, at, tokens) => (followsType(tokens[at - 1]) ? [] : text)));
  return wordsIn(header).has(name) && cached(usedNames, header, used).has(name);
}

/** For a pointer or a reference, what it points to. */
function typesOfParameters(definition: FunctionDefinition, view: View): Type[] {
  return definition.parameters.map(
    (each, index) => parameterOf(each, definition, index, view)?.type ?? { kind: "function" },
  );
}

/** The records that parameters of these types lead to. */
function recordsBehind(types: readonly Type[]): Set<RecordType> {
  const seen = new Set<RecordType>();
  const visit = (type: Type): void => {
    const element = elementOf(type);
    if (element.kind === "pointer" && seen.size < 200) visit(element.pointee());
    if (element.kind !== "record" || seen.has(element)) return;
    seen.add(element);
    const body = element.body();
    if (!(body instanceof Unresolved)) for (const field of body.fields) visit(field.type);
  };
  types.forEach(visit);
  return seen;
}
