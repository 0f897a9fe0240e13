import { type Assumption, attempt, certain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { addTo, cached } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { ShaderArray, ShaderBody, ShaderMember, ShaderType } from "../../model/shader";
import { spell, type Token } from "../../model/token";
import { type Constant, Constants } from "../shader/constants";
import { Depth } from "../shader/depth";
import { notDeclared } from "../shader/unit";
import { entryIn, isRowMajorIn, packingIn } from "./block-qualifiers";
import { ADDRESS, builtInType } from "./built-in-types";
import type { Qualifiers, RecordSyntax, Variable } from "./declarations";

/** Where a declaration stands among a shader's, and what its being there rests on. */
export interface Place {
  readonly position: number;
  readonly assumed: readonly Assumption[];
}

type Meaning =
  | { readonly kind: "type"; readonly type: ShaderType }
  | { readonly kind: "constant"; readonly variable: Variable }
  | { readonly kind: "group size"; readonly qualifiers: Qualifiers };

type Declared = Place & Meaning;

/** What the look-ups for one declaration rested on. */
interface Trail {
  readonly position: number;
  assumed: readonly Assumption[];
  isSpecialised: boolean;
}

/** The names of one shader. Each is resolved when a block first needs it. */
export class Symbols {
  private readonly declared = new Map<string, Declared[]>();
  private readonly values = new Map<Declared, { value: Constant; trail: Trail } | Unresolved>();
  private readonly depth = new Depth();

  constructor(private readonly missingHeaders: readonly string[]) {}

  declare(name: string, place: Place, meaning: Meaning): void {
    addTo(this.declared, name, { ...place, ...meaning });
  }

  /** `obeysAlign` is false where the compiler passes over that qualifier. */
  bodyOf(syntax: RecordSyntax, { position, assumed }: Place, obeysAlign: boolean): ShaderBody | Unresolved {
    const trail: Trail = { position, assumed, isSpecialised: false };
    const bitsOf = (qualifiers: Qualifiers, id: string): number | undefined => {
      const tokens = entryIn(qualifiers, id);
      const bytes = tokens && this.constantsOn(trail).integer(tokens);
      if (bytes !== undefined && (bytes < 0 || (id === "align" && !Number.isInteger(Math.log2(bytes)))))
        throw new Unresolved(`'${id}' cannot be ${bytes}`);
      return bytes === undefined ? undefined : bytes * 8;
    };
    const memberOf = (variable: Variable, index: number): ShaderMember => {
      const { qualifiers, typeName, name, bounds } = variable;
      // A member has no packing of its own, but an unknown word among its qualifiers may be a macro that moves it.
      certain(packingIn(qualifiers));
      const mayBeOpen = syntax.kind === "block" && index === syntax.members.length - 1;
      return {
        name: name.text,
        span: name.span,
        type: this.typeOf(variable, mayBeOpen, trail),
        typeText: typeName.text + bounds.map((bound) => `[${spell(bound)}]`).join(""),
        isRowMajor: isRowMajorIn(qualifiers),
        offsetBits: bitsOf(qualifiers, "offset"),
        alignBits: obeysAlign ? (bitsOf(qualifiers, "align") ?? bitsOf(syntax.qualifiers, "align")) : undefined,
      };
    };
    const members = syntax.problem ?? attempt(() => this.depth.deeper(() => syntax.members.map(memberOf)));
    return members instanceof Unresolved ? members : { members, assumed: trail.assumed };
  }

  /** The value of a qualifier such as `binding`, or failing that its text. */
  describe(tokens: readonly Token[], position: number): string {
    const value = attempt(() => this.constantsOn(trailAt(position)).integer(tokens));
    return value instanceof Unresolved ? spell(tokens) : String(value);
  }

  private typeOf({ typeName, name, bounds }: Variable, mayBeOpen: boolean, trail: Trail): ShaderType {
    if (bounds.length > LIMITS.nesting) throw new Unresolved(`an array has more than ${LIMITS.nesting} dimensions`);
    return bounds.reduceRight<ShaderType>((element, bound, index) => {
      const length = this.lengthOf(bound, trail);
      if (length.count === undefined && !(mayBeOpen && index === 0))
        throw new Unresolved(`the length of '${name.text}' is not known until the shader is specialised or linked`);
      return { kind: "array", element, ...length };
    }, builtInType(typeName.text) ?? this.typeNamed(typeName.text, trail));
  }

  private lengthOf(bound: readonly Token[], trail: Trail): Pick<ShaderArray, "count" | "isSpecialised"> {
    if (bound.length === 0) return { count: undefined };
    trail.isSpecialised = false;
    const count = this.constantsOn(trail).integer(bound);
    if (count <= 0) throw new Unresolved(`an array cannot have ${count} elements`);
    if (!trail.isSpecialised) return { count };
    // The default of a specialisation constant fixes the later offsets. Of an expression, glslang takes one element.
    const words = bound.filter(({ text }) => text !== "(" && text !== ")");
    const declared = words.length === 1 ? this.find(spell(words), trail) : undefined;
    const isPlain = declared?.kind === "constant" && isSpecialisable(declared.variable);
    return { count: isPlain ? count : undefined, isSpecialised: true };
  }

  private typeNamed(name: string, trail: Trail): ShaderType {
    const found = this.find(name, trail);
    if (found.kind !== "type") throw new Unresolved(`'${name}' is not a type`);
    if (found.type.kind === "struct")
      trail.assumed = mergeAssumptions(trail.assumed, certain(found.type.body()).assumed);
    return found.type;
  }

  private constantsOn(trail: Trail): Constants {
    return new Constants(builtInType, (name) => {
      const found = this.find(name, trail);
      const own = certain(
        cached(this.values, found, () => attempt(() => this.depth.deeper(() => this.valueOf(found)))),
      );
      trail.assumed = mergeAssumptions(trail.assumed, own.trail.assumed);
      trail.isSpecialised ||= own.trail.isSpecialised;
      return own.value;
    });
  }

  private valueOf(declared: Declared): { value: Constant; trail: Trail } {
    if (declared.kind === "type") throw new Unresolved("a type is used as a constant");
    if (declared.kind === "group size") {
      const trail = trailAt(declared.position - 1);
      const { qualifiers } = declared;
      const sizes = ["x", "y", "z"].map((axis) => entryIn(qualifiers, `local_size_${axis}`));
      const value = sizes.map((size) => (size ? this.constantsOn(trail).evaluate(size) : { value: 1n, signed: false }));
      trail.isSpecialised ||= qualifiers.layout.some(({ id }) => id.endsWith("_id"));
      return { value: this.constantsOn(trail).convertedTo(value, "uvec3"), trail };
    }
    // `const int A = 1, B = A;` is one statement. A constant that names itself ends at the limit of depth.
    const trail = trailAt(declared.position);
    const { variable } = declared;
    const value = this.constantsOn(trail).evaluate(variable.initialiser ?? []);
    trail.isSpecialised ||= isSpecialisable(variable);
    return { value: this.constantsOn(trail).convertedTo(value, variable.typeName.text), trail };
  }

  private find(name: string, trail: Trail): Declared {
    const isInSight = ({ position, ...meaning }: Declared): boolean =>
      position < trail.position ||
      (position === trail.position && (meaning.kind !== "type" || meaning.type === ADDRESS));
    const found = this.declared.get(name)?.findLast(isInSight);
    if (!found) throw notDeclared(name, this.missingHeaders);
    trail.assumed = mergeAssumptions(trail.assumed, found.assumed);
    return found;
  }
}

function trailAt(position: number): Trail {
  return { position, assumed: NO_ASSUMPTIONS, isSpecialised: false };
}

function isSpecialisable({ qualifiers }: Variable): boolean {
  return entryIn(qualifiers, "constant_id") !== undefined;
}
