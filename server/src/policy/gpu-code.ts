import { mentionsCrossing } from "../workspace/languages/registry";
import type { Workspace } from "../workspace/workspace";

export function isSource(workspace: Workspace, path: string): boolean {
  return workspace.languageByName(path) !== undefined;
}

export function isInDeviceLanguage(workspace: Workspace, path: string): boolean {
  return workspace.languageByName(path)?.roles.includes("device") === true;
}

/** Whether a source could define or launch a kernel, by its language or its words. */
export function mayCross(workspace: Workspace, path: string): boolean {
  return isInDeviceLanguage(workspace, path) || mentionsCrossing(workspace.files.source(path)?.text ?? "");
}
