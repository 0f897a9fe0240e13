import { nameOf } from "../../../languages/csharp/syntax";
import type { SourceFile } from "../../../model/source";
import { dotnetOn } from "../../../targets/dotnet";
import type { System, Target } from "../../../targets/target";
import { Certainty } from "../../../workspace/dotnet/msbuild/properties";
import type { Project } from "../../../workspace/dotnet/project";
import type { Assembly } from "../../../workspace/dotnet/solution";
import { systemsIn, systemsOfLibrary, systemsOfSymbol, wordsIn } from "../../../workspace/dotnet/systems";
import { dirname, isUnder, stemOf } from "../../../workspace/paths";
import type { Import } from "../../pinvoke/imports";

/** Which of the default hosts a project or an import is meant for. */

/** Code that suits none of the hosts is still checked, so a sign that would leave none is passed over. */
function narrowed(hosts: readonly Target[], isKept: (host: Target) => boolean): readonly Target[] {
  return hosts.some(isKept) ? hosts.filter(isKept) : hosts;
}

function onSystems(hosts: readonly Target[], systems: readonly System[]): readonly Target[] {
  return narrowed(hosts, ({ system }) => systems.includes(system));
}

const processorOf = (host: Target): string | undefined => dotnetOn(host, "managed")?.processor;

/** Those that the project file and the symbols of the build allow. */
function hostsOfBuild({ project, ownSymbols }: Assembly, all: readonly Target[]): readonly Target[] {
  let hosts = narrowed(all, ({ pointerBits }) => (pointerBits === 32) === (project?.isX86 === true));
  if (project) {
    const { frameworks, isWindowsDesktop, evaluation } = project;
    if (frameworks.every(({ system }) => system))
      hosts = onSystems(hosts, systemsIn(frameworks.map(({ system }) => system).join(" ")));
    if (isWindowsDesktop) hosts = onSystems(hosts, ["windows"]);
    hosts = publishedFor(project, hosts);
    const processor = evaluation.properties.get("PlatformTarget");
    if (processor?.certainty === Certainty.fixed)
      hosts = narrowed(hosts, (host) => processorOf(host) === processor.text.toLowerCase());
  }
  return onSystems(hosts, ownSymbols.flatMap(systemsOfSymbol));
}

function publishedFor({ runtimeIdentifiers }: Project, hosts: readonly Target[]): readonly Target[] {
  const meant = runtimeIdentifiers.flatMap((identifier) => {
    const own = hosts.filter(({ system }) => systemsIn(identifier).includes(system));
    return narrowed(own, (host) => identifier.endsWith(`-${processorOf(host)}`));
  });
  return narrowed(hosts, (host) => meant.includes(host));
}

/** .NET Framework is part of Windows. Unity and Mono run such a project elsewhere, but then something says so. */
function byFramework({ project }: Assembly, hosts: readonly Target[]): readonly Target[] {
  const isDesktop =
    project?.frameworks.length && project.frameworks.every(({ symbols }) => symbols[0] === "NETFRAMEWORK");
  return isDesktop && !project.hasDllMap && !project.ownSymbols.some((name) => /UNITY|MONO/i.test(name))
    ? onSystems(hosts, ["windows"])
    : hosts;
}

export function hostsOfAssembly(assembly: Assembly, all: readonly Target[]): readonly Target[] {
  return byFramework(assembly, hostsOfBuild(assembly, all));
}

/** By its build, then by its library, and failing those by the names around it. `possible` are those where it may run. */
export function hostsOfImport(entry: Import, possible: readonly Target[], all: readonly Target[]): readonly Target[] {
  const { library, method, scope, assembly } = entry;
  const hosts = hostsOfBuild(assembly, all).filter((host) => possible.includes(host));
  const { file } = scope.file;
  // A function's own name says so only at its end, since `window` and `mac` are everyday words.
  const names = [
    `${scope.type?.name ?? scope.namespace.name} ${stemOf(file.path)}`,
    wordsIn(nameOf(method.name)).at(-1) ?? "",
    library,
    foldersOf(file, assembly),
  ];
  const isRenamed = assembly.project?.hasDllMap && library.endsWith(".dll");
  const systems = [systemsOfLibrary(isRenamed ? stemOf(library) : library), ...names.map(systemsIn)].find(
    (found) => found.length > 0,
  );
  return systems ? onSystems(hosts, systems) : byFramework(assembly, hosts);
}

/** Those between a file and its project. */
function foldersOf({ path }: SourceFile, { project }: Assembly): string {
  return project && isUnder(project.directory, path) ? dirname(path).slice(project.directory.length) : "";
}

/** Whether its name, or its type's, marks it as the variant for another width of address. */
export function isForOtherWidth({ method, scope }: Import, { pointerBits }: Target): boolean {
  return (pointerBits === 64 ? /32|x86/i : /64/).test(`${scope.type?.name} ${method.name.text}`);
}
