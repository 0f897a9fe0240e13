import path from "node:path";
import picomatch from "picomatch";
import { cached } from "../../model/collections";
import type { Span } from "../../model/source";
import { existingPath } from "../discovery";
import type { FileSystem } from "../file-system";
import { repositoryOf } from "../git/repository";
import { InputError } from "../input-error";
import { JsonFile, type JsonPath } from "../json-file";
import { languageWithId } from "../languages/registry";
import { dirname, resolvePath } from "../paths";
import { EFFECTS } from "./functions";
import { CONFIGURATION_SCHEMA, type Written, type WrittenFlags } from "./schema";

export const CONFIGURATION_NAME = "structlens.json";

/** The nearest file of a name, from a folder up to the top of its repository. */
export function nearestFile(name: string, folder: string, fs: FileSystem): string | undefined {
  const top = repositoryOf(folder, fs);
  for (let current = folder; ; current = dirname(current)) {
    if (fs.stat(resolvePath(current, name))?.kind === "file") return resolvePath(current, name);
    if (current === top || dirname(current) === current) return undefined;
  }
}

/** structlens.json, or the lack of one. Its paths and patterns start at its own folder. */
export class Configuration {
  private readonly matchers = new Map<string, (path: string) => boolean>();

  private constructor(
    readonly root: string,
    readonly written: Written,
    private readonly json?: JsonFile<Written>,
  ) {}

  static none(root: string): Configuration {
    return new Configuration(root, {});
  }

  /** Throws `FileError` at the first thing that is wrong. */
  static read(file: string, fs: FileSystem): Configuration {
    const json = new JsonFile(file, fs, CONFIGURATION_SCHEMA);
    const configuration = new Configuration(dirname(file), json.value, json);
    const lookUp = (at: JsonPath, find: () => unknown): void => {
      try {
        find();
      } catch (error) {
        throw error instanceof InputError ? json.errorAt(at, error.message) : error;
      }
    };
    const mustExist = (paths: readonly string[] = [], at: JsonPath): void => {
      for (const [index, each] of paths.entries())
        lookUp([...at, index], () => existingPath(each.replaceAll("\\", "/"), configuration.root, fs));
    };
    const { overrides = [], variants = {}, programs = [], loads = {}, languages = {}, functions = [] } = json.value;
    // An include path may be one that the build has yet to make, but a forced include shapes every layout.
    const check = (flags: WrittenFlags, at: JsonPath): void =>
      mustExist(flags.forcedIncludes, [...at, "forcedIncludes"]);
    check(json.value, []);
    for (const [index, flags] of overrides.entries()) check(flags, ["overrides", index]);
    for (const [name, flags] of Object.entries(variants)) check(flags, ["variants", name]);
    for (const [index, files] of programs.entries()) mustExist(files, ["programs", index]);
    for (const [pattern, files] of Object.entries(loads)) mustExist(files, ["loads", pattern]);
    for (const [pattern, id] of Object.entries(languages)) lookUp(["languages", pattern], () => languageWithId(id));
    const idle = functions.findIndex((each) => EFFECTS.every((effect) => !each[effect]));
    if (idle >= 0) throw json.errorAt(["functions", idle], `It must have one of ${EFFECTS.join(", ")}.`);
    return configuration;
  }

  get path(): string | undefined {
    return this.json?.file.path;
  }

  spanAt(at: JsonPath): Span | undefined {
    return this.json?.spanAt(at);
  }

  resolve(relative: string): string {
    return resolvePath(this.root, relative.replaceAll("\\", "/"));
  }

  /** The id of the language that `languages` gives a file. */
  languageIdOf(file: string): string | undefined {
    const { languages } = this.written;
    return languages && Object.entries(languages).findLast(([pattern]) => this.matches([pattern], file))?.[1];
  }

  /** A pattern with no slash matches at any depth, and one that matches a folder matches all in it. */
  matches(patterns: readonly string[], file: string): boolean {
    if (patterns.length === 0) return false;
    const relative = path.posix.relative(this.root, file);
    return patterns.some((pattern) => cached(this.matchers, pattern, () => matcherFor(pattern))(relative));
  }
}

function matcherFor(pattern: string): (path: string) => boolean {
  const trimmed = pattern.replaceAll("\\", "/").replace(/\/+$/, "");
  const glob = trimmed.includes("/") ? trimmed.replace(/^\.?\//, "") : `**/${trimmed}`;
  // A folder such as `Program Files (x86)` is more likely than a group in a pattern.
  return picomatch(
    [glob, `${glob}/**`].map((each) => each.replace(/[()]/g, "\\$&")),
    { dot: true, nonegate: true },
  );
}
