import { RUNTIME_VERSIONS } from "../../targets/dotnet";

export const NEWEST_RUNTIME = Number(RUNTIME_VERSIONS.at(-1));

export interface Framework {
  /** The major version of the runtime that it runs on; 4 stands for everything before .NET 5. */
  readonly runtime: number;
  /** Higher for the one that is preferred among several. */
  readonly rank: number;
  /** The conditional symbols that the SDK defines for it, ending with its own `_OR_GREATER`. */
  readonly symbols: readonly string[];
  /** `windows` in `net8.0-windows`. */
  readonly system: string | undefined;
}

const CORE = ["1.0", "1.1", "2.0", "2.1", "2.2", "3.0", "3.1"];
const STANDARD = ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6", "2.0", "2.1"];
const DESKTOP = "20 30 35 40 45 451 452 46 461 462 47 471 472 48 481".split(" ");

/** Every symbol that some target framework defines. No build sets one by itself. */
export const FRAMEWORK_SYMBOL = /^NET(COREAPP|STANDARD|FRAMEWORK)?(\d[\d_]*(OR_GREATER)?)?$/;

/** Undefined unless it is a target framework's short name, such as `net8.0`. */
export function frameworkNamed(name: string): Framework | undefined {
  const [, family, version = "", system] =
    /^(netcoreapp|netstandard|net)(\d[\d.]{0,4})(?:-([a-z]+)[\d.]*)?$/.exec(name) ?? [];
  const symbolsUpTo = (stem: string, versions: readonly string[], last: string): string[] =>
    versions.slice(0, versions.indexOf(last) + 1).map((each) => `${stem}${each.replace(".", "_")}_OR_GREATER`);
  const stem = family?.toUpperCase() ?? "";
  const own = stem + version.replace(".", "_");
  const number = Number.parseFloat(version);
  if (family === "netstandard")
    return {
      runtime: NEWEST_RUNTIME,
      rank: 1 + number / 10,
      symbols: [stem, own, ...symbolsUpTo(stem, STANDARD, version)],
      system,
    };
  if (family === "netcoreapp")
    return { runtime: 4, rank: number, symbols: [stem, own, ...symbolsUpTo(stem, CORE, version)], system };
  if (!family) return undefined;
  if (!version.includes(".") || number < 5) {
    const digits = version.replaceAll(".", "");
    return {
      runtime: 4,
      rank: Number(`0.${digits}`),
      symbols: ["NETFRAMEWORK", `NET${digits}`, ...symbolsUpTo(stem, DESKTOP, digits)],
      system,
    };
  }
  const since = Array.from({ length: Math.min(number, 99) - 4 }, (_, index) => `NET${index + 5}_0_OR_GREATER`);
  const symbols = [
    "NET",
    "NETCOREAPP",
    own,
    ...(system ? [system.toUpperCase()] : []),
    ...symbolsUpTo("NETCOREAPP", CORE, "3.1"),
    ...since,
  ];
  return { runtime: number, rank: number, symbols, system };
}

/** A target framework's short name, taken apart as MSBuild's property functions do. */
export interface Moniker {
  readonly identifier: ".NETCoreApp" | ".NETStandard" | ".NETFramework";
  readonly version: string;
  readonly platform: string;
  readonly platformVersion: string;
}

export function monikerOf(name: string): Moniker | undefined {
  const [, family, digits = "", platform = "", platformVersion] =
    /^(netcoreapp|netstandard|net)(\d[\d.]*)(?:-([a-z]+)([\d.]*))?$/i.exec(name.trim()) ?? [];
  if (!family) return undefined;
  const version = digits.includes(".") ? digits : [...digits].join(".");
  const rest = { version, platform, platformVersion: platformVersion || "0" };
  if (/standard/i.test(family)) return { identifier: ".NETStandard", ...rest };
  const isCore = /core/i.test(family) || Number.parseInt(version, 10) >= 5;
  return { identifier: isCore ? ".NETCoreApp" : ".NETFramework", ...rest };
}

/** Negative where the first is older. Undefined unless both are versions. */
export function compareVersions(a: string, b: string): number | undefined {
  if (![a, b].every((each) => /^\d+(\.\d+){0,3}$/.test(each))) return undefined;
  const [ours = [], theirs = []] = [a, b].map((each) => each.split(".").map(Number));
  return [0, 1, 2, 3].map((part) => (ours[part] ?? 0) - (theirs[part] ?? 0)).find(Boolean) ?? 0;
}

/** From which of its versions on a framework has which .NET Standard, newest first. */
const STANDARD_SINCE: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  ".NETCoreApp": { "3.0": "2.1", "2.0": "2.0", "1.0": "1.6" },
  ".NETFramework": { "4.6.1": "2.0", "4.6": "1.3", "4.5.1": "1.2", "4.5": "1.1" },
};

/** Whether a project for one framework can use a library for another. Undefined where a name is not known. */
export function isCompatible(name: string, libraryName: string): boolean | undefined {
  const [own, library] = [monikerOf(name), monikerOf(libraryName)];
  if (!own || !library) return name === "" ? false : undefined;
  const reaches = (version: string, least: string): boolean => (compareVersions(version, least) ?? -1) >= 0;
  if (own.identifier !== library.identifier) {
    const standard = Object.entries(STANDARD_SINCE[own.identifier] ?? {}).find(([since]) =>
      reaches(own.version, since),
    );
    return library.identifier === ".NETStandard" && standard !== undefined && reaches(standard[1], library.version);
  }
  const hasPlatform =
    library.platform === "" ||
    (library.platform.toLowerCase() === own.platform.toLowerCase() &&
      reaches(own.platformVersion, library.platformVersion));
  return hasPlatform && reaches(own.version, library.version);
}
