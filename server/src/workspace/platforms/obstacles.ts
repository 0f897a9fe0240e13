import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import type { View } from "../view";
import { failedGuardsIn, MAY_STATE_PLATFORM } from "./guards";
import { limitOfHeader } from "./headers";
import { unconditionalCodeOf } from "./unconditional";

const guardHolders = new WeakMap<Source, boolean>();

export function mayHoldGuard(source: Source): boolean {
  return cached(guardHolders, source, () => MAY_STATE_PLATFORM.test(source.text));
}

const obstaclesByView = new WeakMap<View, readonly string[]>();

/** What keeps a view's target from building it. Each has the same key on every target. */
export function obstaclesIn(view: View): readonly string[] {
  return cached(obstaclesByView, view, () => {
    const { unit, target } = view;
    const lacks = (header: string): boolean => limitOfHeader(header)?.(target) === false;
    const noted = unit.notes.flatMap((note) => {
      if (note.kind === "error-directive") return `#error ${note.message}`;
      const isHeader = note.kind === "system-header" || (note.kind === "missing-include" && !note.ambiguous);
      return isHeader && lacks(note.name) ? note.name : [];
    });
    const builtIn = unit.sources.flatMap(({ file }) => (file.builtIn && isIntrinsics(file.path) ? file.path : []));
    const guards = unit.sources.some(mayHoldGuard) ? failedGuardsIn(view) : [];
    return [...noted, ...(lacks("xmmintrin.h") && !unit.sources.some(isForMicrosoft) ? builtIn : []), ...guards];
  });
}

const isIntrinsics = (path: string): boolean => path === "<immintrin.h>";
/** It brings in the intrinsics of whichever processor it is read for. */
const isForMicrosoft = ({ file }: Source): boolean => file.path === "<intrin.h>";

/** Whether MSVC would refuse a file for its attributes, long before it came to judge an assertion there. */
export function needsGnuCompiler({ target, unit, recipe }: View): boolean {
  const own = unit.sources.filter(({ file }) => !file.builtIn);
  if (target.family !== "microsoft" || recipe.dialect || own.some(({ text }) => /define\s+__attribute__/.test(text)))
    return false;
  return own.some(
    (source) => source.text.includes("__attribute__") && unconditionalCodeOf(source).includes("__attribute__"),
  );
}

/** What stops every target, such as an #error for want of a build setting, says nothing about any one of them. */
export function withoutObstacles(views: readonly View[]): View[] {
  const isGeneral = (obstacle: string): boolean => views.every((view) => obstaclesIn(view).includes(obstacle));
  return views.filter((view) => obstaclesIn(view).every(isGeneral));
}
