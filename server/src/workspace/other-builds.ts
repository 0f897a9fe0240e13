import { cached, flatMapped, unique, uniqueBy } from "../model/collections";
import type { Source } from "../model/source";
import { withoutComments } from "../model/text";
import { ownCopyOf } from "../preprocessor/packed-tokens";
import type { Define } from "../preprocessor/preprocessor";
import type { Target } from "../targets/target";
import { abiOptionsOf } from "./build/abi-flags";
import { ANY_ARCHITECTURE, passFlagsIn } from "./build/gpu-architectures";
import { DEBUG_RUNTIME, flagsMeantBy, modeDefines } from "./build/mode-flags";
import { holdsOn } from "./build/script-conditions";
import type { BuildScript } from "./build-scripts";
import { basename } from "./paths";
import type { OtherBuild, View } from "./view";
import type { Workspace } from "./workspace";

type Setting = Omit<OtherBuild, "view">;

const SETTLE = "a compile_commands.json would settle it";

/** The view under each flag that its build may give, and under all at once, as far as the flags could matter to it. */
export function otherBuildsOf(view: View, workspace: Workspace): View["readOtherBuilds"] {
  const { compileOptions } = view;
  const certain = workspace.modeFlagsOf(compileOptions);
  const settings = doubtfulSettings(view, certain, workspace);
  if (settings.length === 0) return [];
  const effects = new Map<string, string>();
  const effectOf = (flags: readonly string[]): string =>
    cached(effects, flags.join(), () => effectOn(view, [...certain, ...flags]));
  const usual = effectOf([]);
  const single = uniqueBy(settings, ({ flags }) => flags.join()).filter(({ flags }) => effectOf(flags) !== usual);
  const together = single.slice(0, 1).map(({ origin }) => ({ origin, flags: single.flatMap(({ flags }) => flags) }));
  return uniqueBy([...single, ...together], ({ flags }) => effectOf(flags)).map((setting) => {
    const modeFlags = [...(compileOptions.modeFlags ?? []), ...setting.flags];
    let build: OtherBuild | undefined;
    return () => {
      if (build) return build;
      const other = workspace.view({ ...compileOptions, modeFlags, isTrial: true });
      build = other && { ...setting, view: other };
      return build;
    };
  });
}

/** A device pass for each further architecture that the command names, where the code can tell them apart. */
export function otherPassesOf(view: View, workspace: Workspace): View[] {
  const { compileOptions, target } = view;
  const certain = workspace.modeFlagsOf(compileOptions);
  const distinct = uniqueBy(passFlagsIn(certain, target).toReversed(), (flag) => effectOn(view, [...certain, flag]));
  return distinct
    .slice(1)
    .flatMap(
      (flag) => workspace.view({ ...compileOptions, modeFlags: [...(compileOptions.modeFlags ?? []), flag] }) ?? [],
    );
}

/** A device pass that an #error refuses is read for the first architecture that it accepts, unless the build names one. */
export function acceptedPassOf(view: View, workspace: Workspace): View {
  const { compileOptions, target } = view;
  const errorsIn = ({ unit }: View): number => unit.notes.filter(({ kind }) => kind === "error-directive").length;
  if (errorsIn(view) === 0 || passFlagsIn(workspace.modeFlagsOf(compileOptions), target).length > 0) return view;
  for (const flag of passFlagsIn([...possibleFlagsOf(view, workspace), ...ANY_ARCHITECTURE], target)) {
    const other = workspace.view({ ...compileOptions, modeFlags: [...(compileOptions.modeFlags ?? []), flag] });
    if (other && errorsIn(other) < errorsIn(view)) return other;
  }
  return view;
}

function doubtfulSettings(
  { compileOptions, target }: View,
  certain: readonly string[],
  workspace: Workspace,
): Setting[] {
  const shown = flatMapped(workspace.scriptsOf(compileOptions.main, target), (script) =>
    settingsShownBy(script, target, compileOptions.language === "opencl"),
  );
  // MSVC's `__cplusplus` follows the standard only together with this flag.
  const tells = shown.filter(({ flags }) => flags.includes("/Zc:__cplusplus")).slice(0, 1);
  return [
    ...settingsOf(certain.flatMap(flagsMeantBy), "the machine that builds it may stand for"),
    ...settingsOf(compileOptions.doubtfulFlags ?? [], "the host may pass"),
    ...shown,
    ...tells.flatMap((tell) => shown.map(({ flags, origin }) => ({ flags: [...tell.flags, ...flags], origin }))),
  ];
}

function settingsOf(flags: readonly string[], origin: string): Setting[] {
  return flags.map((flag) => ({ flags: [flag], origin }));
}

const shownSettings = new WeakMap<BuildScript, Map<string, readonly Setting[]>>();

function settingsShownBy(script: BuildScript, target: Target, isKernel: boolean): readonly Setting[] {
  const known = cached(shownSettings, script, () => new Map());
  return cached(known, `${target.name} ${isKernel}`, () => {
    const flags = script.statements
      .filter(({ flags, conditions }) => flags.length > 0 && holdsOn(conditions, target) !== false)
      .flatMap(({ flags }) => flags)
      // Nearly every script for Windows has a debug build too, and layouts say that they are a release build's.
      .filter((flag) => !DEBUG_RUNTIME.test(flag))
      // A kernel does not get the flags of its host.
      .filter((flag) => flag.startsWith("-cl-") === isKernel);
    const meant = unique(flags.flatMap((flag) => [flag, ...flagsMeantBy(flag)]));
    return settingsOf(meant, `${basename(script.path)} may give; ${SETTLE}`);
  });
}

/** All that the view's build is sure to give it or may give it. */
export function possibleFlagsOf(view: View, workspace: Workspace): string[] {
  const certain = workspace.modeFlagsOf(view.compileOptions);
  return [...certain, ...doubtfulSettings(view, certain, workspace).flatMap(({ flags }) => flags)];
}

/** Equal for two lists of flags that a view's code cannot tell apart. */
function effectOn({ compileOptions, unit }: View, flags: readonly string[]): string {
  const isRead = ({ name }: Define): boolean =>
    unit.sources.some((source) => macrosReadIn(source).has(name)) || unit.library.dependsOn(name);
  const { unmodelled, ...modelled } = abiOptionsOf(flags);
  // A flag that is not modelled would leave no layout at all, so it counts only where its own type is used.
  const subject = TYPES_OF_FLAGS.find(([flag]) => flag.test(unmodelled ?? ""))?.[1];
  const isFelt = subject && unit.sources.some(({ file, text }) => !file.builtIn && subject.test(text));
  return JSON.stringify([
    modelled,
    isFelt && unmodelled,
    modeDefines(flags, compileOptions.target, compileOptions.language).filter(isRead),
  ]);
}

const TYPES_OF_FLAGS: readonly (readonly [RegExp, RegExp])[] = [
  [/wchar/, /\bwchar_t\b/],
  [/long-?double/, /\blong\s+double\b/],
];

/** No flag decides whether these are defined, only what they are. */
const MERE_TEST = /(?:ifn?def|defined)[\s(]*(?:__cplusplus|__CUDA_ARCH__|__OPENCL_C_VERSION__)\b/g;
const readMacros = new WeakMap<Source, ReadonlySet<string>>();

/** The compiler's macros that a file may depend on. */
function macrosReadIn(source: Source): ReadonlySet<string> {
  return cached(readMacros, source, () => {
    const code = source.file.builtIn ? "" : withoutComments(source.text).replace(MERE_TEST, "");
    // The feature macros of C++ follow from the standard.
    const implied = code.includes("__cpp_") ? ["__cplusplus", "_MSVC_LANG"] : [];
    return new Set([...implied, ...(code.match(/\b_[_A-Z]\w+/g) ?? []).map(ownCopyOf)]);
  });
}
