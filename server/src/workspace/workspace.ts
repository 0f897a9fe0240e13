import { LayoutEngine } from "../layout/engine";
import { attempt, Unresolved } from "../model/certainty";
import { cached, groupBy, unique } from "../model/collections";
import { TooCostly } from "../model/limits";
import type { Source, SourceFile } from "../model/source";
import type { Dialect, Language } from "../model/syntax";
import type { Unit } from "../model/unit";
import type { Define } from "../preprocessor/preprocessor";
import { Semantics } from "../semantics/semantics";
import { type AbiOptions, withAbiOptions } from "../targets/abi-options";
import { wellKnownNames } from "../targets/headers/built-in";
import type { Target } from "../targets/target";
import { abiOptionsOf, inDevicePass } from "./build/abi-flags";
import { compilerDefines } from "./build/driver";
import type { FileFlags, ProjectFlags } from "./build/file-flags";
import { modeDefines } from "./build/mode-flags";
import { standardIn } from "./build/standards";
import { visualStudioDefines } from "./build/visual-studio";
import { type BuildScript, BuildScripts } from "./build-scripts";
import type { Cache } from "./cache";
import type { Files } from "./files";
import { IncludeGraph } from "./include-graph";
import { type IncludeFolders, WorkspaceIncludeSearch } from "./include-search";
import type { LanguageFamily, Role, SourceLanguage } from "./languages/language";
import { guessLanguage, kindOf, languageFor, languageWithId } from "./languages/registry";
import { otherBuildsOf } from "./other-builds";
import { dirname, extensionOf, nearness } from "./paths";
import { Platforms } from "./platforms/platforms";
import { ShaderViews } from "./shaders/shader-views";
import { type CompileOptions, View } from "./view";

export interface Flags {
  readonly defines: readonly Define[];
  readonly includeDirectories: readonly string[];
  /** Replaces the guess for the files that were named one by one. */
  readonly language: SourceLanguage | undefined;
  /** Those above are the command line's, and override these. */
  readonly project: ProjectFlags;
}

/** The files of a run and their views. */
export class Workspace {
  readonly graph: IncludeGraph;
  readonly shaders = new ShaderViews(this);
  readonly platforms = new Platforms(this);
  private readonly searches = new Map<string, WorkspaceIncludeSearch>();
  private readonly ownSearches = new Map<Source, WorkspaceIncludeSearch>();
  private readonly views = new Map<Source, Map<string, View | Unresolved>>();
  /** A file that is too costly in one view is not tried in the others. */
  private readonly refusals = new Map<Source, TooCostly>();
  private readonly languages = new Map<Source, SourceLanguage>();
  private readonly usualLanguages = new Map<string, SourceLanguage | null>();
  private readonly folderDefines = new Map<string, readonly Define[]>();
  private readonly headers = new Map<SourceFile, boolean>();
  private readonly readers = new Map<Source, readonly Source[]>();
  private readonly wellKnownUnits = new Map<string, Unit | undefined>();
  private selectedSources: readonly Source[] | undefined;
  private buildScripts: BuildScripts | undefined;

  /** `wide` lets files outside the selection count as a header's includers. */
  constructor(
    readonly files: Files,
    readonly flags: Flags,
    readonly cache: Cache,
    private readonly wide = false,
  ) {
    cache.latest = this;
    this.graph = new IncludeGraph(
      (source) =>
        cached(this.ownSearches, source, () => this.searchIn(flags.project.forFile(source, undefined).folders)),
      () => (wide ? this.readAll(files.project) : this.sources),
    );
  }

  /** The selected files that go through the preprocessor. A hover needs few of them, so they are read on demand. */
  get sources(): readonly Source[] {
    this.selectedSources ??= this.readAll(this.files.selected);
    return this.selectedSources;
  }

  /** The selected files in every language. */
  get allSources(): Source[] {
    const others = this.files.selected.filter((path) => this.languageByName(path) && !this.isPreprocessed(path));
    return [...this.sources, ...others.flatMap((path) => this.files.source(path) ?? [])];
  }

  /** Every view that has been asked for so far. */
  get viewsRead(): View[] {
    return [...this.views.values()].flatMap((byKey) => [...byKey.values()].filter((view) => view instanceof View));
  }

  private readAll(paths: readonly string[]): Source[] {
    return paths.filter((path) => this.isPreprocessed(path)).flatMap((path) => this.files.source(path) ?? []);
  }

  /** The same project in another state. What did not depend on a changed file is not worked out again. */
  withFiles(files: Files): Workspace {
    return new Workspace(files, this.flags, this.cache, this.wide);
  }

  forVariant(name: string | undefined): Workspace {
    const project = this.flags.project.forVariant(name);
    return project === this.flags.project
      ? this
      : new Workspace(this.files, { ...this.flags, project }, this.cache, this.wide);
  }

  /** The language of a file when it is read alone. */
  languageOf(source: Source): SourceLanguage {
    return cached(this.languages, source, () => {
      const { path } = source.file;
      const given = this.givenLanguage(path);
      if (given) return given;
      const guessed = guessLanguage(source);
      return guessed.id === "c" && this.flags.project.isHeaderListedAsCpp(path) ? languageWithId("cpp") : guessed;
    });
  }

  /** As `--language` or the configuration says, or else by the file's name, for which it is seldom read. Undefined if it is no source. */
  languageByName(path: string): SourceLanguage | undefined {
    return this.forcedLanguage(path) ?? this.flags.project.declaredLanguageOf(path) ?? this.usualLanguage(path);
  }

  /** Whether a side's compiler is given the file, when it is read alone. */
  hasRole(source: Source, role: Role): boolean {
    return this.languageOf(source).roles.includes(role);
  }

  byFamily(sources: readonly Source[]): Map<LanguageFamily, Source[]> {
    return groupBy(sources, (source) => this.languageOf(source).family);
  }

  /** Which GPU compiler a file is meant for, when it is read alone. */
  dialectOf(source: Source): Dialect | undefined {
    return this.languageOf(source).dialect;
  }

  /** A header is read through the files that include it, and alone only when none does. */
  isHeader({ file }: Source): boolean {
    return cached(this.headers, file, () => !this.forcedLanguage(file.path) && kindOf(file.path)?.isHeader === true);
  }

  /** The files through which a source is read, nearest first. */
  readersOf(source: Source): readonly Source[] {
    return this.isHeader(source) ? cached(this.readers, source, () => this.findReaders(source)) : [source];
  }

  private findReaders(source: Source): Source[] {
    const reaching = [...this.graph.reaching(source)];
    const compiled = reaching.filter((each) => !this.isHeader(each));
    const readers =
      compiled.length > 0 ? compiled : reaching.filter((each) => this.graph.includersOf(each).length === 0);
    const ranked = readers.map((reader) => ({ reader, near: nearness(source.file.path, reader.file.path) }));
    return ranked.length > 0 ? ranked.sort((a, b) => b.near - a.near).map(({ reader }) => reader) : [source];
  }

  /** Undefined if the file passes a limit, which is then among the files' problems. */
  view(compileOptions: CompileOptions): View | undefined {
    const { main, language, dialect, target, defines = [], includeDirectories = [], prefix = [] } = compileOptions;
    const prefixIds = prefix.map((source) => this.cache.idOf(source));
    const key = JSON.stringify([
      language,
      dialect,
      target.name,
      defines,
      includeDirectories,
      prefixIds,
      compileOptions.prototypes,
      compileOptions.modeFlags ?? [],
      compileOptions.doubtfulFlags ?? [],
      compileOptions.isTrial,
      this.flags.project.variant,
    ]);
    const views = cached(this.views, main, () => new Map());
    const view = cached(views, key, () => this.refusals.get(main) ?? attempt(() => this.recall(compileOptions, key)));
    if (!(view instanceof Unresolved)) return view;
    if (view instanceof TooCostly) this.refusals.set(main, view);
    this.files.report(main.file.path, view.reason);
    return undefined;
  }

  /** A file as a host's compiler reads it, which takes OpenCL C for plain C. Only the C family has views. */
  hostView(
    main: Source,
    target: Target,
    defines: readonly Define[] = [],
    { dialect = this.dialectOf(main), prototypes }: Pick<CompileOptions, "dialect" | "prototypes"> = {},
  ): View | undefined {
    const { syntax } = this.languageOf(main);
    const language = syntax === "opencl" ? "c" : syntax;
    return language && this.view({ main, language, dialect, target, defines, prototypes });
  }

  /** A source as a device's compiler reads it, whatever its file is called. */
  deviceView(main: Source, target: Target, defines: readonly Define[] = []): View | undefined {
    const { syntax } = languageFor(target);
    return syntax && this.view({ main, language: syntax, dialect: target.dialect, target, defines });
  }

  /** The names that a file may get from a header that we do not have. Every lookup that fails asks for it. */
  wellKnownUnit(language: Language, target: Target): Unit | undefined {
    const read = (): Unit | undefined =>
      this.view({ main: wellKnownNames(language === "cpp"), language, target })?.unit;
    return cached(this.wellKnownUnits, `${language} ${target.name}`, read);
  }

  /** Whether the configuration or the build's own command says for certain what a macro is. */
  settles(macro: string, { compileOptions }: View): boolean {
    return this.flags.project.settles(macro, this.flagsOf(compileOptions));
  }

  isSetByBuild(macro: string, { compileOptions }: View): boolean {
    if (this.flagsOf(compileOptions).isComplete) return false;
    return this.scripts.mayDefine(macro);
  }

  get scripts(): BuildScripts {
    this.buildScripts ??= new BuildScripts(this.files);
    return this.buildScripts;
  }

  /**
   * The years, in full and oldest first, of the standards under which a file may be compiled in a language: that of
   * its command, and each that a build script shows. None where the build leaves it to the compiler.
   */
  standardsOf(main: Source, language: "c" | "cpp"): number[] {
    const own = standardIn(this.flags.project.forFile(main, undefined).modeFlags, language);
    const shown = this.scripts
      .of(main.file.path)
      .flatMap(({ statements }) => statements.flatMap(({ flags }) => flags))
      .map((flag) => standardIn([flag], language));
    return unique([own, ...shown].flatMap((each) => each?.year ?? [])).sort();
  }

  /** Those that are certain. */
  modeFlagsOf(compileOptions: CompileOptions): string[] {
    return [...this.flagsOf(compileOptions).modeFlags, ...(compileOptions.modeFlags ?? [])];
  }

  /** The scripts that may give a file flags of which its command does not tell. */
  scriptsOf(main: Source, target?: Target): readonly BuildScript[] {
    const { project } = this.flags;
    const isSettled =
      project.configuration.written.compileCommands === false || project.forFile(main, target).isComplete;
    return isSettled ? [] : this.scripts.of(main.file.path);
  }

  private flagsOf({ main, target }: CompileOptions): FileFlags {
    return this.flags.project.forFile(main, target);
  }

  private recall(compileOptions: CompileOptions, key: string): View {
    const { main } = compileOptions;
    const search = this.searchIn(this.flagsOf(compileOptions).folders, compileOptions.includeDirectories);
    const view = this.cache.view(main, key, search, () => this.read(compileOptions, search));
    // A kernel in a string is often a piece that the host completes at run time, and no fault of the file.
    const isFile = this.files.source(main.file.path) === main;
    for (const note of isFile ? view.unit.notes : []) {
      if (note.kind !== "malformed") continue;
      const { file, offset } = note.span;
      this.files.report(file.path, `line ${file.positionAt(offset).line}: ${note.message}`);
    }
    if (!compileOptions.isTrial && !main.file.builtIn) view.readOtherBuilds = otherBuildsOf(view, this);
    return view;
  }

  private read(compileOptions: CompileOptions, search: WorkspaceIncludeSearch): View {
    const { main, language, dialect, target } = compileOptions;
    const { cache } = this;
    const own = this.flagsOf(compileOptions);
    const modeFlags = this.modeFlagsOf(compileOptions);
    const engine = engineFor(target, abiOf(compileOptions, modeFlags, own.driver?.compiler), cache);
    const unit = cache.frontEnd.read({
      abi: engine.target,
      main,
      language,
      dialect,
      target,
      prefix: [...own.prelude, ...(compileOptions.prefix ?? [])],
      defines: [
        ...compilerDefines(own.driver, target),
        ...modeDefines(modeFlags, target, language),
        ...(target.family === "microsoft" && !own.isComplete ? this.visualStudioDefinesFor(main) : []),
        ...own.buildDefines,
        ...(compileOptions.defines ?? []),
        ...own.defines,
        ...this.flags.defines,
      ],
      search,
      paragraphs: cache.paragraphs,
      prototypes: compileOptions.prototypes,
      // Recording what a file consulted pays only where the file is large, and so more than its headers' macros.
      rememberMain: main.text.length > 100_000,
    });
    const semantics = cached(cache.semantics, engine, () => semanticsFor(engine, cache));
    return new View(compileOptions, unit, engine, semantics);
  }

  private visualStudioDefinesFor({ file }: Source): readonly Define[] {
    const folder = dirname(file.path);
    return file.builtIn ? [] : cached(this.folderDefines, folder, () => visualStudioDefines(folder, this.files));
  }

  searchIn(own: IncludeFolders, added: readonly string[] = []): WorkspaceIncludeSearch {
    const folders = { ...own, ordinary: [...this.flags.includeDirectories, ...own.ordinary, ...added] };
    return cached(this.searches, JSON.stringify(folders), () => new WorkspaceIncludeSearch(this.files, folders));
  }

  private isPreprocessed(path: string): boolean {
    return (this.givenLanguage(path) ?? this.usualLanguage(path))?.family.isPreprocessed === true;
  }

  /** By the extension, unless the file shows that to mislead. */
  private usualLanguage(path: string): SourceLanguage | undefined {
    const language = kindOf(path)?.language;
    if (!language?.disowns) return language;
    const byText = (): SourceLanguage | null => {
      if (language.sharedExtensions?.includes(extensionOf(path)) && !this.files.isShortText(path)) return null;
      const source = this.files.source(path);
      if (!source || !language.disowns?.(source)) return language;
      const other = guessLanguage(source);
      return other === language ? null : other;
    };
    return cached(this.usualLanguages, path, byText) ?? undefined;
  }

  /** As `--language`, the configuration or the file's own compile command says. */
  private givenLanguage(path: string): SourceLanguage | undefined {
    return this.forcedLanguage(path) ?? this.flags.project.languageOf(path);
  }

  private forcedLanguage(path: string): SourceLanguage | undefined {
    return this.files.named.has(path) ? this.flags.language : undefined;
  }
}

function abiOf(
  { target, dialect, language }: CompileOptions,
  flags: readonly string[],
  named: AbiOptions["compiler"],
): AbiOptions {
  const options = {
    ...abiOptionsOf(flags),
    compiler: dialect === "hip" ? "clang" : named,
    cppStandard: language === "cpp" ? standardIn(flags, language)?.year : undefined,
  } as const;
  return target.dialect ? inDevicePass(options) : options;
}

function engineFor(target: Target, options: AbiOptions, cache: Cache): LayoutEngine {
  const key = JSON.stringify(options);
  return cached(
    cache.engines,
    `${target.name} ${key}`,
    () => new LayoutEngine(key === "{}" ? target : withAbiOptions(target, options)),
  );
}

/** Apart from the class, so that the closure holds no workspace. */
function semanticsFor(engine: LayoutEngine, cache: Cache): Semantics {
  const { target } = engine;
  const wellKnown = (language: Language): Unit | undefined =>
    language === "opencl" ? undefined : cache.latest?.wellKnownUnit(language, target);
  return new Semantics(target, engine, wellKnown);
}
