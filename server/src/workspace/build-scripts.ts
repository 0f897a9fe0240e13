import { cached } from "../model/collections";
import { readScript, type ScriptFlags } from "./build/script-flags";
import { kindOf } from "./file-kinds";
import type { Files } from "./files";
import { basename, dirname, isUnder } from "./paths";

export interface BuildScript extends ScriptFlags {
  readonly path: string;
  readonly text: string;
}

/** These are read as a compiler would read them, by `CompileCommands`. */
const LISTS_FLAGS = /^compile_(commands\.json|flags\.txt)$/i;
const NAMES_FILE = /[\w+-][\w.+-]*\.\w+/g;

/** The project's build scripts, which are only searched, never run. */
export class BuildScripts {
  private readonly all: readonly BuildScript[];
  private readonly scripts: readonly BuildScript[];
  private readonly byNamedFile = new Map<string, BuildScript[]>();
  private readonly byFile = new Map<string, readonly BuildScript[]>();
  private macros: ReadonlySet<string> | undefined;

  constructor(files: Files) {
    this.all = files.project
      .filter((path) => kindOf(path) === "build-script")
      .map((path) => {
        const text = files.source(path)?.text ?? "";
        return { path, text, ...readScript(text) };
      });
    this.scripts = this.all.filter(({ path }) => !LISTS_FLAGS.test(basename(path)));
    for (const script of this.scripts)
      for (const name of new Set(script.text.match(NAMES_FILE))) cached(this.byNamedFile, name, () => []).push(script);
  }

  mayDefine(macro: string): boolean {
    this.macros ??= new Set(this.all.flatMap(({ macros }) => macros));
    return this.macros.has(macro);
  }

  /** Those that may give a file its flags: the ones above it or that name it, and the ones that these include. */
  of(path: string): readonly BuildScript[] {
    return cached(this.byFile, path, () => {
      const above = this.scripts.filter((script) => isUnder(dirname(script.path), path));
      const found = new Set([...above, ...(this.byNamedFile.get(basename(path)) ?? [])]);
      for (const { text } of found) for (const other of this.scripts) if (isIncludedBy(other, text)) found.add(other);
      return [...found];
    });
  }
}

function isIncludedBy({ path }: BuildScript, text: string): boolean {
  const name = basename(path);
  // CMake's `include(Flags)` leaves the extension out.
  if (name.endsWith(".cmake")) return text.includes(name) || text.includes(`(${name.replace(/\.cmake$/, "")})`);
  return /\.(mk|mak|props|pri|bzl|m4)$|^makefile\.(?!am$|in$)/i.test(name) && text.includes(name);
}
