import type { BuildOptions } from "../../../link/build";
import { groupBy, unique } from "../../../model/collections";
import type { Define } from "../../../preprocessor/preprocessor";
import { readCommandLine } from "../../../workspace/build/command-line";
import { ANY_ARCHITECTURE, architectureFlagsIn } from "../../../workspace/build/gpu-architectures";
import { type Condition, conditionOf, isPrinted } from "./option-use";
import { type ComposedString, RUN_TIME_VALUE } from "./strings";

interface Option {
  readonly name: string;
  /** Undefined if it is made at run time. */
  readonly value: string | undefined;
  readonly isFlag: boolean;
  readonly condition: Condition;
}

export const HOLDS_OPTIONS =
  /(^|\s)-(D|I|cl-std|cl-fast|-define-macro|arch=|-gpu-architecture|-offload-arch|-?std=c\+)/;
const DEFINE = /(?:^|\s)(?:-D\s*|--define-macro[= ])(\w*(?:\([\w,.]*\))?)(?:=("[^"]*"|\S*))?/g;
/** With the macro of an `#ifndef` just above it. A default overrides nothing. */
const DEFINE_LINE = /(?:#\s*ifndef\s+(\w+)\s+)?#\s*define\s+(\w+)/g;
const INCLUDE = /(?:^|\s)-I\s*"?([^\s"]+)/g;

export const NO_OPTIONS: BuildOptions = {
  defines: [],
  includeDirectories: [],
  unsure: new Map(),
  modeFlags: [],
  doubtfulFlags: [],
  mayDefineAnything: false,
};

/** With `certain` false, the options may be meant for another program, and all count as assumptions. */
export function buildOptionsIn(strings: readonly ComposedString[], certain: boolean): BuildOptions {
  const holders = strings.filter((string) => HOLDS_OPTIONS.test(string.text) && !isPrinted(string));
  const options = holders.flatMap(optionsIn);
  const defines: Define[] = [];
  const unsure = new Map<string, readonly string[]>();
  for (const [name, uses] of groupBy(options, (option) => option.name)) {
    if (name === "" || name.includes(RUN_TIME_VALUE)) continue;
    const values = unique(uses.map((use) => use.value));
    const isSure = certain && values.length === 1 && uses.some((use) => use.condition === "none");
    // A flag that a branch adds is usually off, while a value is needed in one form or another.
    const applied = uses.find((use) => !use.isFlag || use.condition !== "direct");
    const known = values.filter((value) => value !== undefined);
    if (applied && known.length === values.length) defines.push({ name, value: applied.value, assumed: !isSure });
    if (!isSure || known.length < values.length) unsure.set(name.replace(/\(.*/, ""), known);
  }
  // A host may also write `#define` lines in front of the kernel's text.
  for (const { text } of strings) {
    for (const [, guard, name = ""] of text.matchAll(DEFINE_LINE))
      if (guard !== name && !unsure.has(name)) unsure.set(name, []);
  }
  const directories = holders.flatMap(({ text }) => Array.from(text.matchAll(INCLUDE), ([, path = ""]) => path));
  return {
    defines,
    unsure,
    ...modeFlagsIn(holders, certain),
    includeDirectories: unique(directories.filter((path) => !path.includes(RUN_TIME_VALUE))),
    mayDefineAnything: options.some(({ name }) => name === "" || name.includes(RUN_TIME_VALUE)),
  };
}

function modeFlagsIn(
  holders: readonly ComposedString[],
  certain: boolean,
): Pick<BuildOptions, "modeFlags" | "doubtfulFlags"> {
  const uses = holders.flatMap((string) => {
    const isSure = certain && conditionOf(string) === "none";
    return string.text.split(/\s+/).flatMap((word) => {
      const flags = flagsFor(word);
      return flags.map((flag) => ({ flag, isSure: isSure && flags.length === 1 }));
    });
  });
  const byOption = [...groupBy(uses, ({ flag }) => flag.replace(/=.*/, "")).values()];
  const settled = byOption.filter(
    (own) => own.some(({ isSure }) => isSure) && own.every(({ flag }) => flag === own[0].flag),
  );
  const modeFlags = settled.map(([{ flag }]) => flag);
  return { modeFlags, doubtfulFlags: unique(uses.map(({ flag }) => flag)).filter((flag) => !modeFlags.includes(flag)) };
}

/** The mode flags that a word of the options is, or may be once the host has completed it. */
function flagsFor(word: string): string[] {
  if (/^-cl-std=(?!CL\d\.\d$|CLC\+\+)/i.test(word)) return ["-cl-std=CL2.0", "-cl-std=CL3.0"];
  const architecture = /^(?:-arch|--gpu-architecture|--offload-arch)=(.*)/s.exec(word)?.[1];
  if (architecture === undefined) return readCommandLine([word], "/").modeFlags;
  const isWhole = /^\w+\d[a-z]?(:.*)?$/.test(architecture);
  return isWhole ? architectureFlagsIn(architecture) : ANY_ARCHITECTURE;
}

function optionsIn(string: ComposedString): Option[] {
  const condition = conditionOf(string);
  return Array.from(string.text.matchAll(DEFINE), ([, name = "", written]) => {
    // A value that is empty, or still holds a format, is filled in by code that we did not follow.
    const isOpen =
      written !== undefined && (written === "" || written.includes(RUN_TIME_VALUE) || /%[a-z]|\{\d*\}/.test(written));
    const value = isOpen ? undefined : (written?.replace(/^"(.*)"$/, "$1") ?? "1");
    return { name, value, isFlag: written === undefined, condition };
  });
}
