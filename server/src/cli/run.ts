import path from "node:path";
import type { BoundaryRequest } from "../request";
import { Service } from "../service";
import { diskFileSystem } from "../workspace/file-system";
import { InputError } from "../workspace/input-error";
import { displayPath } from "../workspace/paths";
import { retuningOnceLong, tuneForShortRun } from "./engine-flags";
import { type Options, requestOf } from "./options";
import { replaceFiles } from "./replace-files";
import { coloursFor, progressLine, type Style } from "./terminal";

export const workingDirectory = (): string => diskFileSystem.realPath(process.cwd());

export async function analyse<Result>(
  paths: readonly string[],
  options: Partial<Options>,
  run: (service: Service, request: BoundaryRequest) => Result,
): Promise<Result> {
  tuneForShortRun();
  const service = await Service.start(diskFileSystem, path.join(__dirname, "..", "grammars"));
  const progress = progressLine(process.stderr);
  try {
    return run(service, {
      ...requestOf(paths, options, workingDirectory()),
      progress: retuningOnceLong(progress.report),
    });
  } finally {
    progress.clear();
  }
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

export function print(
  { format }: Pick<Options, "format">,
  json: (cwd: string) => object,
  text: (style: Style) => string[],
): void {
  printLines(format === "json" ? [JSON.stringify(json(workingDirectory()))] : text(outputStyle()));
}

export function outputStyle(): Style {
  return { colours: coloursFor(process.stdout), cwd: workingDirectory() };
}

/** In one step, so that a failure leaves the old file whole. */
export function writeText(file: string, text: string): Promise<void> {
  return replaceFiles(
    [{ path: file, after: text }],
    (_, { message }) => new InputError(`Cannot write ${displayPath(file, workingDirectory())}: ${message}`),
  );
}
