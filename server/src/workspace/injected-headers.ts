import { cached, unique } from "../model/collections";
import type { Source } from "../model/source";
import { continuesConditional, type Directive, opensConditional, outlineOf } from "../preprocessor/outline";
import { forcedHeadersIn, headersGivenTo } from "./build/script-flags";
import type { BuildScript } from "./build-scripts";
import { basename, nearest } from "./paths";
import { definedNamesIn } from "./text-scan";
import type { View } from "./view";
import type { Workspace } from "./workspace";

/**
 * The headers that a view did not read and that its build may bring in: by `-include`, as the value of a macro in
 * `#include MACRO`, or by setting a macro that guards an `#include`. Undefined stands for one that was not found.
 */
type Injected = readonly (Source | undefined)[];

const injected = new WeakMap<Workspace, WeakMap<View, Injected>>();

export function lacksInjectedHeader(view: View, workspace: Workspace): boolean {
  return injectedInto(view, workspace).includes(undefined);
}

export function injectedHeadersDefining(macro: string, view: View, workspace: Workspace): Source[] {
  const defines = (source: Source): boolean =>
    !view.unit.sources.includes(source) && definedNamesIn(source).macros.has(macro);
  return injectedInto(view, workspace)
    .flatMap((header) => header ?? [])
    .filter((header) => [...workspace.graph.reachedFrom(header)].some(defines));
}

function injectedInto(view: View, workspace: Workspace): Injected {
  const known = cached(injected, workspace, () => new WeakMap());
  return cached(known, view, () => findInjected(view, workspace));
}

function findInjected(view: View, workspace: Workspace): Injected {
  const { compileOptions, unit } = view;
  const scripts = workspace.scriptsOf(compileOptions.main, compileOptions.target);
  if (scripts.every(({ statements }) => statements.length === 0)) return [];
  const { files, graph } = workspace;
  const named = (name: string): Source[] =>
    nearest(compileOptions.main.file.path, files.withName(basename(name)), (path) => path).flatMap(
      (path) => files.source(path) ?? [],
    );
  const isSet = (macro: string): boolean => workspace.isSetByBuild(macro, view) && !workspace.settles(macro, view);

  const broughtInBy = (include: Directive, guards: readonly string[]): Injected => {
    const [macro, more] = include.operands;
    if (macro?.kind !== "word" || more)
      return [guards.some(isSet) && graph.includedAt(include)].filter((each) => !!each);
    if (!isSet(macro.text)) return [];
    const headers = scripts
      .flatMap(({ statements }) => statements.flatMap(({ text }) => headersGivenTo(macro.text, text)))
      .flatMap(named);
    return headers.length > 0 ? headers : [undefined];
  };
  // A kernel does not get the flags of its host.
  const forced = compileOptions.language === "opencl" ? [] : scripts.flatMap(headersForcedBy).flatMap(named);
  const included = unit.sources
    .filter(({ file }) => !file.builtIn)
    .flatMap((source) => cached(guardedIncludes, source, () => guardedIncludesIn(source)))
    .flatMap(({ include, guards }) => broughtInBy(include, guards));
  return unique([...forced, ...included]).filter((header) => !header || !unit.sources.includes(header));
}

const forcedHeaders = new WeakMap<BuildScript, readonly string[]>();

function headersForcedBy(script: BuildScript): readonly string[] {
  return cached(forcedHeaders, script, () => script.statements.flatMap(({ text }) => forcedHeadersIn(text)));
}

const guardedIncludes = new WeakMap<Source, ReturnType<typeof guardedIncludesIn>>();

/** Each `#include` inside a conditional, with the words that the conditionals around it test. */
function guardedIncludesIn(source: Source): { include: Directive; guards: string[] }[] {
  const open: string[][] = [];
  return outlineOf(source).directives.flatMap((directive) => {
    const { name } = directive;
    if (opensConditional(name)) open.push([]);
    if (opensConditional(name) || continuesConditional(name))
      open.at(-1)?.push(...directive.operands.filter(({ kind }) => kind === "word").map(({ text }) => text));
    if (name === "endif") open.pop();
    return name === "include" && open.length > 0 ? { include: directive, guards: open.flat() } : [];
  });
}
