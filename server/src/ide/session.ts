import { isDeepStrictEqual } from "node:util";
import { cached, groupBy, unique } from "../model/collections";
import type { BoundaryRequest } from "../request";
import type { Service } from "../service";
import { sidesOf } from "../sides";
import { FLAGS_NAME } from "../workspace/build/compile-commands";
import { InputError } from "../workspace/input-error";
import type { FileError } from "../workspace/json-file";
import { kindOf } from "../workspace/languages/registry";
import { basename, dirname, isUnder, resolvePath } from "../workspace/paths";
import { type Digest, digestOf } from "./digest";
import { OpenFile } from "./open-file";
import type { OpenFiles } from "./open-files";
import { Project } from "./project";
import { DEFAULT_SETTINGS, readSettings, type Settings } from "./settings";
import { WatchedSetup } from "./watched-setup";

export interface SessionHooks {
  /** See `Memory.pause`. */
  readonly pause: () => void;
  readonly complain: (message: string) => void;
}

/** Of the large projects: the main one's, and those of lone files by their folder. */
export interface Digests {
  readonly main: Digest | undefined;
  readonly lone: ReadonlyMap<string, Digest | undefined>;
}

type DiskChanges = readonly { path: string; cameOrWent: boolean }[] | undefined;

/** A folder with more sources than this is no small project, and a lone file in it is read without them. */
const MOST_NEIGHBOURS = 200;
const NEVER_WATCHED = /\/(\.git|\.hg|\.svn|node_modules)(\/|$)/;
const DECIDES_LISTING = /\/(\.gitignore|\.git\/(.*\/)?(index|info\/exclude))$/;

/** An editor's folders, open files and settings. All folders make one project, and so does each folder of lone files. */
export class Session {
  settings: Settings = DEFAULT_SETTINGS;
  private folders: readonly string[] = [];
  private main: Project | undefined;
  private readonly setups = new Map<string, WatchedSetup>();
  private readonly lone = new Map<string, Project>();

  constructor(
    private readonly service: Service,
    readonly files: OpenFiles,
    private readonly hooks: SessionHooks,
  ) {}

  /** Each of these tells whether it changed what a project holds. */
  setFolders(folders: readonly string[]): boolean {
    this.folders = folders;
    this.setups.clear();
    return this.startOver();
  }

  configure(given: unknown): boolean {
    const { settings, complaints } = readSettings(given);
    for (const complaint of complaints) this.hooks.complain(complaint);
    const flagsOf = ({ hosts, devices, includePaths, defines }: Settings) => [hosts, devices, includePaths, defines];
    const isSame = isDeepStrictEqual(flagsOf(settings), flagsOf(this.settings));
    this.settings = settings;
    return !isSame && this.startOver();
  }

  /** With no text, the file is closed, and what is on the disk counts again. */
  edit(path: string, text: string | undefined): boolean {
    const opensOrCloses = this.files.has(path) === (text === undefined);
    const edited = opensOrCloses || this.settings.keepStaleFor === 0 ? undefined : this.file(path);
    edited?.project.typing.noteEditTo(edited.source);
    this.files.set(path, text);
    if (this.setupHasChanged([path])) return this.startOver();
    const hasChanged = this.reread(path, opensOrCloses && !this.files.isOnDisk(path), opensOrCloses);
    // Closing a file drops its unsaved text.
    if (opensOrCloses && hasChanged) this.settle();
    return hasChanged;
  }

  /** Typing has stopped, or the files have changed in another way. True if verdicts were being kept. */
  settle(): boolean {
    return [this.main, ...this.lone.values()].map((project) => project?.settle()).includes(true);
  }

  /** With no paths, anything may have changed. A path may be a folder's. */
  noticeDisk(changes: DiskChanges): boolean {
    const hasChanged = this.rereadDisk(changes);
    if (hasChanged) this.settle();
    return hasChanged;
  }

  private rereadDisk(changes: DiskChanges): boolean {
    const watched = changes?.filter(({ path }) => !NEVER_WATCHED.test(path) || DECIDES_LISTING.test(path));
    if (this.setupHasChanged(watched?.map(({ path }) => path))) return this.startOver();
    if (!watched) return this.reread(() => true, true, true);
    const paths = new Set(watched.map(({ path }) => path));
    const isStale = (path: string): boolean => paths.has(path) || (dirname(path) !== path && isStale(dirname(path)));
    const relists = watched.some(({ path, cameOrWent }) => cameOrWent || DECIDES_LISTING.test(path));
    return watched.length > 0 && this.reread(isStale, relists, relists);
  }

  get projects(): Project[] {
    const main = this.mainProject();
    const lone = groupBy(
      this.files.paths.filter((path) => !this.isInMain(path)),
      (path) => dirname(path),
    );
    for (const folder of this.lone.keys()) if (!lone.has(folder)) this.lone.delete(folder);
    for (const folder of this.setups.keys())
      if (!lone.has(folder) && !this.folders.includes(folder)) this.setups.delete(folder);
    return [...(main ? [main] : []), ...Array.from(lone.keys(), (folder) => this.loneProject(folder))];
  }

  /** For a session in another thread, which has been told of the same changes. */
  get digests(): Digests {
    const { files } = this;
    const of = (project: Project | undefined): Digest | undefined =>
      project?.analysis && !project.isSmall(files) ? digestOf(project.analysis, (path) => files.has(path)) : undefined;
    return { main: of(this.main), lone: new Map(Array.from(this.lone, ([folder, project]) => [folder, of(project)])) };
  }

  take({ main, lone }: Digests): void {
    const project = this.mainProject();
    if (project) project.givenDigest = main;
    for (const [folder, digest] of lone) this.loneProject(folder).givenDigest = digest;
  }

  get setupErrors(): FileError[] {
    return [...this.setups.values()].flatMap(({ error }) => error ?? []);
  }

  /** Whether the configuration says which language a file is in. */
  isGivenLanguage(path: string): boolean {
    const folder = this.folders.find((each) => isUnder(each, path)) ?? dirname(path);
    return this.setupOf(folder).setup.configuration.languageIdOf(path) !== undefined;
  }

  isLone(project: Project): boolean {
    return project !== this.main;
  }

  projectOf(path: string): Project | undefined {
    if (this.isInMain(path)) return this.main;
    return this.files.has(path) ? this.loneProject(dirname(path)) : this.lone.get(dirname(path));
  }

  /** Undefined for a file that is in no project, or cannot be read. */
  file(path: string): OpenFile | undefined {
    const project = this.projectOf(path);
    const source = path.endsWith(".json") ? undefined : project?.workspace.files.source(path);
    return project && source && new OpenFile(source, project, this.settings);
  }

  /** A header that git ignores, or that lies outside the folders, still belongs to the project that includes it. */
  private isInMain(path: string): boolean {
    const workspace = this.mainProject()?.workspace;
    if (!workspace || workspace.files.selected.includes(path)) return workspace !== undefined;
    const source = workspace.files.source(path);
    return source !== undefined && workspace.graph.includersOf(source).length > 0;
  }

  private mainProject(): Project | undefined {
    const folders = this.main ? [] : this.existingFolders();
    const first = folders.find((folder) => this.setupOf(folder).setup.configuration.path) ?? folders[0];
    if (first !== undefined) this.main = this.open(first, unique([first, ...folders]));
    return this.main;
  }

  private loneProject(folder: string): Project {
    return cached(this.lone, folder, () => this.open(folder, this.lonePaths(folder)));
  }

  /** A kernel beside a lone host file is most likely its own. */
  private lonePaths(folder: string): string[] {
    const open = this.files.paths.filter((path) => dirname(path) === folder);
    const names = open.length > 0 ? this.files.list(folder).sort() : [];
    const all = names.map((name) => resolvePath(folder, name));
    const sources = all.filter(
      (path) => (kindOf(path) || this.isGivenLanguage(path)) && this.files.stat(path)?.kind === "file",
    );
    return sources.length > MOST_NEIGHBOURS ? open : sources;
  }

  private existingFolders(): string[] {
    return this.folders.filter((folder) => this.files.stat(folder)?.kind === "directory");
  }

  private open(cwd: string, paths: readonly string[]): Project {
    const { hosts, devices, defines, includePaths } = this.settings;
    const base = this.folders[0] ?? cwd;
    const includeDirectories = includePaths.map((path) =>
      resolvePath(base, path.replace(/^\$\{workspaceFolder\}/, ".")),
    );
    let request: BoundaryRequest = { cwd, paths, setup: this.setupOf(cwd).setup };
    // Each setting is tried by itself, so that one wrong value costs only its own.
    for (const [name, part] of Object.entries({
      hosts: { hosts },
      devices: { devices },
      defines: { defines },
      includePaths: { includeDirectories },
    })) {
      try {
        sidesOf({ ...request, ...part });
        this.service.open({ ...request, ...part, paths: [] }, false);
        request = { ...request, ...part };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.hooks.complain(`The setting structlens.${name} is ignored. ${error.message}`);
      }
    }
    return new Project(this.service, request, this.hooks.pause);
  }

  private setupOf(folder: string): WatchedSetup {
    return cached(this.setups, folder, () => new WatchedSetup(folder, this.files));
  }

  /** With no paths, any may have changed. */
  private setupHasChanged(paths: readonly string[] | undefined): boolean {
    const affected = [...this.setups.values()].filter((each) => paths?.some((path) => each.mayDependOn(path)) ?? true);
    return (
      affected.map((each) => each.reread()).includes(true) ||
      (paths ?? []).some((path) => basename(path) === FLAGS_NAME)
    );
  }

  private reread(stale: Parameters<Project["reread"]>[0], relistsMain: boolean, relistsLone: boolean): boolean {
    const changed = [
      this.main?.reread(stale, relistsMain ? this.existingFolders() : undefined),
      ...Array.from(this.lone, ([folder, project]) =>
        project.reread(stale, relistsLone ? this.lonePaths(folder) : undefined),
      ),
    ];
    return changed.includes(true);
  }

  /** Forgets all that was read. */
  startOver(): true {
    this.main = undefined;
    this.lone.clear();
    return true;
  }
}
