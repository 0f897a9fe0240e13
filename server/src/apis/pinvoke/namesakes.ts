import { nameOf } from "../../languages/csharp/syntax";
import { normalName } from "../../link/compare/compare";
import { isPadding } from "../../link/compare/leaves";
import { diverges } from "../../link/judge";
import { definitionKey } from "../../link/pair";
import { dataMembersOf, nearName } from "../../link/twins/likeness";
import { ifCertain } from "../../model/certainty";
import { cached, groupBy, unique, uniqueBy } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { NamedRecord, RecordType } from "../../model/types";
import { hasLayoutAttribute, slotsOf, storageOf } from "../../semantics/csharp/storage";
import { type Instance, structIn } from "../../semantics/csharp/types";
import { solutionOf } from "../../workspace/dotnet/solution";
import { unqualified, type View } from "../../workspace/view";
import { ViewSide } from "../c-family/side";
import type { Runtimes } from "../dotnet/platforms/runtimes";
import { CSharpSide } from "../dotnet/side";
import type { DotnetSurvey, Runtime } from "../dotnet/survey";
import { sizeUsesOf } from "../dotnet/usage/sizes";
import type { PInvokeMeeting } from "./call";
import { harmInCall, NOUNS } from "./harm";
import type { Import } from "./imports";

/** One native file on each host for which it can be built. */
export type Library = readonly View[];

const MARSHALLED =
  /\b(?:PtrToStructure|Marshal\s*\.\s*(SizeOf))\s*(?:<\s*|\([^;()]{0,80}\btypeof\s*\(\s*)(?:\w+\.)*(\w+)/g;
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const ADDRESSED = /\b(sizeof)\s*\(\s*(\w+)\s*\)|\b(\w+)\s*\*/g;

const AT_OFFSET =
  /\bFieldOffset\s*\(\s*[1-9]\w*\s*\)\s*\]\s*(?:(?:public|internal|private|readonly)\s+)*(?:\w+\.)*()(\w+)/g;

/** One generic method may read every struct of a binding, through the marshaller or as it lies. */
const MARSHALS_ANY_TYPE = /\bPtrToStructure\s*(<\s*T\s*>|\([^;()]{0,80}\btypeof\s*\(\s*T\s*\))/;
const READS_ANY_TYPE = /\bT\s*\*|\b(Unsafe|MemoryMarshal)\s*\.|\b(ReadOnly)?Span\s*<\s*T\s*>/;

type Use = "marshalled" | "addressed" | "measured" | "held";

/** One project, and the native files that it binds. */
export interface Binding {
  readonly files: readonly SourceFile[];
  readonly libraries: readonly Library[];
  /** What native names start with and C#'s may not. */
  readonly prefixes: readonly string[];
  isCalled(library: Library, runtime: Runtime): boolean;
}

/** The first words of the imported names, such as `sf` in `sfView_create`, in lower case. */
export function prefixesOf(imports: readonly Import[]): string[] {
  const firstWord = ({ entryPoint }: Import): string[] =>
    /^([A-Z\d]+(?=_)|[A-Za-z][a-z\d]*)/.exec(entryPoint)?.slice(1) ?? [];
  return unique(imports.flatMap(firstWord).map((word) => word.toLowerCase()));
}

/** Pairs the structs that no signature shows, because they cross behind an `IntPtr` or in a callback, by their names. */
export function* pairNamesakes(
  { files, libraries, prefixes, isCalled }: Binding,
  runtimes: Runtimes,
  survey: DotnetSurvey,
): Iterable<PInvokeMeeting> {
  if (libraries.length === 0) return;
  const { workspace, table } = survey;
  const isNamed = (named: NamedRecord): boolean => workspace.files.named.has(named.span.file.path);
  const records = libraries.flatMap((views) =>
    (views[0]?.recordsWritten((path) => !path.startsWith("<")) ?? []).map((named) => ({ named, views })),
  );
  const byName = groupBy(records, ({ named }) => nearName(unqualified(named.name)));
  const namesakesOf = (name: string): typeof records =>
    byName.get(nearName(name)) ?? prefixes.flatMap((prefix) => byName.get(prefix + nearName(name)) ?? []);
  const paired = new Set([...table.all.map(({ host }) => host.name), ...survey.refusals.map(({ type }) => type)]);
  const mentions = new Mentions(files);
  const has = (pattern: RegExp): boolean => files.some(({ text }) => pattern.test(text));
  const marshalsAll = has(MARSHALS_ANY_TYPE) && !has(READS_ANY_TYPE);

  for (const file of files.filter(({ text }) => /\bstruct\b|StructLayout/.test(text))) {
    workspace.cache.pause();
    const meetingsOn = (runtime: Runtime): PInvokeMeeting[] => {
      const { native, managed: target } = runtime;
      const solution = solutionOf(workspace, target);
      const assembly = solution.assemblyOf(file);
      if (solution.leavesOut(file) || !runtimes.isMeant(assembly, runtime)) return [];
      const managed = solution.engineFor(assembly, target);
      return assembly.compilation.outline(file).types.flatMap((part): PInvokeMeeting[] => {
        const name = nameOf(part.name);
        const candidates = part.typeParameters.length === 0 ? namesakesOf(name) : [];
        const type = candidates.length > 0 ? assembly.compilation.instanceOf(part) : undefined;
        if (!type || paired.has(type.name) || (type.keyword !== "struct" && !hasLayoutAttribute(type))) return [];
        const alike = candidates.filter(({ named }) => haveLikeMembers(type, named.record));
        const [twin, rival] = uniqueBy(alike, ({ named }) => definitionKey(named));
        const view = twin?.views.find((each) => each.target === native);
        const deviceType = twin && view?.counterpartOf(twin.named);
        const use = mentions.of(name);
        if (!view || !deviceType || rival || !(use.size > 0 || hasLayoutAttribute(type) || isNamed(deviceType)))
          return [];
        // As a part of a union, it may start after members that its native namesake has.
        if (use.has("held") && use.size === 1) return [];
        const isAllocated = (): boolean => use.has("measured") && !sizeUsesOf(type, solution, workspace).isInMember;
        const [marshalled, raw] = [managed.under("marshal"), managed].map(
          (engine): PInvokeMeeting => ({
            host: new CSharpSide(engine, assembly),
            device: new ViewSide(view, workspace),
            hostType: engine.named(type),
            deviceType,
            evidence: "a like name and like members, in a binding of this header",
            program: file.path,
            nouns: NOUNS,
            use: "unknown",
            doubt: "The two were paired by their names.",
            harmOf: (...shapes) => harmInCall(...shapes, isAllocated() ? "ref" : "unknown"),
          }),
        ) as [PInvokeMeeting, PInvokeMeeting];
        // Where nothing shows which layout crosses, it is enough that one agrees.
        const isRaw =
          type.keyword === "struct" &&
          !use.has("marshalled") &&
          (use.has("addressed") || (!marshalsAll && diverges(marshalled) && !diverges(raw)));
        const meeting = isRaw ? raw : marshalled;
        const crosses = (): boolean => runtimes.reachOn(runtime).usesType(type) && isCalled(twin.views, runtime);
        return !diverges(meeting) || crosses() ? [meeting] : [];
      });
    };
    yield* runtimes.all.flatMap(meetingsOn);
  }
}

/** C# has no anonymous union, so the members of one that it names count as its holder's too. */
function haveLikeMembers(type: Instance, native: RecordType): boolean {
  const theirs = new Set(dataMembersOf(native));
  const namesIn = (holder: Instance): string[] => slotsOf(holder.definition).map(({ syntax }) => nameOf(syntax.name));
  const fields = ifCertain(() => storageOf(type).fields) ?? [];
  const ours = namesIn(type)
    .flatMap((name) => {
      const held = structIn(fields.find((field) => field.name === name)?.type);
      const isUnion = held && ifCertain(() => storageOf(held).kind) === "Explicit";
      return isUnion && !theirs.has(normalName(name)) ? namesIn(held) : name;
    })
    .filter((name) => !isPadding(name));
  const common = ours.filter((name) => theirs.has(normalName(name)));
  return common.length > Math.max(ours.length, theirs.size) / 2;
}

/** What the text of the C# does with each type's name. */
class Mentions {
  private uses: Map<string, Set<Use>> | undefined;

  constructor(private readonly files: readonly SourceFile[]) {}

  of(name: string): ReadonlySet<Use> {
    if (!this.uses) {
      this.uses = new Map();
      for (const file of this.files) {
        // Generators note each member's C type in a comment.
        const text = file.text.replace(COMMENT, " ");
        for (const [pattern, use] of [
          [MARSHALLED, "marshalled"],
          [ADDRESSED, "addressed"],
          [AT_OFFSET, "held"],
        ] as const) {
          for (const [, measures, word, other] of text.matchAll(pattern)) {
            const uses = cached(this.uses, word ?? other ?? "", () => new Set()).add(use);
            if (measures) uses.add("measured");
          }
        }
      }
    }
    return this.uses.get(name) ?? new Set();
  }
}
