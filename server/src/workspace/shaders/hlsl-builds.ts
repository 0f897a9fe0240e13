import type { HlslOptions, VulkanLayout } from "../../languages/hlsl/options";
import { bestBy, cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { kindOf } from "../languages/registry";
import { basename, dirname, extensionOf, isUnder, sharedFolderCount } from "../paths";
import { scanText } from "../text-scan";
import type { Workspace } from "../workspace";
import { shaderScriptsIn } from "./scripts";

/** What one script or host shows of how it has HLSL compiled. */
interface Shown extends HlslOptions {
  readonly path: string;
  readonly makesSpirv: boolean;
}

const COMPILES = /\b(?:dxc|fxc)(?![a-z])|_dxc_|FxCompile|D3DCompile|IDxcCompiler|[-/]T"?,? ?L?"?[a-z]{2,3}_[56]_\d/i;
const OPTION = /[-/]Zpr\b|PACK_MATRIX_ROW_MAJOR|PackMatrixRowMajor|enable-16bit-types|-fvk-use-|[-/]spirv\b/;
const UNITY_EXTENSION = /^\.(compute|cginc|shader|raytrace)$/;
const UNITY_WORDS = /\bCBUFFER_START\b|"(?:Packages\/com\.unity|Unity\w*\.cginc)/;

const shownBySource = new WeakMap<Source, Shown | null>();

/** Searches the project's scripts and hosts for the options that they give HLSL's compilers. Nothing is run. */
export class HlslBuilds {
  private all: readonly Shown[] | undefined;
  private shaderPaths: readonly string[] | undefined;
  private readonly withShaders = new Map<string, boolean>();
  private readonly nearestTo = new Map<string, readonly Shown[]>();

  constructor(private readonly workspace: Workspace) {}

  /** Those that the nearest files which compile shaders show. */
  optionsOf(main: Source): HlslOptions {
    if (this.isForUnity(main)) return { isForUnity: true };
    const near = this.near(main);
    return {
      isRowMajor: near.some(({ isRowMajor }) => isRowMajor),
      has16BitTypes: near.some(({ has16BitTypes }) => has16BitTypes),
      vulkanLayout: near.find(({ vulkanLayout }) => vulkanLayout)?.vulkanLayout,
    };
  }

  /** An option that the project shows may be meant for this shader, or only for others. These are its other builds. */
  otherOptionsOf(main: Source, isVulkan: boolean): HlslOptions[] {
    if (this.isForUnity(main)) return [];
    const own = this.optionsOf(main);
    const { shown } = this;
    // Where the project does not show how SPIR-V is made, any layout may be in use.
    const layouts: (VulkanLayout | undefined)[] = shown.some(({ makesSpirv }) => makesSpirv)
      ? unique([undefined, ...shown.map(({ vulkanLayout }) => vulkanLayout)])
      : ["dx", "gl", "scalar"];
    const otherLayouts = isVulkan ? layouts.filter((each) => each !== own.vulkanLayout) : [];
    return [
      ...(shown.some(({ isRowMajor }) => isRowMajor) ? [{ ...own, isRowMajor: !own.isRowMajor }] : []),
      ...(shown.some(({ has16BitTypes }) => has16BitTypes) ? [{ ...own, has16BitTypes: !own.has16BitTypes }] : []),
      ...otherLayouts.map((vulkanLayout) => ({ ...own, vulkanLayout })),
    ];
  }

  /** Whether the shader's own words, or the files that compile it, show that it is compiled for Vulkan. */
  showsVulkan(main: Source): boolean {
    if (this.isForUnity(main)) return false;
    const reached = [...this.workspace.graph.reachedFrom(main)];
    return this.near(main).some(({ makesSpirv }) => makesSpirv) || reached.some(({ text }) => text.includes("[[vk::"));
  }

  isForUnity({ file: { path }, text }: Source): boolean {
    if (UNITY_EXTENSION.test(extensionOf(path)) || UNITY_WORDS.test(text)) return true;
    return this.workspace.files.withName(`${basename(path)}.meta`).length > 0;
  }

  /** A file beside other shaders is theirs, unless this one lies under its folder too. */
  private near({ file }: Source): readonly Shown[] {
    const isAbove = ({ path }: Shown): boolean => isUnder(dirname(path), file.path);
    return cached(this.nearestTo, dirname(file.path), () =>
      bestBy(
        this.shown.filter((each) => isAbove(each) || !this.holdsShaders(dirname(each.path))),
        ({ path }) => sharedFolderCount(path, file.path),
      ),
    );
  }

  private holdsShaders(folder: string): boolean {
    this.shaderPaths ??= this.workspace.files.project.filter((path) => kindOf(path)?.language.id === "hlsl");
    return cached(this.withShaders, folder, () => this.shaderPaths?.some((path) => isUnder(folder, path)) === true);
  }

  private get shown(): readonly Shown[] {
    const { workspace } = this;
    if (!this.all) {
      const hosts = workspace.allSources.filter((source) => workspace.hasRole(source, "host"));
      this.all = [
        ...shaderScriptsIn(workspace.files).flatMap((script) => shownIn(script, false) ?? []),
        ...hosts.flatMap((host) => shownIn(host, true) ?? []),
      ];
    }
    return this.all;
  }
}

function shownIn(source: Source, isHost: boolean): Shown | null {
  return cached(shownBySource, source, () => {
    if (!OPTION.test(source.text) && !COMPILES.test(source.text)) return null;
    const text = isHost ? hostTextOf(source) : source.text.replace(/^\s*(?:#|::|rem\b).*|<!--[\s\S]*?-->/gim, "");
    if (!OPTION.test(text) && !COMPILES.test(text)) return null;
    return {
      path: source.file.path,
      makesSpirv: /(?<![\w/-])-spirv\b|-fvk-use-/.test(text),
      isRowMajor: /[-/]Zpr\b|PACK_MATRIX_ROW_MAJOR|PackMatrixRowMajor/.test(text),
      has16BitTypes: /enable-16bit-types/.test(text),
      vulkanLayout: /-fvk-use-(dx|gl|scalar)-layout/.exec(text)?.[1] as VulkanLayout | undefined,
    };
  });
}

/** Its code and its strings. A copy of the compiler's own header defines every option, and gives none. */
function hostTextOf(source: Source): string {
  if (/#\s*define\s+(?:DXC_ARG|D3DCOMPILE|D3D10_SHADER)_PACK_MATRIX_ROW_MAJOR/.test(source.text)) return "";
  const { code, strings } = scanText(source);
  return [code, ...strings].join("\n");
}
