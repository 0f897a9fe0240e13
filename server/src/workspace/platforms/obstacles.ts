import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Files } from "../files";
import type { View } from "../view";
import { failedGuardsIn, MAY_STATE_PLATFORM } from "./guards";
import { lacksHeader } from "./headers";
import { holdInEveryBuild } from "./platform-macros";
import { unconditionalCodeOf } from "./unconditional";

const guardHolders = new WeakMap<Source, boolean>();

function mayHoldGuard(source: Source): boolean {
  return cached(guardHolders, source, () => MAY_STATE_PLATFORM.test(source.text));
}

const guardsByView = new WeakMap<View, readonly string[]>();

/** What keeps a view's target from building it, whatever the build's settings. Each has the same key on every target. */
export function obstaclesIn(view: View, files: Files): readonly string[] {
  const { unit, target } = view;
  const noted = unit.notes.flatMap((note) => {
    if (note.kind === "error-directive" && !note.restsOnDefaults && holdInEveryBuild(note.assumed))
      return `#error ${note.message}`;
    if (note.kind === "outside-header" && lacksHeader(target, note.name, files) && holdInEveryBuild(note.assumed))
      return note.name;
    return [];
  });
  const guards = cached(guardsByView, view, () => (unit.sources.some(mayHoldGuard) ? failedGuardsIn(view) : []));
  return [...noted, ...guards];
}

/** Whether MSVC would refuse a file for its attributes, long before it came to judge an assertion there. */
export function needsGnuCompiler({ target, unit, compileOptions }: View): boolean {
  const own = unit.sources.filter(({ file }) => !file.builtIn);
  if (
    target.family !== "microsoft" ||
    compileOptions.dialect ||
    own.some(({ text }) => /define\s+__attribute__/.test(text))
  )
    return false;
  return own.some(
    (source) => source.text.includes("__attribute__") && unconditionalCodeOf(source).includes("__attribute__"),
  );
}

/** What stops every target, such as an #error for want of a build setting, says nothing about any one of them. */
export function withoutObstacles(views: readonly View[], files: Files): View[] {
  const obstacles = views.map((view) => obstaclesIn(view, files));
  const isGeneral = (obstacle: string): boolean => obstacles.every((own) => own.includes(obstacle));
  return views.filter((_, index) => obstacles[index]?.every(isGeneral));
}
