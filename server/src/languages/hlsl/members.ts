import { attempt, Unresolved } from "../../model/certainty";
import type { ShaderBody, ShaderMember, ShaderType } from "../../model/shader";
import type { Span } from "../../model/source";
import { spell, type Token } from "../../model/token";
import { vectorOf } from "./built-in-types";
import type { HlslOptions } from "./options";
import type { Place, Symbols, Trail, Typed } from "./symbols";
import type { TypeSyntax, Variable } from "./variables";

/** A variable that takes room in a struct or a buffer. */
export interface Field {
  readonly variable: Variable;
  readonly place: Place;
}

const ROW_BITS = 128;
const PLACE_IN_ROWS = /^c(\d+)(?:\.([xyzw]|[rgba]))?$/i;

/** Works out the members of one program's structs and buffers. */
export class Members {
  constructor(
    private readonly symbols: Symbols,
    private readonly options: HlslOptions,
    private readonly isVulkan: boolean,
  ) {}

  ofStruct(bases: readonly TypeSyntax[], fields: readonly Field[], span: Span, place: Place): ShaderBody | Unresolved {
    return this.body(place, (trail) => {
      const inherited = bases
        .filter((base) => !this.symbols.isResource(base, place))
        .map((base) => {
          const { type } = this.symbols.typeNamed(base, trail);
          if (type.kind !== "struct") throw new Unresolved(`its base '${base.name}' is no struct`);
          return { name: base.name, span, type, typeText: base.text, isBase: true };
        });
      const members = [...inherited, ...fields.map((field) => this.memberOf(field, trail))];
      if (members.length === 0) throw new Unresolved("fxc and DXC disagree on a struct with no members");
      return members;
    });
  }

  ofBuffer(fields: readonly Field[], place: Place): ShaderBody | Unresolved {
    return this.body(place, (trail) => {
      const placed = fields.filter(({ variable }) => variable.packOffset !== undefined);
      if (placed.length > 0 && placed.length < fields.length)
        throw new Unresolved("only some of its members have a packoffset, which fxc refuses and DXC does not");
      return fields.map((field) => this.memberOf(field, trail, field.variable.packOffset));
    });
  }

  /** Those with a `register(cN)` lie there, and the others follow the highest. */
  ofLooseVariables(fields: readonly Field[], place: Place): ShaderBody | Unresolved {
    return this.body(place, (trail) => {
      const registerOf = ({ variable: { register } }: Field) => (/^c\d+$/i.test(register ?? "") ? register : undefined);
      const members = fields.map((field) => this.memberOf(field, trail, registerOf(field)));
      const rankOf = ({ offsetBits }: ShaderMember): number => offsetBits ?? Number.MAX_SAFE_INTEGER;
      return members.sort((a, b) => rankOf(a) - rankOf(b));
    });
  }

  /** A buffer whose type is a template, such as `StructuredBuffer<T>`, as a block whose one member has its name. */
  ofTemplate(name: Token, element: readonly Token[], isArray: boolean, place: Place): ShaderBody | Unresolved {
    return this.body(place, (trail) => {
      const { type, isRowMajor } = this.forTarget(this.symbols.typeIn(element, trail));
      const own = { name: name.text, span: name.span, isRowMajor };
      return isArray
        ? [{ ...own, type: { kind: "array", element: type, count: undefined }, typeText: `${spell(element)}[]` }]
        : [{ ...own, type, typeText: spell(element) }];
    });
  }

  private body(place: Place, membersOn: (trail: Trail) => ShaderMember[]): ShaderBody | Unresolved {
    const trail: Trail = { ...place };
    const members = attempt(() => membersOn(trail));
    return members instanceof Unresolved ? members : { members, assumed: trail.assumed };
  }

  private memberOf({ variable, place }: Field, outer: Trail, placeInRows?: string): ShaderMember {
    const { name, type, bounds, attributes, isBitField } = variable;
    if (isBitField) throw new Unresolved(`'${name.text}' is a bit-field, and HLSL's are not laid out`);
    const trail: Trail = { ...place, assumed: outer.assumed };
    const typed = this.forTarget(this.symbols.typeOf(variable, trail));
    const vulkanOffset = this.isVulkan ? attributes.get("vk::offset") : undefined;
    const offsetBits = vulkanOffset ? this.symbols.integer(vulkanOffset, trail) * 8 : bitsAt(placeInRows);
    if (offsetBits !== undefined && offsetBits < 0) throw new Unresolved(`'${name.text}' has a negative offset`);
    outer.assumed = trail.assumed;
    const typeText = type.text + bounds.map((bound) => `[${spell(bound)}]`).join("");
    return { name: name.text, span: name.span, typeText, offsetBits, ...typed };
  }

  private forTarget({ type, isRowMajor = this.options.isRowMajor ?? false }: Typed): Typed {
    return { type: this.withMatricesAsPacked(type, isRowMajor), isRowMajor };
  }

  /** A matrix of one vector packs as that vector. SPIR-V has no matrix with one row or one column at all. */
  private withMatricesAsPacked(type: ShaderType, isRowMajor: boolean): ShaderType {
    if (type.kind === "array") return { ...type, element: this.withMatricesAsPacked(type.element, isRowMajor) };
    if (type.kind !== "matrix") return type;
    const { element, rows, columns } = type;
    const hasDirect3dLayout = !this.isVulkan || this.options.vulkanLayout === "dx";
    if (this.isVulkan && hasDirect3dLayout && element.bits !== 32)
      throw new Unresolved("under -fvk-use-dx-layout, only matrices of 32-bit numbers are known to lie as in Direct3D");
    const vectors = isRowMajor ? rows : columns;
    return (hasDirect3dLayout ? vectors : Math.min(rows, columns)) === 1 ? vectorOf(element, rows * columns) : type;
  }
}

/** `c2.y` is the second component of the third row. */
function bitsAt(placeInRows: string | undefined): number | undefined {
  if (placeInRows === undefined) return undefined;
  const [, row, component = "x"] = PLACE_IN_ROWS.exec(placeInRows) ?? [];
  if (row === undefined) throw new Unresolved(`cannot read 'packoffset(${placeInRows})'`);
  return Number(row) * ROW_BITS + ("xyzwrgba".indexOf(component.toLowerCase()) % 4) * 32;
}
