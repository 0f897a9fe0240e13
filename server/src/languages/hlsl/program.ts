import { type Assumption, ifCertain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import type { BlockStorage, PackingName, ShaderBlock, ShaderBody, ShaderStruct } from "../../model/shader";
import { spell, type Token } from "../../model/token";
import type { Produced } from "../../preprocessor/cached-include";
import { CONSTANT_BUFFER, STRUCTURED_BUFFER } from "./built-in-types";
import { type Declaration, type EnumSyntax, type ScopeSyntax, withQualifiedNames } from "./declarations";
import { type Field, Members } from "./members";
import type { HlslOptions } from "./options";
import type { Statement } from "./splitter";
import { type Place, Symbols } from "./symbols";
import { type Prefix, readType, type TypeSyntax, type Variable } from "./variables";

export const LOOSE_VARIABLES = "$Globals";

/** Macros that only the compiler sets, so that their being undefined is no assumption. */
const COMPILER_MACRO = /^(__cplusplus|__spirv__|__SPIRV__)$/;
/** A function that may declare a buffer of its own, from a heap of descriptors, or load a struct from raw bytes. */
const MAY_DECLARE_BUFFER = /DescriptorHeap\b|\b(?:Load|Store)\s*</;

export interface ProgramSetting {
  readonly options: HlslOptions;
  readonly isVulkan: boolean;
  readonly missingHeaders: readonly string[];
  has16BitTypes(): boolean;
  packingFor(usual: PackingName): PackingName;
  expand(block: Token): Token[];
}

/** What a struct, a cbuffer or the whole program has gathered. */
interface Holder {
  readonly isStruct: boolean;
  readonly fields: Field[];
  problem: Unresolved | undefined;
}

/** The buffers and structs that one run of the compiler sees. */
export class HlslProgram {
  readonly blocks: ShaderBlock[] = [];
  readonly structs: ShaderStruct[] = [];
  /** The tokens of its functions and initialisers. */
  readonly code: (readonly Token[])[] = [];
  readonly symbols: Symbols;
  private readonly members: Members;
  private position = 0;
  private isRowMajor: boolean | undefined;
  private assumedOfOrder = NO_ASSUMPTIONS;

  constructor(
    statements: readonly Produced<Statement>[],
    private readonly setting: ProgramSetting,
  ) {
    this.symbols = new Symbols({ ...setting, isForUnity: setting.options.isForUnity ?? false });
    this.members = new Members(this.symbols, setting.options, setting.isVulkan);
    const loose: Holder = { isStruct: false, fields: [], problem: undefined };
    for (const { item, assumed } of statements) {
      const own = assumed.filter(({ macro }) => !COMPILER_MACRO.test(macro));
      for (const declaration of item.declarations) this.declare(declaration, loose, "", own);
    }
    this.addLooseVariables(loose);
  }

  private placeIn(scope: string, assumed: readonly Assumption[]): Place {
    const { isRowMajor, assumedOfOrder } = this;
    return { position: this.position++, scope, isRowMajor, assumed: mergeAssumptions(assumed, assumedOfOrder) };
  }

  private declare(declaration: Declaration, holder: Holder, scope: string, assumed: readonly Assumption[]): void {
    const place = this.placeIn(scope, assumed);
    switch (declaration.kind) {
      case "namespace":
        for (const each of declaration.body) this.declare(each, holder, `${scope}${declaration.name.text}::`, assumed);
        break;
      case "struct":
        this.declareStruct(declaration, place);
        break;
      case "cbuffer":
      case "tbuffer":
        this.declareBuffer(declaration, place);
        break;
      case "enum":
        this.declareEnum(declaration, place);
        break;
      case "interface":
        this.symbols.declare(declaration.name, place, { kind: "interface" });
        break;
      case "variables":
        for (const variable of declaration.variables) this.declareVariable(variable, holder, place);
        break;
      case "matrix order":
        this.isRowMajor = declaration.isRowMajor;
        this.assumedOfOrder = assumed;
        break;
      case "unreadable":
        holder.problem ??= new Unresolved(`cannot read the declaration '${spell(declaration.tokens.slice(0, 24))}'`);
        this.addCode(declaration.tokens, place);
        break;
      case "code":
        this.addCode(declaration.tokens, place);
    }
  }

  private holderOf({ kind, name, body, problem }: ScopeSyntax, { scope, assumed }: Place): Holder {
    const holder: Holder = { isStruct: kind === "struct", fields: [], problem };
    for (const each of body) this.declare(each, holder, holder.isStruct ? `${scope}${name.text}::` : scope, assumed);
    return holder;
  }

  private declareStruct(syntax: ScopeSyntax, place: Place): void {
    const { name, bases, end } = syntax;
    const { fields, problem } = this.holderOf(syntax, place);
    const inherited = bases.flatMap((base) => this.structs.findLast((each) => each.name === base.name) ?? []);
    const struct: ShaderStruct = {
      kind: "struct",
      name: place.scope + name.text,
      span: name.span,
      end: end.span,
      memberNames: [...inherited.flatMap(({ memberNames }) => memberNames), ...namesOf(fields)],
      assumed: place.assumed,
      body: once(() => problem ?? this.members.ofStruct(bases, fields, name.span, place)),
      hasSemantics: fields.some(({ variable }) => variable.hasSemantic),
    };
    this.structs.push(struct);
    // It is declared after its own members, so that it cannot hold itself.
    this.symbols.declare(name.text, this.placeIn(place.scope, place.assumed), { kind: "type", type: struct });
  }

  private declareBuffer(syntax: ScopeSyntax, place: Place): void {
    const { fields, problem } = this.holderOf(syntax, place);
    if (fields.length === 0 && !problem) return;
    this.blocks.push({
      ...this.blockAt(syntax.name, syntax.register, place),
      ...this.storedAs(syntax.kind === "tbuffer" ? "texture" : "constant", syntax),
      end: syntax.end.span,
      memberNames: namesOf(fields),
      body: once(() => problem ?? this.members.ofBuffer(fields, place)),
    });
  }

  private declareEnum(syntax: EnumSyntax, place: Place): void {
    if (syntax.name) this.symbols.declare(syntax.name, place, { kind: "enum", syntax });
    syntax.values.forEach(({ name }, index) => {
      for (const each of [name, `${syntax.name}::${name}`])
        this.symbols.declare(each, place, { kind: "enumerator", syntax, index });
    });
  }

  private declareVariable(variable: Variable, holder: Holder, place: Place): void {
    const { modifiers, attributes, name, initialiser } = variable;
    const { symbols } = this;
    if (initialiser) this.code.push(initialiser);
    if (modifiers.has("typedef")) {
      symbols.declare(name.text, place, { kind: "typedef", variable });
    } else if (modifiers.has("static") || modifiers.has("groupshared") || attributes.has("vk::constant_id")) {
      if (modifiers.has("static") && modifiers.has("const"))
        symbols.declare(name.text, place, { kind: "constant", variable });
    } else if (holder.isStruct) {
      holder.fields.push({ variable, place });
    } else if (ifCertain(() => symbols.isResource(variable.type, place))) {
      this.declareTemplate(name, symbols.withoutTypedefs(variable.type, place), variable, place);
    } else if (this.setting.isVulkan && attributes.has("vk::push_constant")) {
      const type = { name: "ConstantBuffer", args: [[name.copy("word", variable.type.name)]], text: "" };
      this.declareTemplate(name, type, variable, place);
    } else holder.fields.push({ variable, place });
  }

  /** `ConstantBuffer<T> name` or `StructuredBuffer<T> name`. Other resources have no layout. */
  private declareTemplate(name: Token, type: TypeSyntax, variable: Variable | undefined, place: Place): void {
    const [element] = type.args ?? [];
    const isArray = STRUCTURED_BUFFER.test(type.name);
    if (!element || !(isArray || CONSTANT_BUFFER.test(type.name))) return;
    const constantKind = type.name === "TextureBuffer" ? "texture" : "constant";
    this.blocks.push({
      ...this.blockAt(name, variable?.register, place),
      ...this.storedAs(isArray ? "structured" : constantKind, variable),
      isReadOnly: !isArray || type.name === "StructuredBuffer",
      isVariable: true,
      instance: name.text,
      body: once(() => this.members.ofTemplate(name, element, isArray, place)),
    });
  }

  private addCode(tokens: readonly Token[], place: Place): void {
    this.code.push(tokens);
    const body = tokens.at(-1);
    const mayDeclare = body?.detail?.contents?.some((part) =>
      MAY_DECLARE_BUFFER.test("start" in part ? part.source.text.slice(part.start, part.end) : part.text),
    );
    if (!body || !mayDeclare || tokens[0]?.text === "template") return;
    const inside = withQualifiedNames(ifCertain(() => this.setting.expand(body)) ?? []);
    inside.forEach((token, at) => {
      const isRaw = /^(Load|Store)$/.test(token.text) && inside[at - 1]?.text === ".";
      const read = isRaw || /Buffer$/.test(token.text) ? readType(inside, at) : undefined;
      const name = isRaw ? read?.type.args?.[0]?.[0] : read && inside[read.end];
      if (!read || name?.kind !== "word") return;
      this.declareTemplate(name, isRaw ? { ...read.type, name: "StructuredBuffer" } : read.type, undefined, place);
    });
  }

  private addLooseVariables({ fields, problem }: Holder): void {
    const [first] = fields;
    if (!first) return;
    const { name } = first.variable;
    const [missing] = this.setting.missingHeaders;
    const doubt = missing ? new Unresolved(`${missing} was not found, and may add variables to it`) : problem;
    const assumed = fields.reduce((all, { place }) => mergeAssumptions(all, place.assumed), NO_ASSUMPTIONS);
    const place = { ...first.place, assumed };
    this.blocks.push({
      ...this.blockAt(name, undefined, place),
      ...this.storedAs("constant", undefined),
      name: LOOSE_VARIABLES,
      isLoose: true,
      memberNames: namesOf(fields),
      body: once(() => doubt ?? this.members.ofLooseVariables(fields, place)),
    });
  }

  private blockAt(name: Token, register: string | undefined, { assumed }: Place) {
    return {
      kind: "block",
      name: name.text,
      span: name.span,
      end: name.span,
      memberNames: [{ name: name.text, span: name.span }],
      assumed,
      isRowMajor: false,
      isReadOnly: true,
      instance: undefined,
      slot: register?.toLowerCase().replace(/,space0$/, ""),
    } as const;
  }

  private storedAs(
    kind: "constant" | "texture" | "structured",
    prefix: Prefix | undefined,
  ): { storage: BlockStorage; packing: PackingName } {
    const { isVulkan, packingFor } = this.setting;
    const storage = kind === "structured" ? "storage" : "uniform";
    if (!isVulkan) return { storage, packing: kind === "structured" ? "structured packing" : "cbuffer packing" };
    const packing = packingFor("relaxed std430");
    const attributes = [...(prefix?.attributes.keys() ?? [])];
    if (attributes.includes("vk::push_constant")) return { storage: "push", packing };
    if (attributes.some((each) => each.startsWith("vk::shader_record"))) return { storage: "shader record", packing };
    const hasRows = kind === "constant" || (kind === "texture" && this.setting.options.vulkanLayout === "dx");
    return { storage, packing: hasRows ? packingFor("relaxed std140") : packing };
  }
}

function namesOf(fields: readonly Field[]): ShaderStruct["memberNames"] {
  return fields.map(({ variable: { name } }) => ({ name: name.text, span: name.span }));
}

function once(compute: () => ShaderBody | Unresolved): () => ShaderBody | Unresolved {
  let body: ShaderBody | Unresolved | undefined;
  return () => (body ??= compute());
}
