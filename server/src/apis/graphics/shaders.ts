import type { Sides } from "../../link/boundary";
import { addTo, cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { blockTargets, glslOpengl, glslVulkan } from "../../targets/shaders";
import type { Target } from "../../targets/target";
import { apisAccepting } from "../../workspace/shaders/glsl-text";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { OPENGL_WORDS } from "../opengl/calls";
import { VULKAN_WORDS } from "../vulkan/calls";
import type { GraphicsHost } from "./host";
import { ShaderNames } from "./ties";

/** What a shader compiler is given: a file, or a string in a host. */
export interface Shader {
  readonly source: Source;
  readonly target: Target;
  /** The hosts that use it, each with what completes "the host ...". */
  readonly ties: ReadonlyMap<GraphicsHost, string>;
  /** The texts that a host may join in front of it. */
  readonly companions: readonly Source[];
}

const DECLARES_BLOCK = /\b(uniform|buffer)\b[^;]{0,400}\{|#\s*define\b.*\b(uniform|buffer)\b/;

/** The files in a shader's language, those that others include too. */
export function shaderFilesIn(workspace: Workspace): Source[] {
  return workspace.sources.filter((source) => workspace.languageOf(source).id === "glsl");
}

/** The shaders of a workspace that may have a block, with the hosts that use each. */
export class Shaders {
  readonly all: readonly Shader[];
  readonly names: ShaderNames;
  /** The shaders' files that each host names, with a block or not. */
  readonly named = new Map<GraphicsHost, Source[]>();
  private readonly apis = new Map<GraphicsHost, readonly Target[]>();
  private projectApis: readonly Target[] | undefined;

  constructor(
    files: readonly Source[],
    private readonly hosts: readonly GraphicsHost[],
    private readonly workspace: Workspace,
    private readonly sides: Sides,
  ) {
    const { graph } = workspace;
    this.names = new ShaderNames(files);
    const ties = new Map<Source, Map<GraphicsHost, string>>();
    for (const host of files.length > 0 ? hosts : []) {
      for (const [file, how] of this.names.tiesOf(host)) {
        cached(ties, file, () => new Map()).set(host, how);
        addTo(this.named, host, file);
      }
    }
    const isFile = new Set(files);
    const mains = files.filter((file) => !graph.includersOf(file).some((includer) => isFile.has(includer)));
    const inFiles = mains
      .filter((main) =>
        [...graph.reachedFrom(main)].some((each) => mayMatter(() => DECLARES_BLOCK.test(scanText(each).code))),
      )
      .flatMap((main) => {
        // A host may name a file that the shader includes, to load that too.
        const own = [...graph.reachedFrom(main)].reverse().flatMap((each) => [...(ties.get(each) ?? [])]);
        return this.shaderOf(main, new Map(own), files);
      });
    const inStrings = hosts.flatMap((host) => {
      const texts = host.shaderTexts;
      const withBlock = texts.filter(({ text }) => DECLARES_BLOCK.test(text));
      return withBlock.flatMap((text) => this.shaderOf(text, new Map([[host, "holds the shader's text"]]), texts));
    });
    this.all = [...inFiles, ...inStrings];
  }

  private shaderOf(source: Source, ties: Shader["ties"], companions: readonly Source[]): Shader[] {
    const { devices, devicesAreDefaults } = this.sides;
    const accepting = apisAccepting(this.workspace.graph.reachedFrom(source));
    const allowed = devicesAreDefaults ? accepting : accepting.filter((target) => devices.includes(target));
    const target = allowed.length > 1 ? this.apiOf([...ties.keys()]) : allowed[0];
    return target ? [{ source, target, ties, companions }] : [];
  }

  /** Vulkan unless the hosts show otherwise, since there every block has a layout. */
  private apiOf(tied: readonly GraphicsHost[]): Target {
    const own = unique(tied.flatMap((host) => this.apisUsedBy(host)));
    // A copy of a windowing library has headers for every API.
    const isProgram = ({ isVendored, source }: GraphicsHost): boolean =>
      !isVendored && !this.workspace.isHeader(source);
    this.projectApis ??= unique(this.hosts.filter(isProgram).flatMap((host) => this.apisUsedBy(host)));
    const used = own.length > 0 ? own : this.projectApis;
    return used.length === 1 && used[0] === glslOpengl ? glslOpengl : glslVulkan;
  }

  private apisUsedBy(host: GraphicsHost): readonly Target[] {
    return cached(this.apis, host, () => {
      const loadsBinary = host.strings.some((text) => text.endsWith(".spv"));
      return blockTargets.filter((target) =>
        target === glslVulkan ? loadsBinary || VULKAN_WORDS.test(host.code) : OPENGL_WORDS.test(host.code),
      );
    });
  }
}
