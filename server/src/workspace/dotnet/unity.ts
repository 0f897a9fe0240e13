import type { System } from "../../targets/target";
import type { Files } from "../files";

/** Unity compiles C# with no project file, and defines the symbols itself. Each host stands for its desktop player. */

const PLAYERS: Readonly<Partial<Record<System, string>>> = { windows: "WIN", linux: "LINUX", macos: "OSX" };

const VERSION_FILE = "/ProjectSettings/ProjectVersion.txt";
const OF_ANY_PLAYER = /^(UNITY_64|UNITY_STANDALONE|PLATFORM_STANDALONE|ENABLE_MONO|CSHARP_7_3_OR_NEWER)$/;
const OF_OTHER_BUILD =
  /^(UNITY_(EDITOR(_\w+)?|STANDALONE_\w+|IOS|IPHONE|TVOS|VISIONOS|ANDROID|WEBGL|WSA(_10_0)?|WINRT|PS[345]|PSP2|XBOXONE|GAMECORE\w*|SWITCH|WII|LUMIN|TIZEN|WEBPLAYER|SERVER))$/;
const OF_VERSION = /^UNITY_(\d+)_(\d+)_OR_NEWER$/;

/** The part of a workspace that Unity compiles. */
export class Unity {
  /** Its editor's year and release, if the project records them. Unity 6 is 6000. */
  private readonly version: readonly number[] | undefined;

  /** Undefined unless there is a Unity project or package among the files. */
  static in(files: Files): Unity | undefined {
    const isSign = (path: string): boolean => /\.(asmdef|cs\.meta)$/.test(path) || path.endsWith(VERSION_FILE);
    return files.project.some(isSign) ? new Unity(files) : undefined;
  }

  private constructor(files: Files) {
    const path = files.project.find((each) => each.endsWith(VERSION_FILE));
    const text = path && files.source(path)?.text;
    this.version = /m_EditorVersion:\s*(\d+)\.(\d+)/
      .exec(text ?? "")
      ?.slice(1)
      .map(Number);
  }

  /** Whether the player for a system defines a symbol. Undefined for one that is not Unity's own. */
  defines(symbol: string, system: System): boolean | undefined {
    if (OF_ANY_PLAYER.test(symbol) || symbol === `UNITY_STANDALONE_${PLAYERS[system]}`) return true;
    if (OF_OTHER_BUILD.test(symbol)) return false;
    const [year, release = 0] = OF_VERSION.exec(symbol)?.slice(1).map(Number) ?? [];
    if (year === undefined) return undefined;
    const [ownYear = Number.POSITIVE_INFINITY, ownRelease = 0] = this.version ?? [];
    return ownYear > year || (ownYear === year && ownRelease >= release);
  }
}
