import { Unmarshallable } from "../../../layout/dotnet/marshalled";
import { cached, groupBy, unique } from "../../../model/collections";
import { SEVERITY_RANK } from "../../../model/finding";
import { type SourceFile, spanKey } from "../../../model/source";
import { typeOf } from "../../../semantics/csharp/names";
import { type CsType, type Instance, structIn } from "../../../semantics/csharp/types";
import type { DotnetTarget } from "../../../targets/dotnet";
import { solutionOf } from "../../../workspace/dotnet/solution";
import { isDoubtful, viewsOtherwise } from "../../../workspace/doubt";
import type { Workspace } from "../../../workspace/workspace";
import type { ArgumentFault } from "../../argument-fault";
import { definitionKey } from "../../pair";
import { diverges, isOpenSymbol, type Meeting } from "../comparer";
import type { DotnetSurvey, Refusal } from "../survey";
import { Call, type CallContext, pointedTo, programOf } from "./call";
import { type Import, importsIn, MAY_IMPORT } from "./imports";
import { type Library, pairNamesakes } from "./namesakes";
import { functionsCalled, type NativeFunction } from "./native-function";
import { Natives } from "./natives";
import { isForOtherWidth, isMeantFor, runtimesOf } from "./platforms";

/** Compares each P/Invoke declaration, and the structs that it passes, with the native function of its name. */
export function checkImports(survey: DotnetSurvey): void {
  const { workspace, sides } = survey;
  const allRuntimes = runtimesOf(survey);
  const natives = new Natives(workspace, {
    ...sides.hosts,
    targets: unique(allRuntimes.map(({ native }) => native)),
  });
  const libraries = new Map<string | undefined, Set<Library>>();
  // Which structs are paired by name depends on every import, so wanting one C# file is wanting them all.
  const wantsAll = survey.files.some(({ path }) => survey.isWanted(path));
  const followed = new Set<string>();
  const enter = (first: Meeting): void => {
    const meetings = [first];
    for (const meeting of meetings) {
      survey.comparer.enter(meeting);
      const { host, device, hostType, deviceType } = meeting;
      const key = [host.target.name, device.target.name, definitionKey(hostType), definitionKey(deviceType)].join();
      if (!followed.has(key)) meetings.push(...pointedTo(meeting));
      followed.add(key);
    }
  };

  // Each version of the runtime has its own conditional symbols, and so its own reading of the C#.
  for (const [index, runtimes] of [...groupBy(allRuntimes, ({ managed }) => managed.version).values()].entries()) {
    const imports = importsAmong(survey.files, workspace, runtimes[0].managed);
    const context = { workspace, lent: lentBy(imports) };
    const groups = [...groupBy(imports, ({ entryPoints, library }) => `${library} ${entryPoints[0]}`).values()];
    for (const [done, variants] of groups.entries()) {
      if (!wantsAll && !variants.some((entry) => survey.isWanted(programOf(entry)))) continue;
      survey.progress("Pairing imports", done, groups.length);
      workspace.memory.pause();
      const calls = variants.flatMap((entry) => {
        const found = natives.find(entry);
        if (found) cached(libraries, entry.assembly.project?.path, () => new Set()).add(found.views);
        if (index === 0 && found) survey.importCount++;
        else if (index === 0)
          survey.unmatchedImports.push({
            name: entry.entryPoints[0] ?? "",
            library: entry.library,
            span: entry.method.name.span,
          });
        return runtimes.flatMap(({ native: host, managed }) => {
          const native = found?.functions.find(({ view }) => view.target === host);
          const engine = solutionOf(workspace, managed).engineFor(entry.assembly, managed);
          return native && (!sides.hosts.areDefaults || isMeantFor(entry, host))
            ? { call: new Call(entry, native, engine, context), engine }
            : [];
        });
      });
      for (const { call, engine } of calls.filter(
        ({ call }) =>
          !givesWay(
            call,
            calls.map((each) => each.call),
          ),
      )) {
        const again = (native: NativeFunction): Call => new Call(call.entry, native, engine, context);
        survey.argumentFaults.push(...call.faults.filter((fault) => isSure(fault, call, again, context)));
        for (const meeting of call.meetings) {
          const refusal = refusalIn(meeting, call.entry);
          if (refusal) survey.refusals.push(refusal);
          else enter(meeting);
        }
      }
    }
  }

  const headers = workspace.sources.filter(
    (source) => workspace.files.named.has(source.file.path) && workspace.isHeader(source),
  );
  if (!wantsAll || (libraries.size === 0 && headers.length === 0)) return;
  const solution = solutionOf(workspace);
  for (const [owner, files] of groupBy(survey.files, (file) => solution.assemblyOf(file).project?.path)) {
    const all = unique([...(libraries.get(owner) ?? []), ...headers.map((header) => natives.viewsOf(header))]);
    if (all.length > 0) pairNamesakes(files, all, allRuntimes, survey);
  }
}

/** Mono, which older frameworks may run on, and COM on Windows marshal more than .NET does elsewhere. */
function refusalIn({ host, hostType }: Meeting, { assembly, method }: Import): Refusal | undefined {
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

function importsAmong(files: readonly SourceFile[], workspace: Workspace, target: DotnetTarget): Import[] {
  return files
    .filter(({ text }) => MAY_IMPORT.test(text))
    .flatMap((file) => {
      workspace.memory.pause();
      const assembly = solutionOf(workspace, target).assemblyOf(file);
      return importsIn(assembly.compilation.outline(file), assembly);
    });
}

function lentBy(imports: readonly Import[]): Set<Instance> {
  const behind = (type: CsType | undefined): CsType | undefined => (type?.kind === "pointer" ? type.to() : undefined);
  const lent = imports.flatMap(({ method, scope }) => [
    behind(typeOf(method.type, { ...scope, assumed: [] })),
    ...method.parameters().map((each) => {
      const type = each && typeOf(each.type, { ...scope, assumed: [] });
      return behind(each?.modifiers.has("out") || each?.modifiers.has("ref") ? type : behind(type));
    }),
  ]);
  return new Set(lent.flatMap((type) => structIn(type) ?? []));
}

/** A binding may import one function twice, and choose at run time the declaration that suits the platform or the library's build. */
function givesWay(call: Call, all: readonly Call[]): boolean {
  const host = call.native.view.target;
  const troubles = ({ faults, meetings }: Call): number =>
    faults.filter(({ severity }) => SEVERITY_RANK[severity] >= SEVERITY_RANK.warning).length +
    meetings.filter(diverges).length;
  const isBetter = (other: Call): boolean => troubles(other) < troubles(call);
  if (!all.some((other) => other.entry !== call.entry && other.native.view.target === host && isBetter(other)))
    return false;
  const isForOtherBuild = call.native.assumed.length > 0 || isForOtherWidth(call.entry, host);
  return isForOtherBuild || all.some((other) => other.entry === call.entry && isBetter(other));
}

/** A fault proves nothing if it rests on a symbol or a macro that the build may set otherwise. */
function isSure(
  fault: ArgumentFault,
  { entry, native }: Call,
  again: (native: NativeFunction) => Call,
  { workspace }: CallContext,
): boolean {
  if (entry.scope.assumed.some((each) => isOpenSymbol(each, entry.assembly))) return false;
  const { view, name, assumed } = native;
  const others = assumed
    .filter((each) => isDoubtful(each, view, workspace))
    .flatMap((each) => viewsOtherwise(each, [], view, workspace));
  return others.every((other) => {
    const [otherwise] = functionsCalled(name.text, other, name.span.file);
    return !otherwise || again(otherwise).faults.some(({ host }) => spanKey(host.span) === spanKey(fault.host.span));
  });
}
