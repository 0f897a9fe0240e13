import { type Assumption, attempt, certain, mergeAssumptions, Unresolved } from "../../model/certainty";
import { addTo, cached } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { ShaderScalar, ShaderType } from "../../model/shader";
import type { Token } from "../../model/token";
import { type Constant, Constants } from "../shader/constants";
import { Depth } from "../shader/depth";
import { notDeclared } from "../shader/unit";
import { builtInType, INT, isResource, unityType, vectorOf } from "./built-in-types";
import type { EnumSyntax } from "./declarations";
import { readPrefix, readType, type TypeSyntax, type Variable } from "./variables";

/** Where a declaration stands among a shader's, and what holds there. */
export interface Place {
  readonly position: number;
  /** The namespaces and structs around it, each followed by `::`. */
  readonly scope: string;
  /** What `#pragma pack_matrix` last said. */
  readonly isRowMajor: boolean | undefined;
  readonly assumed: readonly Assumption[];
}

/** A place, with what the look-ups for one declaration have rested on so far. */
export interface Trail extends Place {
  assumed: readonly Assumption[];
}

export interface Typed {
  readonly type: ShaderType;
  /** Undefined leaves it to the place where the type is used. */
  readonly isRowMajor?: boolean | undefined;
}

type Meaning =
  | { readonly kind: "type"; readonly type: ShaderType }
  | { readonly kind: "typedef" | "constant"; readonly variable: Variable }
  | { readonly kind: "enum"; readonly syntax: EnumSyntax }
  | { readonly kind: "enumerator"; readonly syntax: EnumSyntax; readonly index: number }
  | { readonly kind: "interface" };

type Declared = Place & Meaning;

interface Setting {
  readonly missingHeaders: readonly string[];
  readonly isForUnity: boolean;
  has16BitTypes(): boolean;
}

/** The names of one program. Each is resolved when a buffer first needs it. */
export class Symbols {
  private readonly declared = new Map<string, Declared[]>();
  private readonly values = new Map<Declared, { value: Constant; trail: Trail } | Unresolved>();
  private readonly depth = new Depth();

  constructor(private readonly setting: Setting) {}

  declare(name: string, place: Place, meaning: Meaning): void {
    addTo(this.declared, place.scope + name, { ...place, ...meaning });
  }

  has(name: string): boolean {
    return this.declared.has(name);
  }

  /** What a type's name stands for, past any typedefs of a whole type. */
  withoutTypedefs(type: TypeSyntax, place: Place): TypeSyntax {
    const found = this.lookUp(type.name, place);
    const isPlain = found?.kind === "typedef" && found.variable.bounds.length === 0;
    return isPlain ? this.depth.deeper(() => this.withoutTypedefs(found.variable.type, found)) : type;
  }

  /** Whether a variable of the type takes no room among constants. */
  isResource(type: TypeSyntax, place: Place): boolean {
    const { name } = this.withoutTypedefs(type, place);
    const found = this.lookUp(name, place);
    return found ? found.kind === "interface" : isResource(name);
  }

  typeOf({ modifiers, type, name, bounds }: Variable, trail: Trail): Typed {
    if (bounds.length > LIMITS.nesting) throw new Unresolved(`an array has more than ${LIMITS.nesting} dimensions`);
    const named = this.typeNamed(type, trail);
    const arrayOf = (element: ShaderType, bound: readonly Token[]): ShaderType => {
      if (bound.length === 0) throw new Unresolved(`the length of '${name.text}' is not written`);
      const count = this.integer(bound, trail);
      if (count <= 0) throw new Unresolved(`an array cannot have ${count} elements`);
      return { kind: "array", element, count };
    };
    const isRowMajor = matrixOrderIn(modifiers) ?? named.isRowMajor ?? trail.isRowMajor;
    return { type: bounds.reduceRight(arrayOf, named.type), isRowMajor };
  }

  /** The type that a template's argument names. */
  typeIn(tokens: readonly Token[], trail: Trail): Typed {
    const { modifiers, end } = readPrefix(tokens, 0);
    const read = readType(tokens, end);
    if (read?.end !== tokens.length) throw new Unresolved("cannot read the type of its elements");
    const { type, isRowMajor } = this.typeNamed(read.type, trail);
    return { type, isRowMajor: matrixOrderIn(modifiers) ?? isRowMajor ?? trail.isRowMajor };
  }

  typeNamed({ name, args }: TypeSyntax, trail: Trail): Typed {
    const found = this.find(name, trail);
    if (!found) return { type: this.builtIn(name, args ?? [], trail) };
    return this.depth.deeper(() => {
      if (found.kind === "type") {
        if (found.type.kind === "struct")
          trail.assumed = mergeAssumptions(trail.assumed, certain(found.type.body()).assumed);
        return { type: found.type };
      }
      const own: Trail = { ...found };
      let typed: Typed;
      if (found.kind === "typedef") typed = this.typeOf(found.variable, own);
      else if (found.kind === "enum")
        typed = found.syntax.base ? this.typeNamed(found.syntax.base, own) : { type: INT };
      else throw new Unresolved(`'${name}' is no type that has a layout`);
      trail.assumed = mergeAssumptions(trail.assumed, own.assumed);
      return typed;
    });
  }

  integer(tokens: readonly Token[], trail: Trail): number {
    return this.constantsOn(trail).integer(tokens);
  }

  private builtIn(name: string, args: readonly (readonly Token[])[], trail: Trail): ShaderType {
    const { has16BitTypes, isForUnity, missingHeaders } = this.setting;
    if (name === "vector" || name === "matrix") {
      const [scalar, ...lengths] = args;
      if (scalar?.some(({ text }) => text === "<")) throw new Unresolved(`a '${name}' holds only plain numbers`);
      const element = scalar ? this.typeIn(scalar, trail).type : (builtInType("float") as ShaderScalar);
      const [rows = 4, columns = 4] = lengths.map((each) => this.integer(each, trail));
      if (element.kind !== "scalar" || [rows, columns].some((length) => length < 1 || length > 4))
        throw new Unresolved(`cannot lay out this '${name}'`);
      return name === "vector" ? vectorOf(element, rows) : { kind: "matrix", element, rows, columns };
    }
    const type = builtInType(name, has16BitTypes) ?? (isForUnity ? unityType(name) : undefined);
    if (type) return type;
    throw isResource(name) ? new Unresolved(`it holds a resource, '${name}'`) : notDeclared(name, missingHeaders);
  }

  private constantsOn(trail: Trail): Constants {
    return new Constants(builtInType, (name) => {
      const found = this.find(name, trail);
      if (!found) throw notDeclared(name, this.setting.missingHeaders);
      const evaluate = () => attempt(() => this.depth.deeper(() => this.valueOf(found)));
      const own = certain(cached(this.values, found, evaluate));
      trail.assumed = mergeAssumptions(trail.assumed, own.trail.assumed);
      return own.value;
    });
  }

  private valueOf(declared: Declared): { value: Constant; trail: Trail } {
    // `static const int A = 1, B = A;` is one declaration. A constant that names itself ends at the limit of depth.
    const trail: Trail = { ...declared, position: declared.position + 1 };
    const constants = this.constantsOn(trail);
    if (declared.kind === "enumerator") {
      const { syntax, index } = declared;
      const counted = syntax.values.findLastIndex(({ value }, at) => at <= index && value.length > 0);
      const start = syntax.values[counted];
      const value = start ? constants.integer(start.value) + index - counted : index;
      return { value: { value: BigInt(value), signed: true }, trail };
    }
    if (declared.kind !== "constant") throw new Unresolved("a type is used as a constant");
    const { initialiser = [], type } = declared.variable;
    const { name } = this.withoutTypedefs(type, declared);
    return { value: constants.convertedTo(constants.evaluate(initialiser), name), trail };
  }

  private find(name: string, trail: Trail): Declared | undefined {
    const found = this.lookUp(name, trail);
    if (found) trail.assumed = mergeAssumptions(trail.assumed, found.assumed);
    return found;
  }

  /** From the innermost scope outwards. */
  private lookUp(name: string, { scope, position }: Place): Declared | undefined {
    for (let prefix = scope; ; prefix = prefix.replace(/[^:]*::$/, "")) {
      const found = this.declared.get(prefix + name)?.findLast((each) => each.position < position);
      if (found || prefix === "") return found;
    }
  }
}

function matrixOrderIn(modifiers: ReadonlySet<string>): boolean | undefined {
  if (modifiers.has("row_major")) return true;
  return modifiers.has("column_major") ? false : undefined;
}
