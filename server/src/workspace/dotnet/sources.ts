import type { SourceFile } from "../../model/source";
import type { Workspace } from "../workspace";

export function isCSharp(workspace: Workspace, path: string): boolean {
  return workspace.languageByName(path)?.id === "csharp";
}

export function csharpFilesAmong(paths: readonly string[], workspace: Workspace): SourceFile[] {
  return paths.filter((path) => isCSharp(workspace, path)).flatMap((path) => workspace.files.source(path)?.file ?? []);
}

/** The C# files that were asked for. They are not among the workspace's `sources`, which are the C family's. */
export function selectedCSharp(workspace: Workspace): SourceFile[] {
  return csharpFilesAmong(workspace.files.selected, workspace);
}
