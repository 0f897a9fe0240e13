import {
  type ClassFact,
  type ClassType,
  type ExtentFact,
  type FieldFact,
  isNumber,
  type MethodFact,
  type NumberFact,
  type Place,
  type TypeFact,
  UNKNOWN_TYPE,
} from "../../index/types";
import { membersOf, parametersIn } from "../../languages/csharp/members";
import { type MemberSyntax, nameOf, type Typed } from "../../languages/csharp/syntax";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Token } from "../../model/token";
import { BITS, isSignedName } from "../../semantics/csharp/integers";
import { elementOf, valueTypeOf } from "../../semantics/csharp/members";
import { baseOf, lineageOf, typeNamed, typeOf, withoutEnum } from "../../semantics/csharp/names";
import { scopeIn } from "../../semantics/csharp/scope";
import { storageOf } from "../../semantics/csharp/storage";
import { type CsType, type Instance, isNamed, type PrimitiveName } from "../../semantics/csharp/types";
import type { DotnetTarget } from "../../targets/dotnet";
import type { Solution } from "../../workspace/dotnet/solution";

export const TEXT: TypeFact = { kind: "text" };
export const INT: TypeFact = { kind: "integer", bytes: 4, isSigned: true };
/** The field that stands for the part of an object which is of a library's class. */
export const LIBRARY_BASE = "(base)";

/** The structs of libraries that stand for a number, an address or a handle. */
const PLAIN_STRUCTS: Readonly<Record<string, PrimitiveName | "library" | "unknown">> = {
  "ManagedCuda.BasicTypes.SizeT": "nuint",
  "ManagedCuda.BasicTypes.CUdeviceptr": "nint",
  "System.Runtime.InteropServices.GCHandle": "library",
  "System.Nullable": "unknown",
};

export function placeOf({ span: { file, offset, length } }: Token): Place {
  return { path: file.path, offset, length };
}

export function libraryType(name: string, args: readonly TypeFact[] = []): TypeFact {
  return { kind: "library", name, space: "", args };
}

/** Whether the project's own code says what a type does. A library that is known stays one where its source is in sight. */
export function isOwn(type: CsType | undefined): type is Instance {
  if (type?.kind !== "named" || type.isBuiltIn || type.keyword === "enum" || type.keyword === "delegate") return false;
  const { compilation, parts, typeParameters } = type.definition;
  const [{ namespace, name, file }] = parts;
  return !compilation.library.find(namespace.name, nameOf(name), typeParameters.length, file.file);
}

/** A variable of such a type holds a value of any other, which keeps its own type. */
export function isBox(type: CsType | undefined): boolean {
  return isNamed(type, "System.Object");
}

export function isStatic({ modifiers }: Pick<MemberSyntax, "modifiers">): boolean {
  return modifiers.has("static") || modifiers.has("const");
}

export function isVirtual({ modifiers }: Pick<MemberSyntax, "modifiers">, owner: Instance): boolean {
  return owner.keyword === "interface" || ["virtual", "abstract", "override"].some((word) => modifiers.has(word));
}

/** A field, or a property that is nothing more than one. */
export function isStored(member: MemberSyntax, owner: Instance): boolean {
  return member.kind === "field" || (member.kind === "property" && member.isAutomatic && !isVirtual(member, owner));
}

/** The library's class that a class derives from, directly or not. It may be an interface that is out of sight. */
export function libraryBaseOf(type: Instance): CsType | undefined {
  const last = lineageOf(type).findLast(isOwn);
  const base = last?.keyword === "class" ? baseOf(last) : undefined;
  return isOwn(base) ? undefined : base;
}

/** C# types as facts, on one runtime. A reference to an object is a pointer to its class. */
export class TypeReader {
  private readonly instances: Instance[] = [];
  private readonly classTypes = new Map<Instance, ClassType>();
  private readonly classes = new Map<string, ClassFact>();
  private readonly extents = new Map<number, ExtentFact | null>();

  constructor(
    private readonly solution: Solution,
    readonly target: DotnetTarget,
  ) {}

  of(type: CsType | undefined): TypeFact {
    switch (type?.kind) {
      case "primitive":
        return this.primitive(type.name);
      case "pointer":
        return { kind: "pointer", element: this.of(type.to()), bytes: this.target.pointerBits / 8 };
      case "array":
        return this.sequenceOf(type.element);
      case "named":
        return this.named(type);
      case "unknown": {
        const name = type.why.missingName?.split(".").at(-1);
        if (!name) return UNKNOWN_TYPE;
        return type.isParameter ? { kind: "generic", name } : libraryType(name);
      }
      default:
        return UNKNOWN_TYPE;
    }
  }

  /** The object itself, and not a reference to it. */
  classTypeOf(type: Instance): ClassType {
    return cached(this.classTypes, type, () => {
      const [{ name }] = type.definition.parts;
      const { path, offset } = placeOf(name);
      const args = [...(type.outer ? this.classTypeOf(type.outer).args : []), ...type.args.map((arg) => this.of(arg))];
      const id = this.instances.push(type) - 1;
      return { kind: "class", name: nameOf(name), key: `${path}:${offset}`, args, unit: path, id };
    });
  }

  instanceBehind({ id }: ClassType): Instance {
    return this.instances[id] as Instance;
  }

  classOf(type: ClassType): ClassFact {
    return cached(this.classes, type.key, () => {
      const { compilation, parts } = this.instanceBehind(type).definition;
      return this.readClass(compilation.instanceOf(parts[0]));
    });
  }

  /** Only a struct has one. */
  extentOf(fact: ClassType): ExtentFact | undefined {
    return (
      cached(this.extents, fact.id, () => this.measure(this.instanceBehind(fact), this.target) ?? null) ?? undefined
    );
  }

  /** Whether every type so far is the same fact on another runtime. */
  holdsOn(other: DotnetTarget): boolean {
    const isSame = (type: Instance): boolean =>
      JSON.stringify(this.measure(type, other)) === JSON.stringify(this.measure(type, this.target));
    return other.pointerBits === this.target.pointerBits && this.instances.every(isSame);
  }

  engineFor({ definition }: Instance, target: DotnetTarget): DotnetEngine {
    return this.solution.engineFor(this.solution.assemblyOf(definition.parts[0].file.file), target);
  }

  private measure(type: Instance, target: DotnetTarget): ExtentFact | undefined {
    if (type.keyword !== "struct") return undefined;
    return ifCertain(() => {
      const engine = this.engineFor(type, target);
      const bytes = engine.itemOf(type).size;
      const countedBytes = ifCertain(() => engine.under("marshal").itemOf(type).size);
      return { bytes, countedBytes, lanes: this.lanesOf(type, bytes) };
    });
  }

  /** `nint` is most often a handle, which the linker follows only in a pointer. */
  private primitive(name: PrimitiveName): TypeFact {
    const pointerBytes = this.target.pointerBits / 8;
    switch (name) {
      case "void":
        return { kind: "void" };
      case "float":
      case "double":
        return { kind: "float", bytes: name === "float" ? 4 : 8 };
      case "bool":
        return { kind: "integer", bytes: 1, countedBytes: 4, aliases: [name] };
      case "char":
        return { kind: "integer", bytes: 2, countedBytes: 1, aliases: [name] };
      case "nint":
        return { kind: "pointer", element: { kind: "void" }, bytes: pointerBytes, aliases: [name] };
      case "nuint":
        return { kind: "integer", bytes: pointerBytes, aliases: [name] };
      default:
        return { kind: "integer", bytes: BITS[name] / 8, isSigned: isSignedName(name) };
    }
  }

  private named(type: Instance): TypeFact {
    const name = nameOf(type.definition.parts[0].name);
    const plain = PLAIN_STRUCTS[type.fullName];
    if (plain === "unknown" || isBox(type)) return UNKNOWN_TYPE;
    if (plain) return plain === "library" ? libraryType(name) : this.primitive(plain);
    if (type.keyword === "enum") return { ...this.of(withoutEnum(type)), aliases: [name] };
    if (isNamed(type, "System.String")) return TEXT;
    const element = valueTypeOf(type) ?? elementOf(type);
    if (element) return this.sequenceOf(element);
    if (type.keyword === "struct") return this.classTypeOf(type);
    const args = type.args.map((arg) => this.of(arg));
    return isOwn(type) ? { kind: "pointer", element: this.classTypeOf(type) } : libraryType(name, args);
  }

  /** The items of an `object[]` each keep their own type, which a container's would not. */
  private sequenceOf(element: CsType): TypeFact {
    return isBox(element) ? UNKNOWN_TYPE : { kind: "container", element: this.of(element) };
  }

  private readClass(type: Instance): ClassFact {
    const own = this.classTypeOf(type);
    const fields: FieldFact[] = [];
    const methods: MethodFact[] = [{ name: own.name, isVirtual: false, result: { kind: "void" } }];
    const bases: TypeFact[] = [];
    for (const part of type.definition.parts) {
      const scope = scopeIn(type, part);
      const fieldOf = ({ name, type: written, attributes }: Typed): FieldFact => ({
        name: nameOf(name),
        type: this.of(typeOf(written, scope)),
        overlaps: attributes.some((each) => each.name === "FieldOffset"),
      });
      for (const base of part.bases.map((tokens) => typeNamed(tokens, scope))) {
        if (isOwn(base)) bases.push(this.classTypeOf(base));
        else if (base === baseOf(type)) fields.push({ name: LIBRARY_BASE, type: this.of(base) });
      }
      for (const member of membersOf(part)) {
        if ((member.kind === "field" || member.kind === "property") && !isStatic(member)) fields.push(fieldOf(member));
        if (member.kind !== "method" && member.kind !== "property") continue;
        const methodTypeParameters = member.kind === "method" ? member.typeParameters : undefined;
        const result = this.of(typeOf(member.type, { ...scope, methodTypeParameters }));
        methods.push({ name: nameOf(member.name), isVirtual: isVirtual(member, type), result });
      }
      for (const parameter of parametersIn(part.parameters)) if (parameter) fields.push(fieldOf(parameter));
    }
    const generics = own.args.flatMap((arg) => (arg.kind === "generic" ? arg.name : []));
    return { path: own.unit, generics, bases, fields, methods };
  }

  /** Set for a struct of nothing but like numbers. */
  private lanesOf(type: Instance, bytes: number): { element: NumberFact; count: number } | undefined {
    const [first, ...others] = storageOf(type).fields.map((field) => this.of(field.type));
    if (!isNumber(first) || first.bytes * (others.length + 1) !== bytes) return undefined;
    const areAlike = others.every((other) => other.kind === first.kind && other.bytes === first.bytes);
    return areAlike ? { element: first, count: others.length + 1 } : undefined;
  }
}
