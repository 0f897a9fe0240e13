import { type Command, InvalidArgumentError, Option } from "commander";
import type { BoundaryRequest } from "../request";
import { type allTargets, defaultDevices, defaultHosts } from "../targets/registry";
import { LANGUAGES } from "../workspace/languages/registry";

export interface Options {
  readonly format: "text" | "json" | "html" | "sarif" | "github" | "msvc";
  readonly I?: string[];
  readonly D?: string[];
  readonly language?: string;
  readonly config?: string;
  readonly variant?: string;
  readonly host?: string[];
  readonly device?: string[];
  readonly failOn: "error" | "warning" | "unchecked" | "never";
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly wastedPadding?: number;
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly unsafeFixes?: boolean;
  readonly target?: string[];
  readonly type?: string[];
  readonly all?: boolean;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function byteCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a number of bytes, from 1 up.");
  return Number(text);
}

export function examples(...lines: [command: string, purpose: string][]): string {
  const width = Math.max(...lines.map(([command]) => command.length));
  return `\nExamples:\n${lines.map(([command, purpose]) => `  structlens ${command.padEnd(width)}  ${purpose}`).join("\n")}`;
}

export function formatOption(...more: string[]): Option {
  return new Option("--format <format>", "how to print the result").choices(["text", "json", ...more]).default("text");
}

export function withSourceOptions(command: Command, ...moreFormats: string[]): Command {
  return command
    .option("-I <dir>", "search a folder for headers first (repeatable)", collect)
    .option("-D <name[=value]>", "define a macro on both sides (repeatable)", collect)
    .addOption(
      new Option("--language <language>", "read the named files in this language").choices(
        LANGUAGES.map(({ id }) => id),
      ),
    )
    .option("--config <file>", "use this in place of the nearest structlens.json")
    .option("--variant <name>", "use only this one of the configuration's variants")
    .addOption(formatOption(...moreFormats));
}

export function withSideOptions(command: Command, ...moreFormats: string[]): Command {
  const names = (targets: typeof allTargets): string => targets.map(({ name }) => name).join(", ");
  return withSourceOptions(command, ...moreFormats)
    .argument("[paths...]", "files and folders; by default this folder")
    .option("--host <target>", `a host to check, in place of ${names(defaultHosts)} (repeatable)`, collect)
    .option("--device <target>", `a device to check, in place of ${names(defaultDevices)} (repeatable)`, collect);
}

export function requestOf(paths: readonly string[], options: Partial<Options>, cwd: string): BoundaryRequest {
  const { I: includeDirectories, D: defines, host: hosts, device: devices } = options;
  const { language, config, variant, baseline, wastedPadding, unsafeFixes } = options;
  return {
    cwd,
    paths: paths.length > 0 ? paths : ["."],
    needsSources: paths.length > 0,
    includeDirectories,
    defines,
    hosts,
    devices,
    language,
    config,
    variant,
    baseline,
    wastedPadding,
    unsafeFixes,
  };
}
