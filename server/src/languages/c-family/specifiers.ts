import { ANY_TEMPLATE, readQualifiedName } from "../../expressions/names";
import { cached } from "../../model/collections";
import type {
  Attribute,
  EnumSyntax,
  Language,
  RecordSyntax,
  Signedness,
  TagKeyword,
  TypeSyntax,
} from "../../model/syntax";
import { insideBrackets, spell, type Token } from "../../model/token";
import type { AddressSpace, ScalarName } from "../../model/types";
import { readAttributes } from "./attributes";
import { type Keyword, keywordOf, qualifierOf } from "./keywords";
import { cannotRead, unknownMacro } from "./problems";

export interface Specifiers {
  readonly base: TypeSyntax;
  readonly text: string;
  readonly attributes: readonly Attribute[];
  readonly isTypedef: boolean;
  readonly isStatic: boolean;
  readonly isConstant: boolean;
  readonly addressSpace: AddressSpace | undefined;
  /** Where the declarators start. */
  readonly end: number;
}

export interface TagSpecifier {
  readonly type: TypeSyntax;
  readonly text: string;
  readonly end: number;
}

/** The parts of the front end that a specifier can nest. */
export interface NestedReaders {
  readonly language: Language;
  tag(tokens: readonly Token[], index: number, keyword: TagKeyword): TagSpecifier;
  typeName(tokens: readonly Token[]): TypeSyntax;
}

/** Keyed by the words that matter, in alphabetical order. */
const SCALARS = new Map<string, ScalarName>([
  ["", "int"],
  ["bool", "bool"],
  ["char", "char"],
  ["short", "short"],
  ["long", "long"],
  ["long long", "long long"],
  ["__int128", "__int128"],
  ["float", "float"],
  ["double", "double"],
  ["double long", "long double"],
]);

interface ScalarSpelling {
  readonly key: string;
  readonly sign: Signedness;
  readonly isComplex: boolean;
}

const scalarSpellings = new Map<string, ScalarSpelling>();

function readScalarWords(text: string): ScalarSpelling {
  const words = text.split(" ");
  const key = words.filter((word) => !["", "signed", "unsigned", "int", "_Complex"].includes(word)).sort();
  const sign = (["unsigned", "signed"] as const).find((word) => words.includes(word));
  return { key: key.join(" "), sign, isComplex: words.includes("_Complex") };
}

export function isDefinition(type: TypeSyntax): type is RecordSyntax | EnumSyntax {
  return type.kind === "record" || type.kind === "enum";
}

/** Reads the specifiers at the start of a declaration, in whatever order they come. */
export function readSpecifiers(tokens: readonly Token[], nested: NestedReaders): Specifiers {
  return new SpecifierReader(tokens, nested).read();
}

class SpecifierReader {
  private index = 0;
  private type: TypeSyntax | undefined;
  /** The word that was taken for a typedef's name. */
  private typeWord: Token | undefined;
  private addressSpace: AddressSpace | undefined;
  private qualifiers = 0;
  private attributes: Attribute[] = [];
  /** Each with a space in front. */
  private scalarWords = "";
  private text = "";
  private readonly roles: Keyword["role"][] = [];

  constructor(
    private readonly tokens: readonly Token[],
    private readonly nested: NestedReaders,
  ) {}

  read(): Specifiers {
    while (this.readOne());
    // In C they matter only on an aligned typedef, whose alignment gcc then drops in an array.
    const isAlignedTypedef = (): boolean =>
      this.roles.includes("typedef") && this.tokens.some(({ text }) => /^(__)?aligned(__)?$/.test(text));
    const qualifiers = this.nested.language === "cpp" || (this.qualifiers && isAlignedTypedef()) ? this.qualifiers : 0;
    const plain = this.combined();
    const type = qualifiers && !isDefinition(plain) ? { ...plain, qualifiers } : plain;
    return {
      base: this.roles.includes("atomic") ? { kind: "atomic", of: type } : type,
      text: this.text,
      attributes: this.attributes,
      isTypedef: this.roles.includes("typedef"),
      isStatic: this.roles.includes("static"),
      isConstant: this.roles.includes("constant") || this.addressSpace === "constant",
      addressSpace: this.addressSpace,
      end: this.index,
    };
  }

  private readOne(): boolean {
    const { tokens, index } = this;
    const token = tokens[index];
    const attribute = readAttributes(tokens, index, this.nested.language);
    if (attribute) {
      this.attributes.push(...attribute.attributes);
      this.index = attribute.end;
      return true;
    }
    const keyword = keywordOf(token?.text, this.nested.language);
    if (token && keyword && keyword.role !== "attribute") this.readKeyword(token, keyword);
    else if (token?.kind === "string" && tokens[index - 1]?.text === "extern") this.index++;
    else return !this.type && this.scalarWords.length === 0 && this.readName();
    return true;
  }

  private readKeyword(token: Token, keyword: Keyword): void {
    const { tokens, index } = this;
    if (keyword.role === "tag") {
      const { type, text, end } = this.nested.tag(tokens, index, keyword.keyword);
      // Unlike a GNU attribute, a `__declspec` in front of the keyword belongs to the type that it defines.
      if (isDefinition(type) || (type.kind === "tag" && end === tokens.length)) {
        type.attributes.push(...this.attributes.filter(({ spelling }) => spelling === "declspec"));
        this.attributes = this.attributes.filter(({ spelling }) => spelling !== "declspec");
      }
      this.setType(type, text, end);
      return;
    }
    if (tokens[index + 1]?.text === "(" && ["atomic", "typeof", "bit-int"].includes(keyword.role)) {
      const inside = insideBrackets(tokens, index + 1);
      const end = index + inside.length + 3;
      const operand = token.text === "__underlying_type" ? tokens.slice(index, end) : inside;
      this.setType(this.bracketedType(keyword, operand), spell(tokens.slice(index, end)), end);
      return;
    }
    if (keyword.role === "scalar") this.scalarWords += ` ${keyword.word}`;
    if (keyword.role === "address-space") this.addressSpace = keyword.space;
    if (keyword.role === "scalar" || keyword.role === "atomic") this.addText(token.text);
    this.qualifiers |= qualifierOf(token.text);
    this.roles.push(keyword.role);
    this.index++;
  }

  private bracketedType({ role }: Keyword, inside: readonly Token[]): TypeSyntax {
    if (role === "atomic") return { kind: "atomic", of: this.nested.typeName(inside) };
    return role === "typeof"
      ? { kind: "typeof", operand: inside }
      : { kind: "bit-int", width: inside, sign: undefined };
  }

  private readName(): boolean {
    const { tokens, index } = this;
    const read = readQualifiedName(tokens, index, this.nested.language === "cpp" ? ANY_TEMPLATE : undefined);
    if (!read) return false;
    const own = tokens.slice(index, read.end);
    this.setType({ kind: "name", name: read.name }, spell(own), read.end);
    this.typeWord = own.findLast(({ text }) => text === read.name.name);
    return true;
  }

  private setType(type: TypeSyntax, text: string, end: number): void {
    if (this.type) throw this.twoTypes();
    this.type = type;
    this.addText(text);
    this.index = end;
  }

  private addText(text: string): void {
    this.text = this.text === "" ? text : `${this.text} ${text}`;
  }

  private combined(): TypeSyntax {
    const { type, scalarWords } = this;
    if (type && scalarWords === "") return type;
    const { key, sign, isComplex } = cached(scalarSpellings, scalarWords, () => readScalarWords(scalarWords));
    if (type?.kind === "bit-int" && key === "") return { ...type, sign };
    if (type) throw this.twoTypes();
    if (key === "void") return { kind: "void" };
    const name = scalarWords === " _Complex" ? "double" : SCALARS.get(key);
    if (!name || scalarWords === "") throw cannotRead(this.tokens);
    return isComplex ? { kind: "complex", of: { kind: "scalar", name, sign } } : { kind: "scalar", name, sign };
  }

  private twoTypes(): unknown {
    return this.typeWord ? unknownMacro(this.typeWord) : cannotRead(this.tokens);
  }
}
