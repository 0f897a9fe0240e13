import * as v from "valibot";
import { RULE_CODES, RULE_SUMMARIES } from "../../model/rule-codes";
import { isDotnet, versionsOf } from "../../targets/dotnet";
import { allTargets } from "../../targets/registry";
import type { Target } from "../../targets/target";
import { DECLARED_FUNCTION } from "./functions";

/** structlens.json. The JSON Schema is made from this, and docs/configuration.md explains it. */

const optional = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));

const text = v.pipe(v.string(), v.nonEmpty("it must not be empty"));
const texts = v.array(text);

function targetNames(side?: Target["side"]) {
  const targets = allTargets.filter((target) => !side || target.side === side);
  const versions = (target: Target): string[] => (isDotnet(target) ? versionsOf(target).map((each) => `@${each}`) : []);
  return v.array(v.picklist(targets.flatMap((target) => ["", ...versions(target)].map((each) => target.name + each))));
}

const flags = {
  includePaths: optional(texts, "Folders to search for headers, as -I does."),
  libraryPaths: optional(
    texts,
    "Folders of installed libraries, such as /usr/include. They supply only headers that nothing else does, and never a system's own.",
  ),
  defines: optional(
    v.array(v.pipe(v.string(), v.regex(/^[A-Za-z_$][\w$]*(\([^)]*\))?(=.*)?$/, "it must be NAME or NAME=VALUE"))),
    "Macros to define, each NAME or NAME=VALUE, as -D does.",
  ),
  undefines: optional(
    v.array(v.pipe(v.string(), v.regex(/^[A-Za-z_$][\w$]*$/, "it must be a macro's name"))),
    "Macros that are certain not to be defined.",
  ),
  forcedIncludes: optional(texts, "Headers that are read in front of each file, as -include does."),
};

const twins = {
  host: v.pipe(text, v.description("The host's type.")),
  device: v.pipe(text, v.description("The device's type; for P/Invoke, the native one.")),
  hostFile: optional(text, "A pattern for the file that defines the host's type."),
  deviceFile: optional(text, "A pattern for the file that defines the device's type."),
};

const severity = v.picklist(["error", "warning", "info", "hint", "off"]);

export const CONFIGURATION_SCHEMA = v.strictObject({
  $schema: v.optional(v.string()),
  version: optional(v.literal(1), "The version of this format."),
  hosts: optional(targetNames("host"), "The hosts to check, in place of the defaults."),
  devices: optional(targetNames("device"), "The devices to check, in place of the defaults."),
  exclude: optional(texts, "Patterns for files that are not checked. They can still be included."),
  languages: optional(
    v.record(text, text),
    "For a pattern, the language of the files that match it, as --language names it. A later entry wins.",
  ),
  ...flags,
  overrides: optional(
    v.array(
      v.strictObject({
        files: optional(texts, "Patterns for the files that are given to a compiler; by default all."),
        side: optional(v.picklist(["host", "device"]), "The side that gets these flags; by default both."),
        ...flags,
      }),
    ),
    "Flags for some files, or for one side. A later entry wins.",
  ),
  variants: optional(v.record(text, v.strictObject(flags)), "Named builds, each of which is checked."),
  compileCommands: optional(
    v.union([text, v.literal(false)], "it must be a path, or false"),
    "The path of compile_commands.json, or false to read neither it nor compile_flags.txt.",
  ),
  programs: optional(v.array(texts), "For each program, the kernel files that are joined at run time, in order."),
  loads: optional(v.record(text, texts), "For a pattern of host files, the kernel files that they load."),
  functions: optional(v.array(DECLARED_FUNCTION), "Functions that make a kernel, set its arguments or fill a buffer."),
  pairs: optional(
    v.array(
      v.strictObject({ ...twins, targets: optional(targetNames(), "The only targets on which they are twins.") }),
    ),
    "Types that are twins.",
  ),
  nonPairs: optional(v.array(v.strictObject(twins)), "Types that only look like twins."),
  rules: optional(
    v.strictObject(Object.fromEntries(RULE_CODES.map((code) => [code, optional(severity, RULE_SUMMARIES[code])]))),
    "Another severity for all of a rule's findings, or off.",
  ),
  acceptUnchecked: optional(texts, "Patterns for the names or the files of things that need not be checked."),
  baseline: optional(text, "The file of known findings, which are not reported."),
});

export type Written = v.InferOutput<typeof CONFIGURATION_SCHEMA>;
export type WrittenFlags = Pick<Written, keyof typeof flags>;
