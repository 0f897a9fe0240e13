import { type Assumption, mergeAssumptions, NO_ASSUMPTIONS, type Unresolved } from "../../model/certainty";
import type { BlockStorage, ShaderBlock, ShaderBody, ShaderStruct } from "../../model/shader";
import type { Token } from "../../model/token";
import type { CachedInclude, Produced } from "../../preprocessor/cached-include";
import { missingHeadersIn, ShaderUnit, statementsIn } from "../shader/unit";
import { type BlockDefaults, defaultsUnder, entryIn, isRowMajorIn, packingIn, storageOf } from "./block-qualifiers";
import { ADDRESS } from "./built-in-types";
import type { Qualifiers, RecordSyntax } from "./declarations";
import type { Statement } from "./splitter";
import { type Place, Symbols } from "./symbols";

/** Macros that only the compiler sets, so that their being undefined is no assumption. */
const COMPILER_MACRO = /^(VULKAN|GL_ES|GL_(core|es|compatibility)_profile|__cplusplus)$/;

const TAKES_BITS = /^(\w+BitsTo\w+|unpack\w+)$/;

/** A preprocessed GLSL shader with all that it includes. */
export class GlslUnit extends ShaderUnit {
  private readonly statements: readonly Produced<Statement>[];
  private readonly symbols: Symbols;
  private readonly defaults: Record<"uniform" | "buffer", BlockDefaults & { assumed?: readonly Assumption[] }>;

  constructor(
    root: CachedInclude<Statement>,
    isVulkan: boolean,
    private readonly expand: (block: Token) => Token[],
  ) {
    super([root], TAKES_BITS);
    this.symbols = new Symbols(missingHeadersIn(this.notes));
    this.defaults = defaultsUnder(isVulkan);
    this.statements = statementsIn(root);
    this.statements.forEach(({ item, assumed }, position) => {
      this.declare(item, { position, assumed: assumed.filter(({ macro }) => !COMPILER_MACRO.test(macro)) });
    });
  }

  protected codeTokens(): Token[] {
    const code = this.statements.filter(({ item }) => !("members" in item.declaration));
    return code
      .flatMap(({ item }) => item.tokens)
      .flatMap((each) => (each.kind === "block" ? this.expand(each) : each));
  }

  private declare({ declaration }: Statement, place: Place): void {
    const { symbols } = this;
    switch (declaration.kind) {
      case "struct": {
        const struct: ShaderStruct = { kind: "struct", ...this.recordOf(declaration, place, false) };
        this.structs.push(struct);
        symbols.declare(struct.name, place, { kind: "type", type: struct });
        break;
      }
      case "block": {
        const storage = storageOf(declaration.qualifiers);
        if (storage === "reference") symbols.declare(declaration.name.text, place, { kind: "type", type: ADDRESS });
        if (storage) this.blocks.push(this.blockOf(declaration, storage, place));
        break;
      }
      case "variables":
        for (const variable of declaration.variables.filter(({ qualifiers }) => qualifiers.words.has("const")))
          symbols.declare(variable.name.text, place, { kind: "constant", variable });
        break;
      case "qualifiers":
        this.applyQualifiers(declaration.qualifiers, declaration.name, place);
    }
  }

  private applyQualifiers(qualifiers: Qualifiers, name: Token | undefined, place: Place): void {
    const storage = storageOf(qualifiers);
    if (name && storage === "reference") this.symbols.declare(name.text, place, { kind: "type", type: ADDRESS });
    if (qualifiers.layout.some(({ id }) => id.startsWith("local_size_")))
      this.symbols.declare("gl_WorkGroupSize", place, { kind: "group size", qualifiers });
    if (name || !storage) return;
    const keyword = storage === "uniform" ? "uniform" : "buffer";
    const earlier = this.defaults[keyword];
    this.defaults[keyword] = {
      packing: packingIn(qualifiers) ?? earlier.packing,
      isRowMajor: isRowMajorIn(qualifiers) ?? earlier.isRowMajor,
      assumed: mergeAssumptions(earlier.assumed ?? NO_ASSUMPTIONS, place.assumed),
    };
  }

  private blockOf(syntax: RecordSyntax, storage: BlockStorage, { position, assumed }: Place): ShaderBlock {
    const { qualifiers } = syntax;
    const defaults = this.defaults[qualifiers.words.has("uniform") ? "uniform" : "buffer"];
    const own = packingIn(qualifiers) ?? (storage === "push" || storage === "shader record" ? "std430" : undefined);
    const [set, binding] = ["set", "binding"].map((id) => {
      const tokens = entryIn(qualifiers, id);
      return tokens && this.symbols.describe(tokens, position);
    });
    const place = { position, assumed: mergeAssumptions(assumed, defaults.assumed ?? NO_ASSUMPTIONS) };
    return {
      kind: "block",
      // glslang passes over `align` in a block that takes its packing from the defaults.
      ...this.recordOf(syntax, place, own !== undefined),
      storage,
      packing: syntax.problem ?? own ?? defaults.packing,
      isRowMajor: isRowMajorIn(qualifiers) ?? defaults.isRowMajor,
      isReadOnly: qualifiers.words.has("uniform") || qualifiers.words.has("readonly"),
      instance: syntax.instance?.text,
      slot: binding && `${set ?? 0} ${binding}`,
    };
  }

  private recordOf(syntax: RecordSyntax, place: Place, obeysAlign: boolean): Omit<ShaderStruct, "kind"> {
    let body: ShaderBody | Unresolved | undefined;
    return {
      name: syntax.name.text,
      span: syntax.name.span,
      end: syntax.end.span,
      memberNames: syntax.members.map(({ name }) => ({ name: name.text, span: name.span })),
      assumed: place.assumed,
      body: () => (body ??= this.symbols.bodyOf(syntax, place, obeysAlign)),
    };
  }
}
