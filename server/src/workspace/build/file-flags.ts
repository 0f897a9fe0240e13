import { cached } from "../../model/collections";
import { type Source, SourceFile, sourceOf } from "../../model/source";
import type { Define } from "../../preprocessor/preprocessor";
import type { Target } from "../../targets/target";
import type { Configuration } from "../configuration/configuration";
import type { WrittenFlags } from "../configuration/schema";
import type { IncludeFolders } from "../include-search";
import { InputError } from "../input-error";
import type { SourceLanguage } from "../languages/language";
import { kindOf, languageFor, languageWithId } from "../languages/registry";
import type { CompileFlags, FolderKind } from "./command-line";
import type { CompileCommands } from "./compile-commands";
import type { Driver } from "./driver";

/** What a project's own files say of how one source is compiled. */
export interface FileFlags {
  /** The build's, which a host's run-time options override. */
  readonly buildDefines: readonly Define[];
  /** The configuration's, which override those. */
  readonly defines: readonly Define[];
  readonly folders: IncludeFolders;
  /** Texts of nothing but `#include` lines, to be read first. */
  readonly prelude: readonly Source[];
  readonly modeFlags: readonly string[];
  readonly driver: Driver | undefined;
  /** Its command builds for a machine that is no host. */
  readonly isForeign: boolean;
  /** The database lists the file, so no build script can give it another macro. */
  readonly isComplete: boolean;
}

export function parseDefine(text: string): Define {
  const [, name, value = "1"] = /^([A-Za-z_$][\w$]*(?:\([^)]*\))?)(?:=(.*))?$/s.exec(text) ?? [];
  if (name === undefined) throw new InputError(`-D needs NAME or NAME=VALUE, not '${text}'.`);
  return { name, value };
}

function definesOf({ defines = [], undefines = [] }: WrittenFlags): Define[] {
  return [...undefines.map((name) => ({ name, value: undefined })), ...defines.map(parseDefine)];
}

/** A language that only devices compile takes no flags from the commands of any other. */
function ifBuiltApart(language: SourceLanguage | undefined): SourceLanguage | undefined {
  return language?.roles.includes("host") ? undefined : language;
}

/** The flags of structlens.json, under one of its variants, over those of the build. */
export class ProjectFlags {
  private readonly known = new Map<string, FileFlags>();
  private readonly preludes = new Map<string, Source>();

  constructor(
    readonly configuration: Configuration,
    readonly commands: CompileCommands | undefined,
    readonly variant: string | undefined,
    private readonly siblings = new Map<string | undefined, ProjectFlags>(),
  ) {
    siblings.set(variant, this);
  }

  forVariant(name: string | undefined): ProjectFlags {
    return this.siblings.get(name) ?? new ProjectFlags(this.configuration, this.commands, name, this.siblings);
  }

  /** Those that hold for every file, which is all that C# is given. */
  get commonDefines(): Define[] {
    const { written } = this.configuration;
    return [written, written.variants?.[this.variant ?? ""] ?? {}]
      .flatMap(definesOf)
      .filter(({ value }) => value !== undefined);
  }

  /** A macro that some variant defines is certain not to be defined in the others. */
  settles(macro: string, flags: FileFlags): boolean {
    const variants = Object.values(this.configuration.written.variants ?? {}).flatMap(definesOf);
    return [...variants, ...flags.defines, ...flags.buildDefines].some(({ name }) => name === macro);
  }

  /** The language that the configuration gives a file, whatever its extension. */
  declaredLanguageOf(path: string): SourceLanguage | undefined {
    const id = this.configuration.languageIdOf(path);
    return id === undefined ? undefined : languageWithId(id);
  }

  /** The language that the configuration, or else the file's own command, gives it. */
  languageOf(path: string): SourceLanguage | undefined {
    const id = this.commands?.entryFor(path)?.language;
    return this.declaredLanguageOf(path) ?? (id && languageWithId(id));
  }

  /** A list serves a whole folder, and has `-xc++` for the sake of the headers there. */
  isHeaderListedAsCpp(path: string): boolean {
    const { commands } = this;
    return kindOf(path)?.isHeader === true && !commands?.entryFor(path) && commands?.listFor(path)?.language === "cpp";
  }

  /** With no target, as far as it can be said for either side. */
  forFile({ file }: Source, target: Target | undefined): FileFlags {
    const language = target ? languageFor(target) : this.ownLanguageOf(file.path);
    const side = target?.side ?? language?.roles[0] ?? "host";
    const apart = ifBuiltApart(language);
    return cached(this.known, `${side} ${apart?.id} ${file.path}`, () => this.gather(file, side, apart));
  }

  private ownLanguageOf(path: string): SourceLanguage | undefined {
    return this.languageOf(path) ?? kindOf(path)?.language;
  }

  private gather({ path, builtIn }: SourceFile, side: Target["side"], apart: SourceLanguage | undefined): FileFlags {
    const { configuration, variant } = this;
    const { written, root } = configuration;
    const overrides = (written.overrides ?? []).filter(
      (each) => (each.side ?? side) === side && (!each.files || configuration.matches(each.files, path)),
    );
    const chosen: WrittenFlags[] = builtIn ? [] : [written, ...overrides, written.variants?.[variant ?? ""] ?? {}];
    const program =
      side === "device"
        ? written.programs?.find((files) => files.some((each) => configuration.resolve(each) === path))
        : undefined;
    const joined =
      program?.slice(
        0,
        program.findIndex((each) => configuration.resolve(each) === path),
      ) ?? [];
    const forced = [...chosen.flatMap((each) => each.forcedIncludes ?? []), ...joined].map((each) =>
      configuration.resolve(each),
    );

    // A kernel in a string is not compiled with its host's command.
    const entry = builtIn || (apart && this.ownLanguageOf(path) !== apart) ? undefined : this.commands?.entryFor(path);
    const list = entry || builtIn ? undefined : this.commands?.listFor(path);
    const build = entry ?? (ifBuiltApart(list?.language && languageWithId(list.language)) === apart ? list : undefined);
    const configured = chosen.toReversed().flatMap((each) => each.includePaths ?? []);
    return {
      buildDefines: build?.defines ?? [],
      defines: chosen.flatMap(definesOf),
      folders: foldersOf(
        configured.map((folder) => configuration.resolve(folder)),
        chosen.flatMap((each) => each.libraryPaths ?? []).map((folder) => configuration.resolve(folder)),
        build,
      ),
      prelude: [
        ...this.preludeOf(build?.forcedIncludes ?? [], build?.directory ?? root),
        ...this.preludeOf(forced, root),
      ],
      modeFlags: build?.modeFlags ?? [],
      driver: build?.driver,
      isForeign: build?.isForeign ?? false,
      isComplete: entry !== undefined,
    };
  }

  private preludeOf(headers: readonly string[], directory: string): Source[] {
    const text = headers.map((header) => `#include "${header}"\n`).join("");
    const make = (): Source => sourceOf(new SourceFile(`${directory}/(forced includes)`, text));
    return headers.length > 0 ? [cached(this.preludes, directory + text, make)] : [];
  }
}

function foldersOf(
  configured: readonly string[],
  installed: readonly string[],
  build: CompileFlags | undefined,
): IncludeFolders {
  const given = (wanted: FolderKind): string[] =>
    build?.folders.flatMap(({ kind, path }) => (kind === wanted ? path : [])) ?? [];
  const [system, last] = [given("system"), given("last")];
  // gcc and clang ignore the `-I` of a folder that is also given as the system's.
  const ordinary = given("ordinary").filter((path) => !system.includes(path) && !last.includes(path));
  return { quoted: given("quoted"), ordinary: [...configured, ...ordinary, ...system], last, installed };
}
