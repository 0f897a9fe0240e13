import { existingPath } from "../workspace/discovery";
import type { FileSystem } from "../workspace/file-system";
import { InputError } from "../workspace/input-error";
import { LANGUAGES } from "../workspace/languages/registry";
import { isUnder } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { isSource } from "./gpu-code";

/** Throws `InputError` for a path that gives nothing to read, which would otherwise pass as clean. */
export function requireSources(paths: readonly string[], cwd: string, workspace: Workspace, fs: FileSystem): void {
  const { listing } = workspace.files;
  for (const given of paths) {
    const path = existingPath(given, cwd, fs);
    if (listing.selectedUnder(path).some((file) => isSource(workspace, file))) continue;
    const problem = listing.problems.find(({ file }) => isUnder(path, file));
    if (listing.named.has(path))
      throw new InputError(
        `'${given}' is no source: its extension names no language that is read. Choose one with --language.`,
      );
    if (problem) throw new InputError(`'${given}' holds no source that can be read: ${problem.reason}.`);
    const labels = LANGUAGES.map(({ label }) => label);
    throw new InputError(
      `'${given}' holds no ${labels.slice(0, -1).join(", ")} or ${labels.at(-1)} source, apart from any that is ignored, excluded or build output.`,
    );
  }
}
