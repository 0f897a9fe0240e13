import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import ignore, { type Ignore } from "ignore";
import type { FileSystem } from "../file-system";
import type { OnProblem } from "./repository";

/** The patterns of one file, which start at a folder. */
interface Level {
  readonly folder: string;
  readonly patterns: Ignore;
}

const noPatterns = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

/** The ignore files that hold in a folder, outermost first. A folder's path is given with a slash at its end. */
export class IgnoreRules {
  constructor(private readonly levels: readonly Level[] = []) {}

  with(file: string, folder: string, fs: FileSystem, onProblem: OnProblem): IgnoreRules {
    if (fs.stat(file)?.kind !== "file") return this;
    try {
      const patterns = noPatterns().add(legacyHookDecode(fs.read(file)));
      return new IgnoreRules([...this.levels, { folder, patterns }]);
    } catch (error) {
      onProblem(file, error as Error);
      return this;
    }
  }

  /** The innermost file that speaks of a path decides. */
  ignores(path: string): boolean {
    for (const level of this.levels.toReversed()) {
      const { ignored, unignored } = level.patterns.test(relativeTo(level, path));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** For a folder that is searched. An outer file that ignores it, and was overruled, must not ignore all in it. */
  inside(folder: string): IgnoreRules {
    const takeBack = (level: Level): Level => {
      const pattern = `!/${relativeTo(level, folder).replace(/[\\*?[\]]/g, "\\$&")}`;
      return { ...level, patterns: noPatterns().add(level.patterns).add(pattern) };
    };
    return new IgnoreRules(this.levels.map((level) => (isIgnoredBy(level, folder) ? takeBack(level) : level)));
  }

  /** For a folder that is ignored, and searched because it was asked for by name. */
  withoutThoseIgnoring(folder: string): IgnoreRules {
    return new IgnoreRules(this.levels.filter((level) => !isIgnoredBy(level, folder)));
  }
}

function relativeTo({ folder }: Level, path: string): string {
  return path.slice(folder.length).replace(/^\//, "");
}

function isIgnoredBy(level: Level, path: string): boolean {
  return level.patterns.ignores(relativeTo(level, path));
}
