import type { Boundary, Survey } from "../../link/boundary";
import { keyOf, locationOf } from "../../link/coverage/entry";
import { addTo, cached, uniqueBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { interfaceOf } from "../c-family/device/crossings";
import { cudaCalls } from "./calls";

/** The launches whose arguments the compiler checks as it does those of any call. */
const TYPED_LAUNCH = /<<\s*<|\bhip(?:Ext)?LaunchKernelGGL\b|\bcudaLaunchKernelEx\b/;
const UNTYPED_LAUNCH = new RegExp(`\\b(?:${cudaCalls.bindingWords.join("|")})\\b`);
const HOST_CODE = /<<\s*<|\b(?:cu|cuda|hip)(?:Ext)?(?:Launch|Memcpy|Malloc|GraphAdd|GetSymbol)/;
const KERNEL_HEAD = /\b__global__\b[^;{}]*/g;
const LAUNCHED =
  /(\w+)\s*(?:<[^;{}]{0,400}?>\s*)?\)?\s*<<\s*<|LaunchKernelGGL[\s(]*(?:HIP_KERNEL_NAME[\s(]*)?(?:\w*::)*(\w+)/g;

/** What a file's text shows of launches. */
interface Launches {
  readonly hasTyped: boolean;
  readonly hasUntyped: boolean;
  /** The names that stand right at a typed launch. */
  readonly launched: ReadonlySet<string>;
  /** The words outside the heads of kernels. A macro, a template or a pointer may take one to a launch. */
  readonly used: ReadonlySet<string>;
}

/** Notes the kernels that are launched with `<<<...>>>` or the like. */
export function noteTypedLaunches({ ledger }: Survey, { builds }: Boundary): void {
  const views = uniqueBy(
    builds.map(({ view }) => view).filter(({ compileOptions }) => compileOptions.dialect),
    ({ compileOptions, target }) =>
      `${compileOptions.main.file.path} ${compileOptions.main.text.length} ${target.name}`,
  );
  const names = new Set(views.flatMap((view) => interfaceOf(view).kernels.map(({ name }) => name.text)));
  const known = new Map<Source, Launches>();
  const launchesOf = (source: Source): Launches => cached(known, source, () => launchesIn(source, names));

  // A unit that launches a kernel without defining it has a prototype for another's.
  const launchedFromAfar = new Set<string>();
  const unlaunched = new Map<string, string[]>();
  for (const view of views) {
    const launched = launchedIn(view, launchesOf);
    const { kernels } = interfaceOf(view);
    const own = new Set(kernels.map(({ name }) => name.text));
    for (const name of launched) if (!own.has(name)) launchedFromAfar.add(name);
    for (const { name } of kernels) {
      const key = keyOf({ name: name.text, place: locationOf(name.span) });
      if (launched.has(name.text)) ledger.checkedByCompiler.add(key);
      else addTo(unlaunched, name.text, key);
    }
  }
  for (const name of launchedFromAfar) for (const key of unlaunched.get(name) ?? []) ledger.checkedByCompiler.add(key);
}

const callsRuntime = new WeakMap<Source, boolean>();

/** Whether a unit launches a kernel or calls the runtime. One that does neither may only be compiled to a module. */
export function hasHostCode({ unit }: View): boolean {
  return unit.sources.some(
    (source) => !source.file.builtIn && cached(callsRuntime, source, () => HOST_CODE.test(scanText(source).code)),
  );
}

/** Where a unit has only typed launches, any use of a kernel's name leads to one of them or to none. */
function launchedIn(view: View, launchesOf: (source: Source) => Launches): Set<string> {
  const files = view.unit.sources.filter(({ file }) => !file.builtIn).map(launchesOf);
  const areAllTyped = files.some(({ hasTyped }) => hasTyped) && !files.some(({ hasUntyped }) => hasUntyped);
  return new Set(files.flatMap(({ launched, used }) => [...(areAllTyped ? used : launched)]));
}

function launchesIn(source: Source, kernelNames: ReadonlySet<string>): Launches {
  const { code } = scanText(source);
  const hasTyped = TYPED_LAUNCH.test(code);
  const among = (words: readonly string[]): Set<string> => new Set(words.filter((word) => kernelNames.has(word)));
  return {
    hasTyped,
    hasUntyped: UNTYPED_LAUNCH.test(code),
    launched: among(hasTyped ? Array.from(code.matchAll(LAUNCHED), ([, before, after]) => before ?? after ?? "") : []),
    used: among(code.replace(KERNEL_HEAD, "").match(/\w+/g) ?? []),
  };
}
