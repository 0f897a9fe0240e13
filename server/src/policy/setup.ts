import { CONFIGURATION_NAME, Configuration, nearestFile } from "../workspace/configuration/configuration";
import { existingPath } from "../workspace/discovery";
import type { FileSystem } from "../workspace/file-system";
import { dirname, resolvePath } from "../workspace/paths";
import { Baseline } from "./baseline";
import { LOCK_NAME, Lock } from "./lock";

export interface SetupRequest {
  readonly cwd: string;
  readonly paths: readonly string[];
  /** In place of the nearest structlens.json. */
  readonly config?: string | undefined;
  /** In place of the configuration's. */
  readonly baseline?: string | undefined;
}

/** The files that a team keeps for structlens. Each is read on first use, and throws `InputError` if it is wrong. */
export class Setup {
  private readLock: Lock | undefined;
  private readBaseline: Baseline | undefined;

  private constructor(
    readonly configuration: Configuration,
    readonly lockPath: string,
    readonly baselinePath: string | undefined,
    private readonly fs: FileSystem,
  ) {}

  /** The files nearest to the first path count, and failing those the working directory's. */
  static find({ cwd, paths: [first], config, baseline }: SetupRequest, fs: FileSystem): Setup {
    const start = first === undefined ? cwd : existingPath(first, cwd, fs);
    const folder = fs.stat(start)?.kind === "directory" ? start : dirname(start);
    const nearest = (name: string): string | undefined => nearestFile(name, folder, fs) ?? nearestFile(name, cwd, fs);
    const file = config === undefined ? nearest(CONFIGURATION_NAME) : existingPath(config, cwd, fs);
    const configuration = file === undefined ? Configuration.none(cwd) : Configuration.read(file, fs);
    const lock = (file === undefined && nearest(LOCK_NAME)) || configuration.resolve(LOCK_NAME);
    const configured = configuration.written.baseline;
    const baselinePath =
      baseline === undefined ? configured && configuration.resolve(configured) : resolvePath(cwd, baseline);
    return new Setup(configuration, lock, baselinePath, fs);
  }

  /** For an editor whose files have been wrong from the start. */
  static none(cwd: string, fs: FileSystem): Setup {
    const setup = new Setup(Configuration.none(cwd), resolvePath(cwd, LOCK_NAME), undefined, fs);
    setup.readLock = Lock.empty(setup.lockPath);
    return setup;
  }

  get lock(): Lock {
    this.readLock ??= Lock.read(this.lockPath, this.fs);
    return this.readLock;
  }

  get baseline(): Baseline | undefined {
    if (this.baselinePath !== undefined) this.readBaseline ??= Baseline.read(this.baselinePath, this.fs);
    return this.readBaseline;
  }
}
