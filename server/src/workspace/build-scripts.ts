import { addTo, cached, uniqueBy } from "../model/collections";
import type { Source } from "../model/source";
import { computedMacrosIn, macrosIn, modeFlagsIn } from "./build/script-flags";
import { type ScriptSyntax, type Statement, statementsIn, syntaxOf } from "./build/script-statements";
import type { Files } from "./files";
import { isBuildScript } from "./languages/registry";
import { basename, dirname, nearest } from "./paths";
import { wordPattern } from "./text-scan";

export interface ScriptStatement extends Statement {
  /** The mode flags that it shows. They may be meant for other files. */
  readonly flags: readonly string[];
}

export interface BuildScript {
  readonly path: string;
  readonly syntax: ScriptSyntax;
  readonly statements: readonly ScriptStatement[];
  /** For each word that may be the name of a file or a folder, the statements that hold it. */
  readonly naming: ReadonlyMap<string, readonly ScriptStatement[]>;
}

/** These are read as a compiler would read them, by `CompileCommands`. */
const LISTS_FLAGS = /^compile_(commands\.json|flags\.txt)$/i;
/** It builds nothing itself, and counts where another script names it. */
const IS_FRAGMENT = /\.(cmake|mk|props|pri|bzl|m4|in)$/i;

const scriptPaths = new WeakMap<readonly string[], readonly string[]>();
const scriptsBySource = new WeakMap<Source, BuildScript>();

/** The project's build scripts, which are only searched, never run. */
export class BuildScripts {
  private readonly paths: readonly string[];
  private readonly scripts: readonly BuildScript[];
  private readonly byFolder = new Map<string, BuildScript[]>();
  private readonly byName = new Map<string, BuildScript[]>();
  private readonly byFile = new Map<string, readonly BuildScript[]>();
  private readonly included = new Map<BuildScript, readonly BuildScript[]>();
  private readonly computable = new Map<string, boolean>();
  private computed: readonly (readonly string[])[] | undefined;
  private macros: ReadonlySet<string> | undefined;

  constructor(private readonly files: Files) {
    const { project } = files;
    this.paths = cached(scriptPaths, project, () => project.filter(isBuildScript));
    this.scripts = this.paths
      .filter((path) => !LISTS_FLAGS.test(basename(path)))
      .flatMap((path) => files.source(path) ?? [])
      .map((source) => cached(scriptsBySource, source, () => readScript(source)));
    for (const script of this.scripts) {
      const name = basename(script.path);
      if (!IS_FRAGMENT.test(name) || /^makefile\.in$/i.test(name)) addTo(this.byFolder, dirname(script.path), script);
      // CMake's `include(Flags)` leaves the extension out.
      if (IS_FRAGMENT.test(name) || /^makefile\./i.test(name))
        for (const each of new Set([name, name.replace(/\.cmake$/, "")])) addTo(this.byName, each, script);
    }
  }

  mayDefine(macro: string): boolean {
    this.macros ??= new Set(this.paths.flatMap((path) => macrosIn(this.files.source(path)?.text ?? "")));
    return this.macros.has(macro) || cached(this.computable, macro, () => this.mayCompute(macro));
  }

  /** A name that is all variables may be any word of the scripts. */
  private mayCompute(macro: string): boolean {
    this.computed ??= uniqueBy(
      this.paths.flatMap((path) => computedMacrosIn(this.files.source(path)?.text ?? "")),
      String,
    );
    const word = new RegExp(wordPattern(macro.replace(/\W/g, "")));
    return this.computed.some((parts) =>
      parts.some(Boolean)
        ? new RegExp(`^${parts.join(".+")}$`).test(macro)
        : this.paths.some((path) => word.test(this.files.source(path)?.text ?? "")),
    );
  }

  /** Those that may give a file its flags: the ones above it or that name it, and the ones that these include. */
  of(path: string): readonly BuildScript[] {
    return cached(this.byFile, path, () => {
      const name = basename(path);
      // A name that several files have is taken for that of the one under the script.
      const isUnique = this.files.withName(name).length === 1;
      const naming = isUnique ? this.scripts.filter((script) => script.naming.has(name)) : [];
      const found = new Set([path, ...naming.map((script) => script.path)].flatMap((each) => this.above(each)));
      for (const script of naming) found.add(script);
      for (const script of found) for (const other of this.includedBy(script)) found.add(other);
      return [...found];
    });
  }

  private above(path: string): BuildScript[] {
    const folder = dirname(path);
    return folder === path ? [] : [...this.above(folder), ...(this.byFolder.get(folder) ?? [])];
  }

  private includedBy(script: BuildScript): readonly BuildScript[] {
    return cached(this.included, script, () =>
      [...this.byName].flatMap(([name, scripts]) =>
        script.naming.has(name) ? nearest(script.path, scripts, ({ path }) => path) : [],
      ),
    );
  }
}

function readScript({ file: { path }, text }: Source): BuildScript {
  const syntax = syntaxOf(basename(path));
  const statements = statementsIn(text, syntax).map((each) => ({ ...each, flags: modeFlagsIn(each.text) }));
  const naming = new Map<string, ScriptStatement[]>();
  for (const statement of statements)
    for (const word of new Set(statement.text.match(/[\w.+-]+/g))) addTo(naming, word, statement);
  return { path, syntax, statements, naming };
}
