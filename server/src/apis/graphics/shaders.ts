import type { Sides } from "../../link/boundary";
import { addTo, cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { blockTargets, glslOpengl, glslVulkan, hlslD3d, hlslVulkan, isShaderTarget } from "../../targets/shaders";
import type { Target } from "../../targets/target";
import { apisAccepting, showsGlsl } from "../../workspace/shaders/glsl-text";
import { BUFFER_HEAD, isCompiledAlone, MAY_HAVE_BUFFER } from "../../workspace/shaders/hlsl-text";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { DIRECT3D_WORDS } from "../direct3d/calls";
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
  return workspace.sources.filter((source) => isShaderFile(source, workspace));
}

function isShaderFile(source: Source, workspace: Workspace): boolean {
  return workspace.languageOf(source).defaultTargets.some(isShaderTarget);
}

/** The shaders of a workspace that may have a block, with the hosts that use each. */
export class Shaders {
  readonly all: readonly Shader[];
  readonly names: ShaderNames;
  /** The shaders' files that each host names, with a block or not. */
  readonly named = new Map<GraphicsHost, Source[]>();
  private hlslApis: readonly Target[] | undefined;
  private readonly hlslApiByHost = new Map<GraphicsHost, Target | null>();
  private readonly apis = new Map<GraphicsHost, readonly Target[]>();
  private projectApis: readonly Target[] | undefined;

  constructor(
    files: readonly Source[],
    private readonly hosts: readonly GraphicsHost[],
    private readonly workspace: Workspace,
    private readonly sides: Sides,
  ) {
    const { graph } = workspace;
    const isHlsl = (source: Source): boolean => workspace.languageOf(source).id === "hlsl";
    this.names = new ShaderNames(files, isHlsl);
    const ties = new Map<Source, Map<GraphicsHost, string>>();
    for (const host of files.length > 0 ? hosts : []) {
      for (const [file, how] of this.names.tiesOf(host)) {
        cached(ties, file, () => new Map()).set(host, how);
        addTo(this.named, host, file);
      }
    }
    const isFile = new Set(files);
    const isIncluded = (file: Source): boolean => graph.includersOf(file).some((includer) => isFile.has(includer));
    // HLSL's variants are often files that set a macro and include the plain shader, which is compiled too.
    const mains = files.filter((file) => !isIncluded(file) || (isHlsl(file) && isCompiledAlone(file)));
    const inFiles = mains
      .filter((main) =>
        [...graph.reachedFrom(main)].some((each) =>
          mayMatter(() => (isHlsl(main) ? MAY_HAVE_BUFFER : DECLARES_BLOCK).test(scanText(each).code)),
        ),
      )
      .flatMap((main) => {
        // A host may name a file that the shader includes, to load that too.
        const own = [...graph.reachedFrom(main)].reverse().flatMap((each) => [...(ties.get(each) ?? [])]);
        return isHlsl(main) ? this.hlslShaderOf(main, new Map(own)) : this.shaderOf(main, new Map(own), files);
      });
    const inStrings = hosts.flatMap((host) => {
      const texts = host.shaderTexts;
      const ties = new Map([[host, "holds the shader's text"]]);
      return texts.flatMap((each) => {
        if (BUFFER_HEAD.test(each.text) && !showsGlsl(each)) return this.hlslShaderOf(each, ties);
        return DECLARES_BLOCK.test(each.text) ? this.shaderOf(each, ties, texts) : [];
      });
    });
    this.all = [...inFiles, ...inStrings];
  }

  /** The shaders' files that include a host's header themselves. */
  including(header: Source): Source[] {
    const { workspace } = this;
    return workspace.graph.includersOf(header).filter((each) => isShaderFile(each, workspace));
  }

  private shaderOf(source: Source, ties: Shader["ties"], companions: readonly Source[]): Shader[] {
    const { devices, devicesAreDefaults } = this.sides;
    const accepting = apisAccepting(this.workspace.graph.reachedFrom(source));
    const allowed = devicesAreDefaults ? accepting : accepting.filter((target) => devices.includes(target));
    const target = allowed.length > 1 ? this.apiOf([...ties.keys()]) : allowed[0];
    return target ? [{ source, target, ties, companions }] : [];
  }

  /** Direct3D, unless all shows Vulkan. A project that has both gives DXC the options that make the two agree, often out of sight. */
  private hlslShaderOf(source: Source, ties: Shader["ties"]): Shader[] {
    const { devices, devicesAreDefaults } = this.sides;
    const { hlslBuilds } = this.workspace.shaders;
    const tied = [...ties.keys()].map((host) => this.hlslApiOf(host)).filter((api) => api !== undefined);
    this.hlslApis ??= this.hosts.flatMap((host) => (host.isVendored ? [] : (this.hlslApiOf(host) ?? [])));
    const used = tied.length > 0 ? tied : this.hlslApis;
    const isForVulkan = used.length > 0 ? !used.includes(hlslD3d) : hlslBuilds.showsVulkan(source);
    const inOrder = isForVulkan ? [hlslVulkan, hlslD3d] : [hlslD3d, hlslVulkan];
    const possible = hlslBuilds.isForUnity(source) ? [hlslD3d] : inOrder;
    const target = possible.find((each) => devicesAreDefaults || devices.includes(each));
    return target ? [{ source, target, ties, companions: [] }] : [];
  }

  private hlslApiOf(host: GraphicsHost): Target | undefined {
    return (
      cached(this.hlslApiByHost, host, () => {
        if (DIRECT3D_WORDS.test(host.code)) return hlslD3d;
        return this.apisUsedBy(host).includes(glslVulkan) ? hlslVulkan : null;
      }) ?? undefined
    );
  }

  /** Vulkan unless the hosts show otherwise, since there every block has a layout. */
  private apiOf(tied: readonly GraphicsHost[]): Target {
    const own = unique(tied.flatMap((host) => this.apisUsedBy(host)));
    this.projectApis ??= this.apisOfProject();
    const used = own.length > 0 ? own : this.projectApis;
    return used.length === 1 && used[0] === glslOpengl ? glslOpengl : glslVulkan;
  }

  /** A copy of a windowing library has headers for every API, so headers count only where no other file shows one. */
  private apisOfProject(): Target[] {
    const usedBy = (hosts: readonly GraphicsHost[]): Target[] => unique(hosts.flatMap((host) => this.apisUsedBy(host)));
    const own = this.hosts.filter(({ isVendored }) => !isVendored);
    const inSources = usedBy(own.filter(({ source }) => !this.workspace.isHeader(source)));
    return inSources.length > 0 ? inSources : usedBy(own);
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
