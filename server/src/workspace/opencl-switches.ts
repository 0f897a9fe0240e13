import { cached, unique } from "../model/collections";
import type { Source } from "../model/source";
import type { Dialect } from "../model/syntax";
import { type Directive, outlineOf } from "../preprocessor/outline";
import { isCompilerMacro } from "../targets/predefined";
import type { IncludeGraph } from "./include-graph";
import { definedNamesIn } from "./text-scan";

const NAMED_LIKE_A_SWITCH =
  /^(?!NO|DONT)(\w+_)?(HAVE|HAS|USE|WITH|ENABLE)_(OPENCL|OCL)$|^(OPENCL|OCL)(_ENABLED|_FOUND|_SUPPORT)$/;
const INCLUDES_OPENCL = /#\s*include\s*[<"](Open)?CL\/(cl2?|opencl)\.h|\bclCreateKernel\b|\bcl::Kernel\b/;
const SIMPLE_TEST = /^(?:defined\s*\(?\s*)?([A-Za-z]\w*)\s*\)?\s*(?:\/[/*].*)?$/;

const named = new WeakMap<Source, readonly string[]>();
const users = new WeakMap<Source, boolean>();

/** The macros that a build defines to turn a host's OpenCL side on. Left undefined, they would hide all that is to be checked. */
export function openclSwitchesOf(main: Source, graph: IncludeGraph): string[] {
  const reached = [...graph.reachedFrom(main)];
  const byName = reached.flatMap((source) =>
    cached(named, source, () => outlineOf(source).directives.flatMap(namedSwitchesIn)),
  );
  const gatesOf = (source: Source): string[] => (source === main ? gatesIn(main, graph) : namedGatesIn(source, graph));
  const gates = reached.some(entersOpencl) ? [...reached.flatMap(gatesOf), ...sharedGates(main, reached, graph)] : [];
  return unique([...byName, ...gates.filter((name) => isLeftToBuild(name, reached))]).sort();
}

const testedWords = new WeakMap<Source, readonly string[]>();

/** The same for CUDA and HIP, going by names alone. */
export function dialectSwitchesOf(main: Source, dialect: Dialect, graph: IncludeGraph): string[] {
  const api = dialect.toUpperCase();
  const isSwitch = new RegExp(
    `^(?!NO|DONT)(\\w+_)?(HAVE|HAS|USE|WITH|ENABLE)_${api}$|^${api}_(ENABLED|FOUND|SUPPORT)$`,
  );
  const reached = [...graph.reachedFrom(main)];
  const words = reached.flatMap((source) =>
    cached(testedWords, source, () =>
      outlineOf(source).directives.flatMap(({ name, operandText }) =>
        name.includes("if") && /CUDA|HIP/.test(operandText) ? operandText.split(/\W+/) : [],
      ),
    ),
  );
  return unique(words)
    .filter((word) => isSwitch.test(word) && isLeftToBuild(word, reached))
    .sort();
}

function isLeftToBuild(name: string, reached: readonly Source[]): boolean {
  return !reached.some((source) => definedNamesIn(source).macros.has(name));
}

function namedSwitchesIn({ name, operandText }: Directive): string[] {
  const words = name.includes("if") ? operandText.split(/\W+/) : [];
  const switches = words.filter((word) => NAMED_LIKE_A_SWITCH.test(word));
  // In `#if HAVE_OPENCL && HAVE_ZLIB`, the code needs both.
  const needsAll = switches.length > 0 && !/[|!]/.test(operandText);
  return needsAll ? [...switches, ...words.filter((word) => word.startsWith("HAVE_"))] : switches;
}

function entersOpencl(source: Source): boolean {
  return cached(users, source, () => INCLUDES_OPENCL.test(source.text));
}

const NAMES_OPENCL = /OPENCL|OCL|(^|_)CL(_|$)/;
const mayHaveNamedGate = new WeakMap<Source, boolean>();
const namedGates = new WeakMap<IncludeGraph, Map<Source, string[]>>();

/** A header's gate may be a choice of platform, so there its name has to speak of OpenCL. */
function namedGatesIn(header: Source, graph: IncludeGraph): string[] {
  const testsName = ({ name, operandText }: Directive): boolean =>
    /^(el)?if(def)?$/.test(name) && NAMES_OPENCL.test(SIMPLE_TEST.exec(operandText)?.[1] ?? "");
  if (!cached(mayHaveNamedGate, header, () => outlineOf(header).directives.some(testsName))) return [];
  return cached(
    cached(namedGates, graph, () => new Map()),
    header,
    () => gatesIn(header, graph).filter((macro) => NAMES_OPENCL.test(macro)),
  );
}

const headerGates = new WeakMap<IncludeGraph, Map<Source, string[]>>();

/** The gates of the headers that bring OpenCL in, where a file keeps its own code behind them too. */
function sharedGates(main: Source, reached: readonly Source[], graph: IncludeGraph): string[] {
  const known = cached(headerGates, graph, () => new Map());
  const gates = reached.filter(entersOpencl).flatMap((header) => cached(known, header, () => gatesIn(header, graph)));
  const tests = outlineOf(main).directives.filter(({ name }) => name === "if" || name === "ifdef");
  return gates.filter((macro) => tests.some(({ operandText }) => SIMPLE_TEST.exec(operandText)?.[1] === macro));
}

/** Whatever its name, the macro of an `#ifdef` whose branch holds all of a file's use of OpenCL. */
function gatesIn(source: Source, graph: IncludeGraph): string[] {
  const { directives } = outlineOf(source);
  const bringsOpencl = (directive: Directive): boolean => {
    const header = graph.includedAt(directive);
    return header !== undefined && [...graph.reachedFrom(header)].some(entersOpencl);
  };
  const uses = [
    ...Array.from(source.text.matchAll(new RegExp(INCLUDES_OPENCL, "g")), ({ index }) => index),
    ...directives.filter(bringsOpencl).map(({ start }) => start),
  ];
  const branches = directives.flatMap(({ name, operandText, start, branchEnd }) => {
    const macro = /^(el)?if(def)?$/.test(name) ? SIMPLE_TEST.exec(operandText)?.[1] : undefined;
    const end = directives[branchEnd ?? -1]?.start;
    return macro && end && !isCompilerMacro(macro) ? [{ macro, start, end }] : [];
  });
  const macros = uses.length > 0 ? unique(branches.map(({ macro }) => macro)) : [];
  return macros.filter((macro) =>
    uses.every((at) => branches.some((branch) => branch.macro === macro && branch.start < at && at < branch.end)),
  );
}
