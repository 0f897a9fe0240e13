import { TypeReader } from "../../../extract/csharp/types";
import { nameOf } from "../../../languages/csharp/syntax";
import { type Code, lastWordOf, nodesAround } from "../../../languages/csharp/tree";
import { unique } from "../../../model/collections";
import type { Span } from "../../../model/source";
import { elementOf } from "../../../semantics/csharp/members";
import type { CsType } from "../../../semantics/csharp/types";
import type { DotnetTarget } from "../../../targets/dotnet";
import { solutionOf } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { Origins, type Site } from "./origins";
import { tokenBeside } from "./references";
import { argumentFor, Routines } from "./routines";

/** A number that is the same however it is reached. */
export interface Size {
  readonly value: number;
  /** Set where it is just the size of one type. */
  readonly of?: CsType;
}

const DEEPEST_SUM = 24;
const OPERATORS: Readonly<Record<string, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => Math.trunc(left / right),
  "<<": (left, right) => left << right,
};

/** The sizes, names and types that C# expressions stand for, on one runtime. Ask within `Origins.ask`. */
export class Values {
  readonly origins: Origins;
  private readonly types: TypeReader;

  constructor(workspace: Workspace, target: DotnetTarget) {
    const solution = solutionOf(workspace, target);
    this.origins = new Origins(new Routines(workspace, solution));
    this.types = new TypeReader(solution, target);
  }

  sizeAt(site: Site, depth = 0): Size | undefined {
    const all = depth < DEEPEST_SUM ? this.origins.of(site).map((origin) => this.ownSizeAt(origin, depth)) : [];
    const [first] = all;
    return first && all.every((each) => each?.value === first.value) ? first : undefined;
  }

  /** `passesOn` matches the library's functions whose result stands for their argument. */
  textAt(site: Site, passesOn: RegExp, depth = 0): string | undefined {
    const texts = this.origins.of(site).map((origin) => {
      const { code, reader } = origin;
      const [name, argument] = code.kind === "call" ? [lastWordOf(code.callee)?.text ?? "", code.args[0]?.value] : [""];
      const word = name === "nameof" ? lastWordOf(argument) : undefined;
      if (word) return nameOf(word);
      if (argument && passesOn.test(name) && depth < DEEPEST_SUM)
        return this.textAt({ ...origin, code: argument }, passesOn, depth + 1);
      const constant = reader.constantOf(code);
      return typeof constant === "string" ? constant : undefined;
    });
    return unique(texts).length === 1 ? texts[0] : undefined;
  }

  /** The types of the items that an array, a list or a native array may have. */
  itemTypesAt(site: Site): CsType[] {
    return this.origins
      .of(site, (each) => writtenItemTypeOf(each) !== undefined)
      .flatMap((origin) => this.withArguments(writtenItemTypeOf(origin), origin) ?? []);
  }

  /** The type whose size an expression is, though that size may not be known. */
  measuredAt(site: Site): CsType | undefined {
    const { code, reader } = site;
    if (code.kind === "sizeof") return this.withArguments(reader.typeNamed(code.type, code), site);
    if (code.kind !== "call" || lastWordOf(code.callee)?.text !== "SizeOf") return undefined;
    const [stated] = reader.typeArgumentsOf(code.callee);
    const value = code.args[0]?.value;
    if (stated || !value) return this.withArguments(stated, site);
    const isType = (each: Code): boolean => each.kind === "typeof";
    const [named, other] = this.origins.of({ ...site, code: value }, (each) => isType(each.code));
    if (named?.code.kind === "typeof" && !other)
      return this.withArguments(named.reader.typeNamed(named.code.type, named.code), named);
    return this.withArguments(reader.typeOf(value), site);
  }

  private ownSizeAt(site: Site, depth: number): Size | undefined {
    const { code, reader } = site;
    const measured = this.measuredAt(site);
    if (measured) {
      const holder = code.kind === "call" && code.callee.kind === "member" ? lastWordOf(code.callee.object) : undefined;
      // With `using static`, a bare `SizeOf` may be either.
      const [managed, marshalled] = this.bytesOf(measured);
      const isManaged = code.kind === "sizeof" || (holder && holder.text !== "Marshal");
      const agreed = holder || managed === marshalled ? marshalled : undefined;
      const value = isManaged ? managed : agreed;
      return value === undefined ? undefined : { value, of: measured };
    }
    const constant = reader.constantOf(code);
    if (typeof constant === "object") return { value: Number(constant.value) };
    const apply = code.kind === "operation" && code.operands.length > 1 ? OPERATORS[code.operator] : undefined;
    if (code.kind !== "operation" || !apply) return undefined;
    const values = code.operands.map((operand) => this.sizeAt({ ...site, code: operand }, depth + 1)?.value);
    const value = values.every((each) => each !== undefined) ? values.reduce(apply) : undefined;
    return value !== undefined && Number.isFinite(value) ? { value } : undefined;
  }

  private bytesOf(type: CsType): [managed: number | undefined, marshalled: number | undefined] {
    const fact = this.types.of(type);
    if (fact.kind === "integer" || fact.kind === "float") return [fact.bytes, fact.countedBytes ?? fact.bytes];
    const extent = fact.kind === "class" ? this.types.extentOf(fact) : undefined;
    return [extent?.bytes, extent?.countedBytes];
  }

  /** For a method's type parameter, the type that its caller gives or implies. */
  private withArguments(type: CsType | undefined, site: Site): CsType | undefined {
    if (type?.kind !== "unknown") return type;
    const name = type.isParameter ? (type.why.missingName ?? "") : "";
    const routine = nodesAround(site.code).find(
      (code) => code.kind === "function" && code.typeParameters.includes(name),
    );
    if (routine?.kind !== "function") return this.onlyArgumentFor(name, site);
    const { call, at } = this.origins.callerOf(site, routine);
    const written = call.code.kind === "call" ? call.reader.typeArgumentsOf(call.code.callee) : [];
    const stated = written[routine.typeParameters.indexOf(name)];
    if (stated) return this.withArguments(stated, at(call.code));
    const parameter = routine.parameters.find(({ type }) => type?.some(({ text }) => text === name));
    const given = parameter && argumentFor(parameter, call);
    if (!given) return undefined;
    if (parameter.type?.length === 1) return this.withArguments(call.reader.typeOf(given), at(given));
    const [only, other] = unique(this.itemTypesAt(at(given)));
    return other ? undefined : only;
  }

  /** For a class's type parameter, the type that the project gives it, if it gives only one. */
  private onlyArgumentFor(parameter: string, { code, reader }: Site): CsType | undefined {
    const [part] = reader.scopeOf(code.first).type?.definition.parts ?? [];
    if (part?.typeParameters.length !== 1 || part.typeParameters[0] !== parameter) return undefined;
    const given = this.origins.routines.mentionsOf(nameOf(part.name)).flatMap((mention) => {
      const [open, argument, close] = [1, 2, 3].map((step) => tokenBeside(mention, step));
      if (open?.text !== "<" || !argument || argument.text === parameter) return [];
      return [close?.text.startsWith(">") ? mention.expressions.typeNamed([argument]) : undefined];
    });
    return unique(given).length === 1 && given[0]?.kind !== "unknown" ? given[0] : undefined;
  }
}

/** Unity's native containers are not in sight, so their argument is read from the text. */
function writtenItemTypeOf({ code, reader }: Site): CsType | undefined {
  const type = reader.typeOf(code);
  const element = type && elementOf(type);
  if (element) return element;
  const local = code.kind === "name" && code.local?.kind === "variable" ? code.local.type : undefined;
  const tokens = code.kind === "new" ? code.type : local;
  const open = tokens?.findIndex(({ text }) => text === "<") ?? -1;
  if (tokens && /^Native(Array|List|Slice)$/.test(tokens[open - 1]?.text ?? ""))
    return reader.typeNamed(tokens.slice(open + 1, -1), code);
  const givesArray =
    code.kind === "call" && /^(GetData|Reinterpret|GetRawTextureData)$/.test(lastWordOf(code.callee)?.text ?? "");
  return givesArray ? reader.typeArgumentsOf(code.callee)[0] : undefined;
}

export function spanOf({ first, last }: Code): Span {
  return {
    file: first.file,
    offset: first.span.offset,
    length: last.span.offset + last.span.length - first.span.offset,
  };
}
