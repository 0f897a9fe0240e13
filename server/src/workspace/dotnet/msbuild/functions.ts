import type { System } from "../../../targets/target";
import { basename, dirname } from "../../paths";
import { compareVersions, isCompatible, monikerOf } from "../frameworks";
import { pathFrom } from "./globs";
import type { Value } from "./strings";

/** What property functions ask of the machine that builds. */
export interface Machine {
  /** The folder of the project, and that of the file that is being read. */
  readonly projectDirectory: string;
  readonly fileDirectory: string;
  system(): System;
  exists(path: string): boolean;
  /** The nearest file of a name, in a folder or above it. */
  above(name: string, directory: string): string | undefined;
}

type Member = (args: readonly [string, string, ...string[]], machine: Machine) => Value | undefined;

const SYSTEM_NAMES: Readonly<Record<string, System>> = {
  windows: "windows",
  linux: "linux",
  osx: "macos",
  macos: "macos",
};

const isSystem: Member = ([name], machine) => SYSTEM_NAMES[name.toLowerCase()] === machine.system();
const withSlash = (path: string): string => (/(^|[\\/])$/.test(path) ? path : `${path}/`);
const fullPath: Member = (parts, { projectDirectory }) => parts.filter(Boolean).reduce(pathFrom, projectDirectory);
const exists: Member = ([path], machine) => path !== "" && machine.exists(pathFrom(machine.projectDirectory, path));

function versionTest(test: (order: number) => boolean): Member {
  return (args) => {
    const [a = "", b = ""] = args.map((each) => each.trim().replace(/^v|[-+].*/gi, ""));
    const order = compareVersions(a, b);
    return order === undefined ? undefined : test(order);
  };
}

/** A version with at least so many parts. */
function padded(version: string | undefined, parts: string): string | undefined {
  const numbers = version?.split(".");
  while (numbers && numbers.length < Math.min(Number(parts || 2), 4)) numbers.push("0");
  while (numbers && numbers.length > Number(parts || 2) && numbers.at(-1) === "0") numbers.pop();
  return numbers?.join(".");
}

const MEMBERS: Readonly<Record<string, Member>> = {
  "MSBuild::IsTargetFrameworkCompatible": ([own, other]) => isCompatible(own, other),
  "MSBuild::GetTargetFrameworkIdentifier": ([name]) => (name ? monikerOf(name)?.identifier : "Unsupported"),
  "MSBuild::GetTargetFrameworkVersion": ([name, parts]) => padded(name ? monikerOf(name)?.version : "0", parts),
  "MSBuild::GetTargetPlatformIdentifier": ([name]) => name && monikerOf(name)?.platform,
  "MSBuild::GetTargetPlatformVersion": ([name, parts]) => padded(name ? monikerOf(name)?.platformVersion : "0", parts),
  "MSBuild::VersionEquals": versionTest((order) => order === 0),
  "MSBuild::VersionNotEquals": versionTest((order) => order !== 0),
  "MSBuild::VersionGreaterThan": versionTest((order) => order > 0),
  "MSBuild::VersionGreaterThanOrEquals": versionTest((order) => order >= 0),
  "MSBuild::VersionLessThan": versionTest((order) => order < 0),
  "MSBuild::VersionLessThanOrEquals": versionTest((order) => order <= 0),
  "MSBuild::IsOSPlatform": isSystem,
  "MSBuild::IsOSUnixLike": (_, machine) => machine.system() !== "windows",
  "MSBuild::ValueOrDefault": ([value, fallback]) => value || fallback,
  "MSBuild::Escape": ([text]) => text.replaceAll(";", "%3B"),
  "MSBuild::Unescape": ([text]) => text,
  "MSBuild::EnsureTrailingSlash": ([path]) => withSlash(path),
  "MSBuild::NormalizePath": fullPath,
  "MSBuild::NormalizeDirectory": (parts, machine) => withSlash(String(fullPath(parts, machine))),
  "MSBuild::GetPathOfFileAbove": ([name, start], machine) =>
    machine.above(name, start ? pathFrom(machine.projectDirectory, start) : machine.fileDirectory) ?? "",
  "MSBuild::GetDirectoryNameOfFileAbove": ([start, name], machine) => {
    const found = machine.above(name, pathFrom(machine.projectDirectory, start));
    return found ? found.slice(0, -name.length - 1) : "";
  },
  "System.Runtime.InteropServices.RuntimeInformation::IsOSPlatform": isSystem,
  "System.Runtime.InteropServices.OSPlatform::Windows": () => "WINDOWS",
  "System.Runtime.InteropServices.OSPlatform::Linux": () => "LINUX",
  "System.Runtime.InteropServices.OSPlatform::OSX": () => "OSX",
  "System.Runtime.InteropServices.OSPlatform::FreeBSD": () => "FREEBSD",
  "System.OperatingSystem::IsOSPlatform": isSystem,
  "System.OperatingSystem::IsWindows": (_, machine) => machine.system() === "windows",
  "System.OperatingSystem::IsLinux": (_, machine) => machine.system() === "linux",
  "System.OperatingSystem::IsMacOS": (_, machine) => machine.system() === "macos",
  "System.String::Copy": ([text]) => text,
  "System.String::new": ([text]) => text,
  "System.String::Empty": () => "",
  "System.String::Concat": (parts) => parts.join(""),
  "System.String::IsNullOrEmpty": ([text]) => text === "",
  "System.String::IsNullOrWhiteSpace": ([text]) => text.trim() === "",
  "System.IO.File::Exists": exists,
  "System.IO.Directory::Exists": exists,
  "System.IO.Path::GetFullPath": ([path], { projectDirectory }) =>
    pathFrom(projectDirectory, path) + (/[\\/]$/.test(path) ? "/" : ""),
  "System.IO.Path::Combine": (parts) =>
    parts.filter(Boolean).reduce((all, part) => (/^(\w:)?[\\/]/.test(part) ? part : withSlash(all) + part), ""),
  "System.IO.Path::GetFileName": ([path]) => path.replace(/^.*[\\/]/, ""),
  "System.IO.Path::GetFileNameWithoutExtension": ([path]) =>
    basename(path.replaceAll("\\", "/")).replace(/\.[^.]*$/, ""),
  "System.IO.Path::GetDirectoryName": ([path]) => dirname(`${path.replaceAll("\\", "/")}_`).replace(/^\.$/, ""),
  "System.IO.Path::DirectorySeparatorChar": (_, machine) => (machine.system() === "windows" ? "\\" : "/"),
};

const BY_LOWER_CASE = new Map(Object.entries(MEMBERS).map(([name, member]) => [name.toLowerCase(), member]));

/** `[Type]::Member(args)`. Undefined for one that is not known. */
export function staticMember(type: string, name: string, args: readonly string[], machine: Machine): Value | undefined {
  const [first = "", second = "", ...rest] = args;
  return BY_LOWER_CASE.get(`${type}::${name}`.toLowerCase())?.([first, second, ...rest], machine);
}
