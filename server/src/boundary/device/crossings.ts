import { blockText } from "../../languages/c-family/translation-unit";
import { type Assumption, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { cached, groupBy } from "../../model/collections";
import type { Span } from "../../model/source";
import type { Declaration } from "../../model/syntax";
import { closerOf, openerBefore } from "../../model/token";
import {
  type AddressSpace,
  elementOf,
  type NamedRecord,
  namedRecordIn,
  type RecordType,
  type Type,
  withoutAliases,
} from "../../model/types";
import type { FunctionBody, FunctionDefinition } from "../../model/unit";
import type { View } from "../../workspace/view";

export interface Parameter {
  readonly kernel: FunctionDefinition;
  readonly index: number;
  readonly name: string;
  readonly span: Span;
  readonly typeText: string;
  /** The value's type, or what a buffer holds. */
  readonly type: Type;
  readonly space: AddressSpace | "value";
  readonly assumed: readonly Assumption[];
}

/** One way in which a record reaches a kernel. */
export interface Use {
  readonly parameter: Parameter;
  /** For a buffer that is cast to the record, the tokens of the body that give the new pointer. */
  readonly cast?: { readonly start: number; readonly end: number };
}

/** A record that a program's kernels get from the host. */
export interface Crossing {
  readonly named: NamedRecord;
  readonly uses: readonly Use[];
  /** The records that hold it, outermost first; the uses are then those of the outermost. */
  readonly holders: readonly RecordType[];
}

export interface KernelInterface {
  readonly kernels: readonly FunctionDefinition[];
  readonly parameters: readonly Parameter[];
  readonly crossings: readonly Crossing[];
}

const OPAQUE_TYPE = /^(image\w+_t|sampler_t|queue_t|event_t|clk_event_t|ndrange_t|reserve_id_t|counter(32|64)_t)$/;
const CAST_OR_COPY = /\*[\w\s]*\)[\s(&]*(\w+)|\*[\w\s]+=\s*(\w+)/g;

const interfaces = new WeakMap<View, KernelInterface>();
const castWords = new WeakMap<FunctionDefinition, ReadonlySet<string | undefined>>();

export function interfaceOf(view: View): KernelInterface {
  return cached(interfaces, view, () => {
    const kernels = view.unit.functions("kernel");
    const parameters = kernels.flatMap((kernel) =>
      kernel.parameters.flatMap((declaration, index) => parameterOf(declaration, kernel, index, view) ?? []),
    );
    const found = parameters.flatMap((parameter): { named: NamedRecord; use: Use }[] => {
      const named = namedRecordIn(parameter.type, parameter.assumed);
      return named ? [{ named, use: { parameter } }] : castsOf(parameter, view);
    });
    const crossings = Array.from(groupBy(found, ({ named }) => named.record).values(), (group) => ({
      named: group[0].named,
      uses: group.map(({ use }) => use),
      holders: [],
    }));
    return { kernels, parameters, crossings };
  });
}

function parameterOf(
  declaration: Declaration,
  kernel: FunctionDefinition,
  index: number,
  view: View,
): Parameter | undefined {
  const scope = view.scopeOf(kernel.entry);
  const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
  if (declaration.kind !== "declarators" || !declarator) {
    const why =
      declaration.kind === "unreadable"
        ? view.semantics.explain(declaration.problem, scope)
        : new Unresolved("cannot read it");
    const name = declaration.kind === "unreadable" ? declaration.names.at(-1) : undefined;
    const span = (name ?? kernel.name).span;
    return {
      kernel,
      index,
      name: name?.text ?? "",
      span,
      typeText: "",
      type: { kind: "unknown", why },
      space: "global",
      assumed: NO_ASSUMPTIONS,
    };
  }
  const { base } = declaration;
  if (base.kind === "name" && OPAQUE_TYPE.test(base.name.name)) return undefined;
  const syntax =
    declarator.type.kind === "array" ? ({ kind: "pointer", of: declarator.type.of } as const) : declarator.type;
  const { value, assumed } = view.semantics.track(() => {
    const declared = view.semantics.typeOf(syntax, scope);
    const bare = withoutAliases(declared);
    return { type: bare.kind === "pointer" ? bare.pointee() : declared, isBuffer: bare.kind === "pointer" };
  });
  if (value instanceof Unresolved) return undefined;
  const space = value.isBuffer ? (declaration.addressSpace ?? "global") : "value";
  const { name, start, typeText } = declarator;
  return {
    kernel,
    index,
    name: name?.text ?? "",
    span: (name ?? start).span,
    typeText,
    type: value.type,
    space,
    assumed,
  };
}

/** The records that a kernel sees in a buffer of bytes or numbers: `(T *)buffer`, or `T *p = buffer`. */
function castsOf(parameter: Parameter, view: View): { named: NamedRecord; use: Use }[] {
  const { kernel, name, space } = parameter;
  if (space === "value" || space === "local" || elementOf(parameter.type).kind === "unknown") return [];
  const words = cached(
    castWords,
    kernel,
    () => new Set(Array.from(blockText(kernel.block).matchAll(CAST_OR_COPY), ([, a, b]) => a ?? b)),
  );
  const body = words.has(name) ? view.bodyOf(kernel) : undefined;
  if (!body) return [];
  return body.tokens.flatMap((token, at) => {
    const cast = token.text === name ? castAt(body, at, view) : undefined;
    const pointer = cast && withoutAliases(cast.type);
    const named = pointer?.kind === "pointer" ? namedRecordIn(pointer.pointee(), NO_ASSUMPTIONS) : undefined;
    return cast && named ? [{ named, use: { parameter, cast } }] : [];
  });
}

function castAt(body: FunctionBody, at: number, view: View): { type: Type; start: number; end: number } | undefined {
  const { tokens } = body;
  const { semantics } = view;
  const scope = view.scopeIn(body, at);
  const typeOf = (from: number, to: number): Type =>
    semantics.typeOf({ kind: "typeof", operand: tokens.slice(from, to) }, scope);
  const indexed = tokens[at + 1]?.text === "[";
  let start = tokens[at - 1]?.text === "&" ? at - 1 : at;
  let end = indexed ? closerOf(tokens, at + 1) + 1 : at + 1;
  // `(T *)buffer[i]` casts an element's value, not the buffer.
  if (indexed && start === at) return undefined;
  if (tokens[start - 1]?.text === "=") return { type: typeOf(start - 2, start - 1), start, end };
  while (tokens[start - 1]?.text === "(") end = closerOf(tokens, --start) + 1;
  const open = tokens[start - 1]?.text === ")" ? openerBefore(tokens, start - 1) : -1;
  return open >= 0 && semantics.startsType(tokens, open + 1, scope)
    ? { type: typeOf(open + 1, start - 1), start: open, end }
    : undefined;
}
