import type { Facts } from "../../index/facts";
import type { ClassFact, ClassType, FieldFact, MethodFact, TypeFact } from "../../index/types";
import { cached, groupBy, uniqueBy } from "../../model/collections";
import { substituted } from "./generics";

export interface Field extends FieldFact {
  /** The class that declares it, and that class's file. */
  readonly holder: ClassType;
  readonly path: string;
}

/** A class may be its own base in code that does not compile. */
const MOST_BASES = 64;

/** Answers questions about classes, with their bases and their type arguments taken into account. */
export class Classes {
  private readonly lines = new WeakMap<ClassType, readonly ClassType[]>();
  private readonly fields = new WeakMap<ClassFact, ReadonlyMap<string, readonly FieldFact[]>>();
  private readonly fieldsByKind = new WeakMap<ClassType, ReadonlyMap<string, readonly Field[]>>();

  constructor(private readonly facts: Facts) {}

  /** The class itself, and then its bases, the nearest first. */
  lineOf(type: ClassType): readonly ClassType[] {
    return cached(this.lines, type, () => {
      const line = [type];
      for (const each of line) {
        const bases = line.length < MOST_BASES ? (this.facts.classOf(each)?.bases ?? []) : [];
        line.push(...bases.map((base) => this.inside(each, base)).filter((base) => base.kind === "class"));
      }
      return uniqueBy(line, ({ key }) => key);
    });
  }

  /** A type as the base of it that has a key. */
  asBase(type: TypeFact | undefined, key: string): ClassType | undefined {
    return type?.kind === "class" ? this.lineOf(type).find((each) => each.key === key) : undefined;
  }

  /** Whether one object could have both types. */
  areRelated(first: TypeFact, second: TypeFact): boolean {
    if (first.kind !== "class" || second.kind !== "class") return true;
    return this.asBase(first, second.key) !== undefined || this.asBase(second, first.key) !== undefined;
  }

  /** Its own, without those of its bases. */
  fieldsOf(holder: ClassType): Field[] {
    const { fields = [], path = "" } = this.facts.classOf(holder) ?? {};
    return fields.map((field) => ({ ...field, type: this.inside(holder, field.type), holder, path }));
  }

  /** Whether no two of a class's fields, with those of its bases, have a type. */
  hasOneOf(holder: ClassType, type: TypeFact): boolean {
    const kindOf = (each: TypeFact): string => JSON.stringify(each, ["kind", "key", "name", "element", "aliases"]);
    const byKind = cached(this.fieldsByKind, holder, () =>
      groupBy(
        this.lineOf(holder).flatMap((each) => this.fieldsOf(each)),
        (field) => kindOf(field.type),
      ),
    );
    return (byKind.get(kindOf(type))?.length ?? 0) < 2;
  }

  /** The name of a base whose definition is out of sight. */
  libraryBaseOf(type: ClassType): string | undefined {
    const bases = this.lineOf(type).flatMap((each) => this.facts.classOf(each)?.bases ?? []);
    return bases.find((base) => base.kind === "library")?.name;
  }

  /** A base that is out of sight counts as a field of its own name. */
  fieldNamed(type: ClassType, name: string): Field | undefined {
    for (const holder of this.lineOf(type)) {
      const fact = this.facts.classOf(holder);
      const field = fact && cached(this.fields, fact, () => fieldsByName(fact)).get(name)?.[0];
      if (field) return { ...field, type: this.inside(holder, field.type), holder, path: fact.path };
    }
    return undefined;
  }

  /** Those that the class itself declares. */
  methodsNamed(holder: ClassType, name: string): MethodFact[] {
    const methods = this.facts.classOf(holder)?.methods.filter((each) => each.name === name) ?? [];
    return methods.map((method) => ({ ...method, result: this.inside(holder, method.result) }));
  }

  isVirtual(type: ClassType, name: string): boolean {
    return this.lineOf(type).some((holder) => this.methodsNamed(holder, name).some(({ isVirtual }) => isVirtual));
  }

  /** The files that declare a class and its bases. */
  pathsOf(type: ClassType): string[] {
    return this.lineOf(type).flatMap((each) => this.facts.classOf(each)?.path ?? []);
  }

  /** Undefined where it is not known. */
  bytesOf(type: TypeFact | undefined): number | undefined {
    if (type?.kind === "class") return this.facts.extentOf(type)?.bytes;
    if (type?.kind !== "array") return type && "bytes" in type ? type.bytes || undefined : undefined;
    const elementBytes = this.bytesOf(type.element);
    return elementBytes && type.count ? elementBytes * type.count : undefined;
  }

  /** A type that is written in a class, with the class's arguments in place of its parameters. */
  private inside(holder: ClassType, type: TypeFact): TypeFact {
    const generics = this.facts.classOf(holder)?.generics ?? [];
    if (generics.length === 0) return type;
    return substituted(type, new Map(generics.map((name, index) => [name, holder.args[index] ?? { kind: "unknown" }])));
  }
}

function fieldsByName({ fields, bases }: ClassFact): Map<string, FieldFact[]> {
  const unseen = bases.flatMap((base): FieldFact | [] =>
    base.kind === "library" ? { name: base.name, type: base } : [],
  );
  return groupBy([...fields, ...unseen], ({ name }) => name);
}
