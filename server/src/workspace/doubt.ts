import type { Assumption } from "../model/certainty";
import type { View } from "./view";
import type { Workspace } from "./workspace";

/** Whether the project may set an assumed macro in a place that we cannot follow. */
export function isDoubtful({ macro, value }: Assumption, view: View, workspace: Workspace): boolean {
  if (workspace.settles(macro, view)) return false;
  const lacksOwnHeader = view.unit.notes.some(
    (note) => note.kind === "missing-include" && (!note.angled || note.ambiguous || /config/i.test(note.name)),
  );
  const isExtension = view.target.side === "device" && /^(cl_|__opencl_c_)/.test(macro);
  return value !== undefined || isExtension || lacksOwnHeader || workspace.isSetByBuild(macro, view);
}

/** The view as it would be if an assumption were false, in each way that is worth trying. */
export function viewsOtherwise(
  assumption: Assumption,
  alternatives: readonly string[],
  view: View,
  workspace: Workspace,
): View[] {
  const { macro, value, comparedWith = [] } = assumption;
  if (workspace.settles(macro, view)) return [];
  const near = comparedWith.flatMap((number) => [number, `(${number} + 1)`]);
  // Two plain values, since a default may equal one of them.
  const values = value === undefined ? ["1", "2", ...near, ...alternatives] : [undefined, ...alternatives];
  return [...new Set(values)].flatMap((other) => {
    const defines = [...(view.recipe.defines ?? []), { name: macro, value: other }];
    return other === value ? [] : (workspace.view({ ...view.recipe, defines }) ?? []);
  });
}
