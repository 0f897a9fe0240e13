import { split } from "shlex";
import * as v from "valibot";
import { cached } from "../../model/collections";
import { nearestFile } from "../configuration/configuration";
import type { FileSystem } from "../file-system";
import type { FileProblem } from "../files";
import { FileError, readText } from "../json-file";
import { dirname, isUnder, resolvePath } from "../paths";
import { type CompileFlags, commandPath, readCommandLine } from "./command-line";

const DATABASE_NAME = "compile_commands.json";
export const FLAGS_NAME = "compile_flags.txt";

const ENTRIES = v.array(
  v.object({
    directory: v.string(),
    file: v.string(),
    arguments: v.optional(v.array(v.string())),
    command: v.optional(v.string()),
  }),
);
type Entry = v.InferOutput<typeof ENTRIES>[number];

const MOST_DATABASE_BYTES = 256 * 2 ** 20;
const MOST_RESPONSE_FILES = 64;
const BUILD_FOLDER = /^(_?build|out|cmake-build)([-_.].*)?$/i;
/** The machine's own headers describe one target only, and those of a GPU toolkit are built in. */
const SYSTEM_FOLDER =
  /^\/usr\/(include|lib|local\/(cuda|include\/?$))|^\/opt\/(rocm|cuda|nvidia)|Program Files|\.sdk\/|\/targets\/\w+-linux\/include/;

/** In a folder, or in a build folder one or two levels below it. */
export function databaseNear(folder: string, fs: FileSystem): string | undefined {
  const foldersIn = (directory: string): string[] =>
    fs
      .list(directory)
      .sort()
      .map((name) => resolvePath(directory, name))
      .filter((path) => fs.stat(path)?.kind === "directory");
  const holding = (folders: readonly string[]): string | undefined =>
    folders.map((each) => resolvePath(each, DATABASE_NAME)).find((path) => fs.stat(path)?.kind === "file");
  try {
    const names = fs.list(folder).filter((name) => BUILD_FOLDER.test(name));
    const builds = names
      .sort()
      .map((name) => resolvePath(folder, name))
      .filter((path) => fs.stat(path)?.kind === "directory");
    const below = builds.flatMap(foldersIn);
    return holding([
      folder,
      ...builds,
      ...below,
      ...below.filter((each) => each.endsWith("/build")).flatMap(foldersIn),
    ]);
  } catch {
    // A folder that cannot be listed is reported when its files are looked for.
    return undefined;
  }
}

/** What the project's build gives each file. Nothing is run: commands are only split into their arguments. */
export class CompileCommands {
  readonly problems: FileProblem[] = [];
  private entries: Map<string, Entry> | undefined;
  private readonly byFile = new Map<string, CompileFlags | null>();
  private readonly byFolder = new Map<string, CompileFlags | null>();
  /** Set where the database was written in another checkout. */
  private moved: { readonly from: string; readonly to: string } | undefined;

  constructor(
    readonly database: string | undefined,
    /** The folders that may be the top of the project. */
    private readonly roots: readonly string[],
    private readonly fs: FileSystem,
  ) {}

  /** The file's own entry in the database. */
  entryFor(path: string): CompileFlags | undefined {
    this.entries ??= this.readDatabase();
    const entry = this.entries.get(path);
    if (!entry) return undefined;
    const read = (): CompileFlags | null =>
      this.readFlags(this.database ?? path, entry, () => entry.arguments ?? argumentsIn(entry.command ?? ""));
    return cached(this.byFile, path, read) ?? undefined;
  }

  /** The nearest compile_flags.txt. */
  listFor(path: string): CompileFlags | undefined {
    const read = (): CompileFlags | null => {
      const list = nearestFile(FLAGS_NAME, dirname(path), this.fs);
      const lines = (): string[] =>
        readText(list ?? "", this.fs)
          .split(/\r\n?|\n/)
          .map((line) => line.trim());
      return list ? this.readFlags(list, { directory: dirname(list) }, lines) : null;
    };
    return cached(this.byFolder, dirname(path), read) ?? undefined;
  }

  private readFlags(
    origin: string,
    { directory, file }: { directory: string; file?: string },
    argsOf: () => readonly string[],
  ): CompileFlags | null {
    try {
      const flags = readCommandLine(this.withResponseFiles(argsOf(), directory), directory, file);
      const forcedIncludes = flags.forcedIncludes.map((each) =>
        /^(\w:)?\//.test(each) ? this.place(commandPath(directory, each)) : each,
      );
      const folders = flags.folders.map(({ kind, path }) => ({ kind, path: this.place(path) }));
      return {
        ...flags,
        directory: this.place(directory),
        forcedIncludes,
        folders: folders.filter(
          ({ path }) => this.roots.some((root) => isUnder(root, path)) || !SYSTEM_FOLDER.test(path),
        ),
      };
    } catch (error) {
      this.report(origin, error);
      return null;
    }
  }

  private withResponseFiles(given: readonly string[], directory: string): string[] {
    const args = [...given];
    for (let index = 0, count = 0; index < args.length; index++) {
      const [, at, joined] = /^(?:@(.+)|(?:--options-file|-optf)(?:=(.+))?)$/s.exec(args[index] as string) ?? [
        undefined,
      ];
      const isSeparate = /^(--options-file|-optf)$/.test(args[index] as string);
      const name = isSeparate ? args[index + 1] : (at ?? joined);
      // CMake names a map of C++ modules that only the build writes.
      if (name === undefined || name.endsWith(".modmap")) continue;
      if (++count > MOST_RESPONSE_FILES)
        throw new Error(`a command names more than ${MOST_RESPONSE_FILES} response files`);
      const text = readText(this.place(commandPath(directory, name)), this.fs);
      args.splice(index--, isSeparate ? 2 : 1, ...argumentsIn(text));
    }
    return args;
  }

  private readDatabase(): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    const { database, fs } = this;
    if (database === undefined) return entries;
    try {
      const parsed = v.safeParse(ENTRIES, JSON.parse(readText(database, fs, MOST_DATABASE_BYTES)));
      if (!parsed.success)
        throw new Error(`it is no list of commands (at ${v.getDotPath(parsed.issues[0]) ?? "its start"})`);
      const all = parsed.output.map((entry) => {
        const directory = commandPath(dirname(database), entry.directory);
        return { ...entry, directory, file: commandPath(directory, entry.file) };
      });
      this.moved = movedCheckout(
        all.slice(0, 50).map(({ file }) => file),
        this.roots,
        fs,
      );
      for (const entry of all.toReversed()) {
        const path = this.place(entry.file);
        if (fs.stat(path)) entries.set(fs.realPath(path), entry);
      }
    } catch (error) {
      this.report(database, error);
    }
    return entries;
  }

  private place(path: string): string {
    const { moved } = this;
    return moved && isUnder(moved.from, path) ? moved.to + path.slice(moved.from.length) : path;
  }

  private report(origin: string, error: unknown): void {
    const isElsewhere = error instanceof FileError;
    const reason = isElsewhere ? error.reason.replace(/^It/, "it").replace(/\.$/, "") : (error as Error).message;
    this.problems.push({
      file: isElsewhere ? error.span.file.path : origin,
      reason: `${reason}, so its flags are not applied`,
    });
  }
}

/** On Windows a backslash is part of a path, and escapes only a quote. */
function argumentsIn(command: string): string[] {
  const isWindows = /(^|[\s"I])[A-Za-z]:[\\/]|\.exe\b|(^|\s)\/(nologo|[DI]\s?["A-Z_.])/.test(command);
  return split(isWindows ? command.replace(/\\(?!")|'/g, "\\$&") : command);
}

/** If none of some files is in the project, the start of their paths that stands for one of its roots. */
function movedCheckout(
  files: readonly string[],
  roots: readonly string[],
  fs: FileSystem,
): { from: string; to: string } | undefined {
  if (files.some((file) => fs.stat(file) && roots.some((root) => isUnder(root, fs.realPath(file))))) return undefined;
  for (const file of files) {
    for (let cut = file.indexOf("/", 1); cut > 0; cut = file.indexOf("/", cut + 1)) {
      const to = roots.find((root) => fs.stat(root + file.slice(cut))?.kind === "file");
      if (to !== undefined) return { from: file.slice(0, cut), to };
    }
  }
  return undefined;
}
