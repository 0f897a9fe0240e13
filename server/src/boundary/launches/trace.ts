import { runRoutine } from "../../flow/calls";
import { forget } from "../../flow/places";
import { isLibraryHeader, type Routine, routinesIn } from "../../flow/routines";
import type { Origin } from "../../flow/values";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { wordPattern } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { API_WORDS, ApiModel } from "./api";
import type { Api, Launch, Passing, Store, Trace } from "./passing";

const DECLARES_KERNEL = /\b(?:Kernel|(?:KernelFunctor|make_kernel)\s*<[^;()]{0,400}>)\s+(\w+)\s*;/g;
const LONGEST_WRAPPER = 2000;
const LONGEST_HELPER = 600;
const DEEPEST_WRAPPING = 3;
const HELPS_LAUNCH = /clCreateBuffer|\bBuffer\b|NDRangeKernel|MemAlloc|Malloc|^\s*return\b/;

export function isOwnSource({ file }: Source): boolean {
  return !isLibraryHeader(file);
}

export function anyWordOf(words: Iterable<string>): RegExp {
  return new RegExp(`\\b(?:${[...words].map((word) => word.replace(/\W/g, "\\$&")).join("|")})\\b`);
}

/** The code of a view that deals with kernels. It is found from text alone. */
export interface Users {
  readonly routines: readonly Routine[];
  /** Those that are run again as part of each caller. */
  readonly wrappers: ReadonlySet<Routine>;
  readonly macros: readonly string[];
}

const usersByView = new WeakMap<View, Map<string, Users>>();

/** `foreign` names the wrappers that other files define. */
export function usersIn(view: View, api: Api, foreign: readonly string[] = []): Users {
  return cached(
    cached(usersByView, view, () => new Map()),
    `${api} ${foreign}`,
    () => {
      const sources = view.unit.sources.filter(isOwnSource);
      const [routines, wrappers, macros] = [new Set<Routine>(), new Set<Routine>(), new Set<string>()];
      let words = [...API_WORDS[api], ...foreign];
      for (let round = 0; round <= DEEPEST_WRAPPING && words.length > 0; round++) {
        const pattern = anyWordOf(words);
        const holders = sources.filter(({ text }) => pattern.test(text));
        const defined = holders
          .flatMap((source) => outlineOf(source).directives)
          .filter(({ name, operandText }) => name === "define" && pattern.test(operandText))
          .flatMap(({ operands: [macro] }) => (macro && !macros.has(macro.text) ? macro.text : []));
        const found = holders
          .flatMap((source) => routinesIn(source, view))
          .filter((each) => !routines.has(each) && pattern.test(each.text));
        const wrapping = round < DEEPEST_WRAPPING ? found.filter(isWrapper) : [];
        for (const macro of defined) macros.add(macro);
        for (const routine of found) routines.add(routine);
        for (const routine of wrapping) wrappers.add(routine);
        // A constructor makes a member's kernel without naming its type.
        const members =
          round === 0
            ? holders.flatMap(({ text }) => Array.from(text.matchAll(DECLARES_KERNEL), ([, name = ""]) => name))
            : [];
        words = [...defined, ...members, ...wrapping.map(({ name }) => name)];
      }
      return { routines: [...routines], wrappers, macros: [...macros] };
    },
  );
}

/** It is short, and a kernel, a kernel's name or a value to pass goes into or out of it. */
function isWrapper({ text, name, formals, result, isMethod }: Routine): boolean {
  const handles = /kernel|function/i;
  const made = /clCreateKernel\s*\([^,;]{1,80},\s*(\w+)\s*,/.exec(text)?.[1];
  if (formals.some((formal) => handles.test(formal.text) || (made && formal.declarator?.name?.text === made)))
    return text.length < LONGEST_WRAPPER * 4;
  const isFed = isMethod ? formals.length > 0 : formals.some((formal) => /char|string/.test(formal.text));
  return (
    name !== "main" && text.length < LONGEST_WRAPPER && (isFed || result.some((token) => handles.test(token.text)))
  );
}

const traces = new WeakMap<View, Map<Api, { foreign: readonly Routine[]; trace: Trace }>>();

/** What a view's functions pass to kernels. `foreign` are the wrappers that other files define. */
export function traceOf(view: View, api: Api, foreign: readonly Routine[] = []): Trace {
  const known = cached(traces, view, () => new Map());
  const last = known.get(api);
  if (last?.foreign.length === foreign.length && foreign.every((each, at) => each === last.foreign[at]))
    return last.trace;
  const trace = runUsers(view, api, foreign);
  known.set(api, { foreign, trace });
  return trace;
}

/** Runs some functions of a traced view in another like it. Undefined if that needs other files' wrappers. */
export function rerun(roots: ReadonlySet<string>, like: View, view: View, api: Api): Trace | undefined {
  if (traces.get(like)?.get(api)?.foreign.length !== 0) return undefined;
  const chosen = usersIn(view, api).routines.filter(({ key }) => roots.has(key));
  return runUsers(view, api, [], chosen);
}

/** With `chosen`, only those functions are run. */
export function runUsers(view: View, api: Api, foreign: readonly Routine[], chosen?: readonly Routine[]): Trace {
  const { routines, wrappers } = usersIn(
    view,
    api,
    foreign.map(({ name }) => name),
  );
  const passings: Passing[] = [];
  const launches: Launch[] = [];
  const stores: Store[] = [];
  const handleNames = new Set<string>();
  const ran = new Set<string>();
  const run = (routine: Routine): void => {
    ran.add(routine.key);
    const model = new ApiModel(routine.key);
    runRoutine(routine, {
      concerns: /Kernel|kernel$|etArg|GetFunction|^kernel_|_kernel_/,
      unrolls: /set\w*arg|Kernel$|^(args|params)$/i,
      follows: (callee) =>
        wrappers.has(callee) ||
        (callee.view !== view && usersIn(callee.view, api).wrappers.has(callee)) ||
        (callee.text.length < LONGEST_HELPER && HELPS_LAUNCH.test(callee.text)),
      definedElsewhere: (name) => foreign.find((each) => each.name === name),
      called: (call) => model.called(call),
      escaped: (value, { frame, name }) => {
        model.loseSightOf(value.target ? (frame.run.cells?.get(value.target.key) ?? {}) : value);
        const isHandle = value.origins?.[0]?.kind === "kernel";
        if (isHandle && value.place && mayReplaceHandle(name.name, view)) forget(value.place, frame);
      },
      stored: ({ path, name }, value) => {
        stores.push({ path, origins: value.origins });
        model.loseSightOf(value);
        if (value.origins?.some(({ kind }) => kind === "kernel"))
          handleNames.add(/(\w+)(\[.*)?$/.exec(name)?.[1] ?? "_");
      },
    });
    for (const passing of model.passings) if (passing.api === api) passings.push(passing);
    for (const launch of model.launches) if (launch.api === api) launches.push(launch);
  };
  (chosen ?? routines).forEach(run);

  // Any other function that assigns to such a member may put another kernel there.
  const others = handleNames.size > 0 && !chosen ? routinesIn(view.recipe.main, view) : [];
  others.filter((each) => !routines.includes(each) && assignsAnyOf(handleNames, each.text)).forEach(run);
  return { passings, launches, stores, handleNames, ran };
}

/** Whether a function whose body is out of sight is declared to take a kernel's handle by reference. */
function mayReplaceHandle(name: string, { unit }: View): boolean {
  const prototype = new RegExp(
    `${wordPattern(name.replace(/\W/g, ""))}\\s*\\([^()]*(?<!const )\\b(cl_kernel|CUfunction|hipFunction_t)\\s*&`,
  );
  return unit.language === "cpp" && unit.sources.some((source) => isOwnSource(source) && prototype.test(source.text));
}

const ASSIGNED = /(?<![\w$])([\w$]+)\s*(?:\[[^\]]{0,80}\]\s*)?=(?!=)|&(?=([\w$]+))/g;

/** Whether a text assigns to one of some variables or members, or takes its address. */
export function assignsAnyOf(names: ReadonlySet<string>, text: string): boolean {
  for (const [, assigned, addressed] of text.matchAll(ASSIGNED))
    if (names.has(assigned ?? addressed ?? "")) return true;
  return false;
}

/** What members and globals hold, by all that any function stores in them. */
export class Stores {
  private readonly byName = new Map<string | undefined, Store[]>();

  constructor(traces: readonly Pick<Trace, "stores">[]) {
    for (const { stores } of traces)
      for (const store of stores) cached(this.byName, lastName(store.path), () => []).push(store);
  }

  /** With each `stored` replaced by what is stored there. Undefined if anything is not known. */
  resolve(origins: readonly Origin[] | undefined, seen = new Set<Store>()): Origin[] | undefined {
    const lists = origins?.map((origin) => (origin.kind === "stored" ? this.held(origin.path, seen) : [origin]));
    return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
  }

  private held(path: readonly string[], seen: Set<Store>): Origin[] | undefined {
    const agree = (ours: string, theirs = ours): boolean =>
      ours === theirs || (ours[0] === "[" && theirs[0] === "[" && (ours === "[]" || theirs === "[]"));
    const alike = (this.byName.get(lastName(path)) ?? []).filter((store) =>
      path.every((_, at) => agree(path.at(-1 - at) as string, store.path.at(-1 - at))),
    );
    // A wrapper stores in whichever object it is given, and a caller's run tells which.
    const exact = alike.filter((store) => store.path.length >= path.length);
    const all = exact.length > 0 ? exact : alike;
    const fresh = all.filter((store) => !seen.has(store));
    for (const store of fresh) seen.add(store);
    const lists = fresh.map((store) => this.resolve(store.origins, seen));
    return all.length > 0 && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  }
}

function lastName(path: readonly string[]): string | undefined {
  return path.findLast((part) => part[0] !== "[");
}
