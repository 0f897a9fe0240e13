import { splitList } from "../../expressions/angles";
import { LIMITS } from "../../model/limits";
import type {
  Access,
  Declaration,
  Declarator,
  Declarators,
  EnumSyntax,
  Language,
  RecordSyntax,
  TagKeyword,
  TypeSyntax,
} from "../../model/syntax";
import { closerOf, findOutsideBrackets, insideBrackets, splitAtCommas, type Token } from "../../model/token";
import { onType, readAttributeRun } from "./attributes";
import { isConstexpr, NO_STORAGE, readNonData, readUsing, withoutAccessLabels } from "./cpp-members";
import { readDeclarators } from "./declarators";
import { declaredWords } from "./declared-words";
import type { Form, Grammar } from "./grammar";
import { isAssertionKeyword, keywordOf } from "./keywords";
import { namespacesOpenedBy } from "./namespace-heads";
import { cannotRead, looksLikeMacro, Unreadable, unknownMacro, unsupported } from "./problems";
import { isDefinition, readSpecifiers, type TagSpecifier } from "./specifiers";
import { Splitter } from "./splitter";
import { type Members, readTag } from "./tags";
import { readTemplateHead } from "./template-heads";

interface KnownParameter {
  readonly declaration: Declarators;
  readonly declarator: Declarator;
  readonly nameAt: number;
}

/** Written out, since a spread makes a larger object, and slowly. */
function refitted(known: KnownParameter, start: Token, name: Token | undefined, isParameter: boolean): Declarators {
  const { base, isTypedef, isStatic, isConstant, addressSpace, attributes } = known.declaration;
  const { head, type, typeText, attributes: own, bitWidth, initialiser } = known.declarator;
  const declarators = [{ name, head, start, type, typeText, attributes: own, bitWidth, initialiser }];
  return {
    kind: "declarators",
    start,
    base,
    declarators,
    isTypedef,
    isStatic,
    isConstant,
    addressSpace,
    attributes,
    isParameter,
  };
}

/** Turns one declaration's tokens into syntax. It accepts only shapes that it knows; the rest is `unreadable`. */
export class DeclarationReader {
  private depth = 0;
  private readonly parameters = new Map<string, KnownParameter>();
  /** Keyed by keyword, so that recovering from a failure does not read a body again at every level. */
  private readonly tags = new WeakMap<Token, { tokens: readonly Token[]; index: number; read: TagSpecifier }>();

  constructor(
    readonly language: Language,
    private readonly grammar: Grammar,
  ) {}

  declaration(tokens: readonly Token[]): Declaration {
    return this.templated(tokens, (own) => this.readOuter(own));
  }

  /** Kernels repeat their parameters, so each text is read once, and only the name's place is fitted to the caller's. */
  parameter(tokens: readonly Token[], isParameter = false): Declaration {
    let text = "";
    for (const token of tokens) text += `${token.text} `;
    const known = this.parameters.get(text);
    const start = tokens[0];
    if (known && start) return refitted(known, start, tokens[known.nameAt], isParameter);
    const declaration = this.recovering(tokens, () => this.declarators(tokens, "single"));
    if (declaration.kind !== "declarators") return declaration;
    const [declarator] = declaration.declarators;
    if (declarator && !text.includes("{")) {
      const nameAt = declarator.name ? tokens.indexOf(declarator.name) : -1;
      this.parameters.set(text, { declaration, declarator, nameAt });
    }
    return isParameter ? { ...declaration, isParameter } : declaration;
  }

  typeDeclarator(tokens: readonly Token[]): Declarator | undefined {
    const declaration = this.parameter(tokens);
    const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
    return declarator?.name ? undefined : declarator;
  }

  typeName(tokens: readonly Token[]): TypeSyntax {
    return this.typeDeclarator(tokens)?.type ?? { kind: "unknown", problem: cannotRead(tokens).problem };
  }

  tag(tokens: readonly Token[], index: number, keyword: TagKeyword): TagSpecifier {
    const token = tokens[index] as Token;
    const known = this.tags.get(token);
    // A macro that repeats an argument puts the same token in two places.
    if (known?.tokens === tokens && known.index === index) return known.read;
    const read = readTag(tokens, index, keyword, this);
    if (isDefinition(read.type)) this.tags.set(token, { tokens, index, read });
    return read;
  }

  members(body: readonly Token[], className: string | undefined, initial: Access): Members {
    const parts = new Splitter(this.language, (tokens) => tokens).splitAll(body);
    if (this.language !== "cpp") return { members: parts.map((tokens) => this.declaration(tokens)), access: [] };
    const access: Access[] = [];
    const members = parts.map((tokens) => {
      const { rest, label } = withoutAccessLabels(tokens);
      access.push(label ?? access.at(-1) ?? initial);
      return this.templated(rest, (own) => this.readClassMember(own, className));
    });
    return { members, access };
  }

  private templated(tokens: readonly Token[], read: (own: readonly Token[]) => Declaration): Declaration {
    const head = this.language === "cpp" ? readTemplateHead(tokens) : undefined;
    const own = head ? tokens.slice(head.end) : tokens;
    const declaration = this.recovering(own, () => read(own));
    return head
      ? { kind: "template", parameters: head.parameters, isConstrained: head.isConstrained, declaration }
      : declaration;
  }

  private readOuter(tokens: readonly Token[]): Declaration {
    const mayRun = this.language === "cpp" && tokens.at(-1)?.kind === "block" && isConstexpr(tokens);
    return (mayRun ? readNonData(tokens, undefined)?.declaration : undefined) ?? this.readDeclaration(tokens);
  }

  private readClassMember(tokens: readonly Token[], className: string | undefined): Declaration {
    const isOther = isAssertionKeyword(tokens[0]?.text) || tokens[0]?.text === "using";
    const nonData = isOther ? undefined : readNonData(tokens, className);
    const heading = nonData?.heading && this.readDeclaration(nonData.heading);
    const isData = heading?.kind === "declarators" && heading.declarators.some(({ type }) => type.kind !== "function");
    return nonData && !isData ? nonData.declaration : this.readDeclaration(tokens);
  }

  private readDeclaration(tokens: readonly Token[]): Declaration {
    const [first, second] = tokens[0]?.text === "__extension__" ? tokens.slice(1) : tokens;
    if (first && isAssertionKeyword(first.text) && second?.text === "(") {
      const open = tokens.indexOf(second);
      if (closerOf(tokens, open) !== tokens.length - 1) throw cannotRead(tokens);
      const split = this.language === "cpp" ? splitList : splitAtCommas;
      return { kind: "assertion", start: first, condition: split(insideBrackets(tokens, open))[0] ?? [] };
    }
    if (this.language !== "cpp") return this.declarators(tokens, "list");
    // An explicit instantiation, or a concept.
    if (first?.text === "template" || second?.text === "template" || first?.text === "concept") return NO_STORAGE;
    const names = namespacesOpenedBy(tokens);
    if (names.length > 0) return { kind: "namespace", names };
    return readUsing(tokens) ?? (first?.text === "using" ? this.alias(tokens) : this.declarators(tokens, "list"));
  }

  /** `using Name = type`, as the typedef that it equals. */
  private alias(tokens: readonly Token[]): Declarators {
    const { attributes, end } = readAttributeRun(tokens, 2, "cpp");
    const typedef = this.declarators(tokens.slice(end + 1), "single");
    const [declarator] = typedef.declarators;
    if (!declarator || declarator.name || tokens[end]?.text !== "=") throw cannotRead(tokens);
    if (declarator.type.kind === "record") declarator.type.typedefName = tokens[1];
    const named = { ...declarator, name: tokens[1], attributes: [...attributes, ...onType(declarator.attributes)] };
    return { ...typedef, isTypedef: true, declarators: [named] };
  }

  private declarators(tokens: readonly Token[], form: Form): Declarators {
    const start = tokens[0];
    if (!start) throw cannotRead(tokens);
    const specifiers = readSpecifiers(tokens, this);
    const declarators = readDeclarators(tokens, specifiers, form, this.language, this.grammar);
    const { base, isTypedef, isStatic, isConstant, addressSpace, attributes } = specifiers;
    if (base.kind === "record") nameAndVet(base, declarators, isTypedef);
    return { kind: "declarators", start, base, declarators, isTypedef, isStatic, isConstant, addressSpace, attributes };
  }

  private recovering(tokens: readonly Token[], read: () => Declaration): Declaration {
    const tooDeep = this.depth >= LIMITS.nesting;
    this.depth++;
    try {
      if (tooDeep) throw unsupported(`declarations that nest more than ${LIMITS.nesting} deep`);
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const { problem } = error;
      const isTypedef =
        findOutsideBrackets(tokens, 0, ({ text }) => text === "typedef" || text === "using") < tokens.length;
      const definitions = tooDeep ? [] : this.definitionsIn(tokens);
      for (const definition of definitions) definition.problem ??= problem;
      return { kind: "unreadable", problem, names: declaredWords(tokens, this.language), isTypedef, definitions };
    } finally {
      this.depth--;
    }
  }

  private definitionsIn(tokens: readonly Token[]): (RecordSyntax | EnumSyntax)[] {
    const definitions: (RecordSyntax | EnumSyntax)[] = [];
    const lastBrace = tokens.findLastIndex(({ text }) => text === "{");
    for (let index = 0; index < lastBrace; index++) {
      const keyword = keywordOf(tokens[index]?.text, this.language);
      if (keyword?.role !== "tag") continue;
      try {
        const { type, end } = this.tag(tokens, index, keyword.keyword);
        if (isDefinition(type)) definitions.push(type);
        index = end - 1;
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
      }
    }
    return definitions;
  }
}

/** Gives a record its typedef's name, and checks that what follows its closing brace is not a macro. */
function nameAndVet(record: RecordSyntax, declarators: readonly Declarator[], isTypedef: boolean): void {
  const [first] = declarators;
  if (isTypedef) record.typedefName = declarators.find(({ type }) => type === record)?.name;
  if (!first?.name || !looksLikeMacro(first.name)) return;
  if (first.type.kind === "function") throw unknownMacro(first.name);
  if (isTypedef || first.type !== record || first.initialiser || declarators.length > 1) return;
  if (/pack|align/i.test(first.name.text) && !/packet|package/i.test(first.name.text)) throw unknownMacro(first.name);
  record.doubtfulVariable = first.name.text;
}
