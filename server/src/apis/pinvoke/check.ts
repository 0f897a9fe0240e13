import { Unmarshallable } from "../../layout/dotnet/marshalled";
import type { Refusal } from "../../link/boundary";
import { entryOf } from "../../link/coverage/entry";
import { diverges } from "../../link/judge";
import { definitionKey } from "../../link/pair";
import { addTo, cached, groupBy, unique } from "../../model/collections";
import { SEVERITY_RANK } from "../../model/finding";
import { type SourceFile, spanKey } from "../../model/source";
import { shortListOf } from "../../model/text";
import { typeOf } from "../../semantics/csharp/names";
import { type CsType, structIn } from "../../semantics/csharp/types";
import { allCSharpFiles } from "../../workspace/dotnet/mentions";
import { type Solution, solutionOf } from "../../workspace/dotnet/solution";
import { selectedCSharp } from "../../workspace/dotnet/sources";
import { isDoubtful } from "../../workspace/doubt";
import type { Workspace } from "../../workspace/workspace";
import { hasConditionals } from "../dotnet/platforms/builds";
import { isForOtherWidth } from "../dotnet/platforms/hosts";
import { Runtimes } from "../dotnet/platforms/runtimes";
import type { CSharpMeeting, DotnetSurvey, Runtime } from "../dotnet/survey";
import { Call, type CallContext, callsHeldBy, type PInvokeMeeting, programOf } from "./call";
import { callsInOtherBuilds, isSure, withDoubtsOf } from "./doubt";
import { type Import, importsIn, MAY_IMPORT } from "./imports";
import { loadedIn, MAY_LOAD } from "./loaded";
import { type Library, pairNamesakes, prefixesOf } from "./namesakes";
import { Natives } from "./natives";
import { NO_FUNCTION, OTHER_PLATFORM, UNKNOWN_VALUE } from "./omissions";
import { pointedTo } from "./pointed-to";
import { isOlderVersion } from "./versions";

/** Compares each P/Invoke declaration, and the structs that it passes, with the native function of its name. */
export function checkImports(survey: DotnetSurvey): void {
  if (selectedCSharp(survey.workspace).length > 0) new ImportCheck(survey).run();
}

/** Each build of the C# reads a declaration anew. */
const placeOf = ({ method, loadedAt }: Import): string => spanKey((loadedAt ?? method.name).span);

class ImportCheck {
  private readonly runtimes: Runtimes;
  /** Each version of the runtime, and at times each system, has its own symbols, and so its own reading of the C#. */
  private readonly imports = new Map<Solution, Import[]>();
  private readonly natives: Natives;
  private readonly context: CallContext;
  /** For each project, the native files that it imports from, each with its imports. */
  private readonly libraries = new Map<string | undefined, Map<Library, Import[]>>();
  private readonly followed = new Set<string>();
  /** The callbacks that were entered. Those of a struct are shared by the imports that pass it. */
  private readonly entered = new Set<Call>();
  /** By their places: the imports, those that have a native function, and those that some host may call. */
  private readonly met = new Map<string, Import>();
  private readonly found = new Set<string>();
  private readonly compared = new Set<string>();
  private readonly differing = new Set<string>();
  private readonly unknownValues = new Map<string, readonly string[]>();

  constructor(private readonly survey: DotnetSurvey) {
    const { workspace, sides } = survey;
    this.runtimes = new Runtimes(survey);
    const all = this.importsOn(this.runtimes.all);
    this.natives = new Natives(workspace, { ...sides.hosts, targets: this.runtimes.hosts }, all);
    this.context = { workspace, natives: this.natives, lent: lentBy(all), held: new Map() };
  }

  run(): void {
    const { survey } = this;
    // Which structs are paired by name depends on every import, so wanting one C# file is wanting them all.
    const wantsAll = selectedCSharp(survey.workspace).some(({ path }) => survey.isWanted(path));
    const { hosts } = this.runtimes;
    const byHost = (a: Call, b: Call): number =>
      hosts.indexOf(a.native.view.target) - hosts.indexOf(b.native.view.target);
    for (const runtimes of groupBy(this.runtimes.all, ({ managed }) => managed.version).values()) {
      const imports = [...this.importsOn(runtimes), ...this.loadedOn(runtimes)];
      const groups = [...groupBy(imports, ({ entryPoint, library }) => `${library} ${entryPoint}`).values()];
      for (const [done, variants] of groups.entries()) {
        if (!wantsAll && !variants.some((entry) => survey.isWanted(programOf(entry)))) continue;
        survey.progress("Pairing imports", done, groups.length);
        survey.workspace.cache.pause();
        const calls = variants.flatMap((entry) => this.callsOf(entry, runtimes)).sort(byHost);
        for (const { entry } of calls) this.compared.add(placeOf(entry));
        for (const call of calls) if (!givesWay(call, calls)) this.enter(call);
      }
    }
    this.count();
    if (wantsAll) this.pairByName();
  }

  private importsOn(runtimes: readonly Runtime[]): Import[] {
    const { workspace } = this.survey;
    const files = selectedCSharp(workspace);
    const solutions = unique(runtimes.flatMap((runtime) => this.runtimes.buildsOn(runtime)));
    for (const runtime of runtimes) {
      const places = new Set<string>();
      for (const [index, solution] of this.runtimes.buildsOn(runtime).entries()) {
        // A further build is read only for the imports that those before it lack.
        const read = (): Import[] =>
          importsAmong(index === 0 ? files : files.filter(hasConditionals), solution, workspace).filter(
            (entry) => !places.has(placeOf(entry)),
          );
        for (const entry of cached(this.imports, solution, read)) places.add(placeOf(entry));
      }
    }
    return solutions.flatMap((solution) => this.imports.get(solution) ?? []);
  }

  /** Only those that have a native function, since nothing else shows that a name is a function's. */
  private loadedOn(runtimes: readonly Runtime[]): Import[] {
    const { workspace } = this.survey;
    const files = selectedCSharp(workspace);
    if (!allCSharpFiles(workspace).some(({ text }) => MAY_LOAD.test(text))) return [];
    const isNative = (name: string): boolean => this.natives.sourcesMentioning(name).length > 0;
    return unique(runtimes.map(({ managed }) => solutionOf(workspace, managed)))
      .flatMap((solution) =>
        files.filter((file) => !solution.leavesOut(file)).flatMap((file) => loadedIn(file, solution, isNative)),
      )
      .filter((entry) => this.natives.find(entry));
  }

  /** One for each runtime that has the function and may call it. */
  private callsOf(entry: Import, runtimes: readonly Runtime[]): Call[] {
    const { assembly } = entry;
    const found = this.natives.find(entry);
    cached(this.met, placeOf(entry), () => entry);
    if (!found) return [];
    this.found.add(placeOf(entry));
    const libraries = cached(this.libraries, assembly.project?.path, () => new Map());
    addTo(libraries, found.views, entry);
    const calls = new Map<Runtime, Call>();
    for (const runtime of runtimes.filter((each) => this.runtimes.builds(each, entry))) {
      const native = found.functions.find(({ view }) => view.target === runtime.native);
      if (!native) continue;
      calls.set(runtime, new Call(entry, native, assembly.solution.engineFor(assembly, runtime.managed), this.context));
    }
    // Following its callers is costly, and changes no finding for an import that agrees everywhere.
    const agrees = [...calls.values()].every(({ all }) => all.every(isClean));
    const chosen = agrees ? this.runtimes.meantFor(entry, runtimes) : this.calling(entry, runtimes);
    return chosen.flatMap((runtime) => calls.get(runtime) ?? []);
  }

  private calling(entry: Import, runtimes: readonly Runtime[]): Runtime[] {
    return this.runtimes.calling(entry, runtimes, this.imports.get(entry.assembly.solution) ?? []);
  }

  private count(): void {
    const { survey } = this;
    for (const [place, { entryPoint: name, library, method }] of this.met) {
      const { span } = method.name;
      const isFound = this.found.has(place);
      if (!isFound) survey.unmatchedImports.push({ name, library, span });
      const whyNot = isFound ? OTHER_PLATFORM : { ...NO_FUNCTION, detail: library && `from ${library}` };
      const unknown = this.unknownValues.get(place);
      const inPart = unknown && { ...UNKNOWN_VALUE, detail: shortListOf(unknown, 3) };
      const omission = this.compared.has(place) ? inPart : whyNot;
      survey.ledger.entries.push(entryOf("import", { name, span }, { differs: this.differing.has(place), omission }));
    }
  }

  private enter(call: Call): void {
    const { survey } = this;
    if (call.unknown.length > 0) this.unknownValues.set(placeOf(call.entry), call.unknown);
    for (const part of call.all.filter((each) => !this.entered.has(each))) {
      if (part !== call) this.entered.add(part);
      const faults = part.faults.filter((fault) => isSure(fault, part, call));
      survey.argumentFaults.push(...faults);
      if (faults.length > 0) this.differing.add(placeOf(call.entry));
      for (const meeting of part.meetings) {
        const refusal = refusalIn(meeting, call.entry);
        if (refusal) survey.refusals.push(refusal);
        else this.enterWithPointees(withDoubtsOf(call, meeting));
      }
    }
  }

  private enterWithPointees(first: CSharpMeeting): void {
    const meetings = [first];
    for (const meeting of meetings) {
      this.survey.judge.enter(meeting);
      const { host, device, hostType, deviceType } = meeting;
      const key = [host.target.name, device.target.name, definitionKey(hostType), definitionKey(deviceType)].join();
      if (!this.followed.has(key)) meetings.push(...pointedTo(meeting));
      this.followed.add(key);
    }
  }

  private enterNamesakes(meeting: PInvokeMeeting): void {
    const { survey, context } = this;
    survey.judge.enter(meeting);
    const isSettled = ({ entry, native }: Call): boolean =>
      entry.scope.assumed.length === 0 &&
      !native.assumed.some((each) => isDoubtful(each, native.view, survey.workspace));
    const faults = callsHeldBy(meeting, context)
      .filter(isSettled)
      .flatMap(({ faults }) => faults);
    // The structs were paired by their names alone.
    for (const fault of faults)
      survey.argumentFaults.push(fault.severity === "error" ? { ...fault, severity: "warning" } : fault);
  }

  private pairByName(): void {
    const { survey, libraries, runtimes } = this;
    const { workspace } = survey;
    const headers = workspace.sources.filter(
      (source) => workspace.files.named.has(source.file.path) && workspace.isHeader(source),
    );
    if (libraries.size === 0 && headers.length === 0) return;
    const solution = solutionOf(workspace);
    for (const [owner, files] of groupBy(
      selectedCSharp(survey.workspace),
      (file) => solution.assemblyOf(file).project?.path,
    )) {
      const imported = libraries.get(owner) ?? new Map<Library, Import[]>();
      const all = unique([...imported.keys(), ...headers.map((header) => this.natives.viewsOf(header))]);
      const callers = new Map<Library, Set<Runtime>>();
      const isCalled = (library: Library, runtime: Runtime): boolean => {
        const entries = imported.get(library);
        if (!entries) return true;
        const find = (): Set<Runtime> => new Set(entries.flatMap((entry) => this.calling(entry, runtimes.all)));
        return cached(callers, library, find).has(runtime);
      };
      const prefixes = prefixesOf([...imported.values()].flat());
      for (const meeting of pairNamesakes({ files, libraries: all, prefixes, isCalled }, runtimes, survey))
        this.enterNamesakes(meeting);
    }
  }
}

/** Whether a call can give no finding. A struct that points to others is not looked into. */
function isClean({ faults, meetings }: Call): boolean {
  const agrees = (meeting: CSharpMeeting): boolean =>
    !(meeting.host.layoutOf(meeting.hostType) instanceof Unmarshallable) &&
    !diverges(meeting) &&
    pointedTo(meeting).length === 0;
  return faults.length === 0 && meetings.every(agrees);
}

/** Mono, which older frameworks may run on, and COM on Windows marshal more than .NET does elsewhere. */
function refusalIn({ host, hostType }: CSharpMeeting, { assembly, method }: Import): Refusal | undefined {
  const why = host.layoutOf(hostType);
  const { type, field } = (why instanceof Unmarshallable && why.culprit) || {};
  const mayUseCom = host.target.system === "windows" && type?.keyword === "class";
  if (!type || !("reason" in why) || mayUseCom || !assembly.project?.framework?.symbols.includes("NETCOREAPP"))
    return undefined;
  return {
    span: (field?.syntax ?? type.definition.parts[0]).name.span,
    type: type.name,
    member: field?.name,
    reason: field ? `'${field.name}' of '${type.name}' cannot be passed: ${why.reason}` : why.reason,
    target: host.target,
    crossesAt: method.name.span,
  };
}

function importsAmong(files: readonly SourceFile[], solution: Solution, workspace: Workspace): Import[] {
  return files
    .filter((file) => MAY_IMPORT.test(file.text) && !solution.leavesOut(file))
    .flatMap((file) => {
      workspace.cache.pause();
      const assembly = solution.assemblyOf(file);
      return importsIn(assembly.compilation.outline(file), assembly);
    });
}

function lentBy(imports: readonly Import[]): Set<string> {
  const behind = (type: CsType | undefined): CsType | undefined => (type?.kind === "pointer" ? type.to() : undefined);
  const lent = imports.flatMap(({ method, scope }) => [
    behind(typeOf(method.type, { ...scope, assumed: [] })),
    ...method.parameters().map((each) => {
      const type = each && typeOf(each.type, { ...scope, assumed: [] });
      return behind(each?.modifiers.has("out") || each?.modifiers.has("ref") ? type : behind(type));
    }),
  ]);
  return new Set(lent.flatMap((type) => structIn(type)?.fullName ?? []));
}

/** A binding may import one function twice, and choose at run time the declaration that suits the platform or the library's build. */
function givesWay(call: Call, all: readonly Call[]): boolean {
  const host = call.native.view.target;
  const troubles = ({ all: parts }: Call): number =>
    parts.flatMap(({ faults }) => faults).filter(({ severity }) => SEVERITY_RANK[severity] >= SEVERITY_RANK.warning)
      .length + parts.flatMap(({ meetings }) => meetings).filter(diverges).length;
  const own = troubles(call);
  const better = own > 0 ? all.filter((other) => troubles(other) < own) : [];
  const isSame = (other: Call): boolean => placeOf(other.entry) === placeOf(call.entry);
  if (!better.some((other) => !isSame(other) && other.native.view.target === host)) return false;
  // Beside a declaration that agrees, one with a shorter struct is for an older version of the library.
  const isOlder = call.all.every(
    ({ faults, meetings }) => faults.length === 0 && meetings.filter(diverges).every(isOlderVersion),
  );
  if (isOlder || isForOtherWidth(call.entry, host) || better.some(isSame)) return true;
  return callsInOtherBuilds(call, call.native.assumed).some((other) => troubles(other) < own);
}
