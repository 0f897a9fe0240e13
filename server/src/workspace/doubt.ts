import type { Assumption } from "../model/certainty";
import { cached, unique } from "../model/collections";
import type { Source } from "../model/source";
import { isFeatureQuestion } from "../preprocessor/features";
import type { Define } from "../preprocessor/preprocessor";
import { isProgramsChoice } from "../targets/libraries/settings";
import { isOfSystemKind, mayComeFrom, omittedBy } from "../targets/omitted-macros";
import { isCompilerMacro } from "../targets/predefined";
import { injectedHeadersDefining, lacksInjectedHeader } from "./injected-headers";
import { definedNamesIn } from "./text-scan";
import type { View } from "./view";
import type { Workspace } from "./workspace";

const evidence = new WeakMap<View, Map<string, string | null>>();

/** Why a macro that was taken as undefined is likely to be defined, as a clause; undefined if nothing says so. */
export function evidenceAgainst({ macro, value, library }: Assumption, view: View): string | undefined {
  if (value !== undefined || library) return undefined;
  const known = cached(evidence, view, () => new Map());
  return cached(known, macro, () => evidenceFor(macro, view) ?? null) ?? undefined;
}

function evidenceFor(macro: string, { unit, target }: View): string | undefined {
  if (isFeatureQuestion(macro)) return "which only the compiler can answer";
  if (isProgramsChoice(macro)) return undefined;
  for (const note of unit.notes) {
    if (note.kind === "error-directive" && note.assumed.some((each) => each.macro === macro))
      return `without which '#error ${note.message}' is reached`;
    if (note.kind === "missing-include" && note.angled && mayDefine(note.name, macro, unit.sources))
      return `which <${note.name}> may define, and that was not found`;
  }
  const builtIn = unit.sources.filter(({ file }) => file.builtIn).map(({ file }) => file.path);
  const definer = omittedBy(macro, target, builtIn);
  return definer && `which ${definer} may define`;
}

function mayDefine(header: string, macro: string, sources: readonly Source[]): boolean {
  return mayComeFrom(header, macro) || (isOfSystemKind(header, macro) && !isOfOwnFamily(macro, sources));
}

/** Whether the project's files define a macro with the same first word, as `APP_VERSION` is for `APP_WIDE`. */
function isOfOwnFamily(macro: string, sources: readonly Source[]): boolean {
  const familyOf = (name: string): string | undefined => /^_*[^_]*/.exec(name)?.[0];
  const family = familyOf(macro);
  return sources.some(
    (source) => !source.file.builtIn && [...definedNamesIn(source).macros].some((name) => familyOf(name) === family),
  );
}

/** Whether the project may set an assumed macro in a place that we cannot follow. */
export function isDoubtful(assumption: Assumption, view: View, workspace: Workspace): boolean {
  if (assumption.library) return false;
  return mayHaveAnyValue(assumption, view, workspace) || headersSetting(assumption.macro, view, workspace).length > 0;
}

function headersSetting(macro: string, view: View, workspace: Workspace): Source[] {
  return workspace.settles(macro, view) ? [] : injectedHeadersDefining(macro, view, workspace);
}

/** The view with each header in front that its build may bring in, and that defines a macro. */
export function viewsWithHeaderFor(macro: string, view: View, workspace: Workspace): View[] {
  const { compileOptions } = view;
  return headersSetting(macro, view, workspace).flatMap(
    (header) => workspace.view({ ...compileOptions, prefix: [header, ...(compileOptions.prefix ?? [])] }) ?? [],
  );
}

/** Whether it is doubtful for another reason than a header that shows its value. */
export function mayHaveAnyValue(assumption: Assumption, view: View, workspace: Workspace): boolean {
  const { macro, value } = assumption;
  if (workspace.settles(macro, view) || OF_OTHER_TOOL.test(macro)) return false;
  if (evidenceAgainst(assumption, view)) return true;
  // Code that counts on one of gcc's macros is built for Windows with clang, if at all.
  if (view.target.family === "microsoft" && isCompilerMacro(macro)) return true;
  if (isProgramsChoice(macro) && !mayBeChosenOutOfSight(macro, view, workspace)) return false;
  const lacksOwnHeader = view.unit.notes.some(
    (note) => note.kind === "missing-include" && (!note.angled || note.ambiguous || /config/i.test(note.name)),
  );
  const isExtension = view.target.side === "device" && /^(cl_|__opencl_c_)/.test(macro);
  if (value !== undefined || isExtension || lacksOwnHeader) return true;
  return workspace.isSetByBuild(macro, view) || lacksInjectedHeader(view, workspace);
}

/** Only a tool that is no compiler sets these, when it reads a header for ends of its own. */
const OF_OTHER_TOOL = /^(RC_INVOKED|Q_MOC_RUN|__midl|__INTELLISENSE__)$/;
const GLM_FOLDER = /\/glm\//;
const HOLDS_SETTINGS = /config|pch|precomp|stdafx/i;
const namedMacros = new WeakMap<Workspace, Map<string, boolean>>();

/** Most headers that are missing are other libraries', and those leave a program's vectors alone. */
function mayBeChosenOutOfSight(macro: string, view: View, workspace: Workspace): boolean {
  const defines = new RegExp(`^[ \\t]*#[ \\t]*define\\s+${macro}\\b`, "m");
  const isDefined = (): boolean =>
    workspace.allSources.some(({ file, text }) => !GLM_FOLDER.test(file.path) && defines.test(text));
  const known = cached(namedMacros, workspace, () => new Map());
  return (
    view.unit.missingHeaders.some((header) => HOLDS_SETTINGS.test(header)) ||
    workspace.isSetByBuild(macro, view) ||
    cached(known, macro, isDefined)
  );
}

/** The values that are worth trying in place of an assumed one. Undefined takes the definition away. */
export function valuesToTry(
  { value, comparedWith = [] }: Assumption,
  alternatives: readonly string[],
): Define["value"][] {
  const near = comparedWith.flatMap((number) => [number, `(${number} + 1)`]);
  // Two plain values, since a default may equal one of them. The second is large enough to matter as an alignment.
  const values = value === undefined ? ["1", "64", ...near, ...alternatives] : [undefined, ...alternatives];
  return unique(values).filter((other) => other !== value);
}

export function viewWith(defines: readonly Define[], { compileOptions }: View, workspace: Workspace): View | undefined {
  return workspace.view({ ...compileOptions, defines: [...(compileOptions.defines ?? []), ...defines] });
}

/** The view as it would be if an assumption were false, in each way that is worth trying. */
export function viewsOtherwise(
  assumption: Assumption,
  alternatives: readonly string[],
  view: View,
  workspace: Workspace,
): View[] {
  const name = assumption.macro;
  if (workspace.settles(name, view)) return [];
  const withHeader = viewsWithHeaderFor(name, view, workspace);
  if (withHeader.length > 0 && alternatives.length === 0 && !mayHaveAnyValue(assumption, view, workspace))
    return withHeader;
  const values = valuesToTry(assumption, alternatives);
  return [...withHeader, ...values.flatMap((value) => viewWith([{ name, value }], view, workspace) ?? [])];
}
