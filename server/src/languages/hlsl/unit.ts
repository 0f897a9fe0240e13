import { uniqueBy } from "../../model/collections";
import type { PackingName } from "../../model/shader";
import { spanKey } from "../../model/source";
import type { Token } from "../../model/token";
import type { CachedInclude } from "../../preprocessor/cached-include";
import { missingHeadersIn, ShaderUnit, statementsIn } from "../shader/unit";
import { NARROW_NAMES } from "./built-in-types";
import { type HlslOptions, VULKAN_PACKINGS } from "./options";
import { HlslProgram } from "./program";
import type { Statement } from "./splitter";

type Root = CachedInclude<Statement>;

const TAKES_BITS = /^(as(u?int|float)(16)?|asdouble|f16tof32)$/;

/** A preprocessed HLSL file with all that it includes. One of Unity's has a program for each pass. */
export class HlslUnit extends ShaderUnit {
  private readonly programs = new Map<Root, HlslProgram>();
  private namesNarrowType: boolean | undefined;

  constructor(
    roots: readonly Root[],
    private readonly options: HlslOptions,
    isVulkan: boolean,
    private readonly expand: (root: Root, block: Token) => Token[],
  ) {
    super(roots, TAKES_BITS);
    const missingHeaders = missingHeadersIn(this.notes);
    for (const root of roots) {
      const program = new HlslProgram(statementsIn(root), {
        options,
        isVulkan,
        missingHeaders,
        has16BitTypes: () => this.has16BitTypes,
        packingFor: (usual) => this.packingFor(usual),
        expand: (block) => expand(root, block),
      });
      this.programs.set(root, program);
    }
    // What several passes include is listed once.
    const programs = [...this.programs.values()];
    const placeOf = ({ span, name }: (typeof this.blocks | typeof this.structs)[number]) => `${spanKey(span)} ${name}`;
    const [blocks, structs] = [programs.flatMap(({ blocks }) => blocks), programs.flatMap(({ structs }) => structs)];
    for (const block of uniqueBy(blocks, placeOf)) this.blocks.push(block);
    for (const struct of uniqueBy(structs, placeOf)) this.structs.push(struct);
  }

  override packingFor(usual: PackingName): PackingName {
    const { vulkanLayout } = this.options;
    return (vulkanLayout && VULKAN_PACKINGS[vulkanLayout][usual]) ?? usual;
  }

  protected codeTokens(): Token[] {
    return [...this.programs].flatMap(([root, { code }]) =>
      code.flat().flatMap((each) => (each.kind === "block" ? this.expand(root, each) : each)),
    );
  }

  private get has16BitTypes(): boolean {
    const isNamed = (): boolean =>
      [...this.programs].some(([root, { symbols }]) => {
        const words = new Set(statementsIn(root).flatMap(({ item }) => item.tokens.map(({ text }) => text)));
        return NARROW_NAMES.some((name) => !symbols.has(name) && (words.has(name) || this.uses(name)));
      });
    this.namesNarrowType ??= this.options.has16BitTypes || isNamed();
    return this.namesNarrowType;
  }
}
