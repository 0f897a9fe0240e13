import { operandsOf } from "../../index/operands";
import type { Call, Expression } from "../../index/summary";
import type { ClassType, Place, TypeFact } from "../../index/types";
import type { BufferStep } from "./buffers";
import { classIn, type FunctionCode } from "./function-code";

/** A call of an API's that copies a host's bytes to where a shader reads them. */
export interface TransferCall {
  /** It fills push constants, the constants of one root parameter, a whole new buffer, or a part of a buffer. */
  readonly kind: "push" | "root" | "buffer" | "part";
  /** The index of the root parameter. */
  readonly slot?: Expression | undefined;
  readonly offset?: Expression | undefined;
  /** Undefined where the type of the data gives it. */
  readonly size?: Expression | undefined;
  readonly data: Expression | undefined;
}

/** Gives an API's calls their meaning. */
export interface TransferModel {
  /** A function that has none of these words makes none of its calls. */
  readonly words: RegExp;
  transferOf(name: string, call: Call): TransferCall | undefined;
  /** The same for the calls that make, map and bind buffers. */
  readonly bufferWords: RegExp;
  bufferStepsIn(code: FunctionCode): BufferStep[];
}

/** The same, with what is known of its arguments. */
export interface Transfer {
  readonly kind: TransferCall["kind"];
  readonly name: string;
  readonly slot: number | undefined;
  readonly offset: number | undefined;
  readonly size: number | undefined;
  readonly type: ClassType | undefined;
  readonly place: Place;
}

/** One sign that a host deals in a record's bytes. */
export interface Handover {
  readonly type: ClassType;
  /** The strings and the names among the other arguments of the call that is given its size. */
  readonly beside?: readonly string[];
  /** The constant in `sizeof(Node) + 4`. */
  readonly addedBytes?: number | undefined;
}

/** A generic function with such a name copies the bytes of whatever it is given. */
export const COPIES_BYTES = /upload|update|write|push|copy|buffer|uniform|set_?data|store|map|alloc|SizeOf/i;

const VIEWS_LIST = /^(data|span|as_bytes|AsSpan|AsBytes)$/;

export function transfersIn(code: FunctionCode, models: readonly TransferModel[]): Transfer[] {
  return code.expressions.flatMap((call) => {
    if (call.kind !== "call") return [];
    // A loader of a library makes each function's name a macro, or a pointer to the function.
    const names = [call.name, call.writtenAs, call.receiver?.kind === "member" ? call.receiver.name : undefined];
    for (const name of names.filter((each) => each !== undefined)) {
      const meant = models.map((model) => model.transferOf(name, call)).find(Boolean);
      if (meant) return transferOf(meant, name, call, code);
    }
    return [];
  });
}

function transferOf(
  { kind, slot, offset, size, data }: TransferCall,
  name: string,
  call: Call,
  code: FunctionCode,
): Transfer {
  let pointer = data;
  while (pointer?.kind === "cast") pointer = pointer.operand;
  const given = call.typeArguments[0] ?? (pointer && code.typeOf(pointer));
  const measured = size && code.meaningOf(size);
  const type = (given && classIn(given)) ?? (measured?.kind === "size" ? classIn(code.typeOf(measured.of)) : undefined);
  const bytes = size ? code.numberOf(size) : code.bytesOf(given?.kind === "pointer" ? undefined : given);
  return {
    kind,
    name,
    slot: code.numberOf(slot),
    offset: offset ? code.numberOf(offset) : 0,
    size: bytes,
    type,
    place: call.place,
  };
}

export function handoversIn(code: FunctionCode): Handover[] {
  const of = (type: TypeFact, more: Omit<Handover, "type"> = {}): Handover[] => {
    const own = classIn(type);
    return own ? [{ type: own, ...more }] : [];
  };
  return code.expressions.flatMap((expression): Handover[] => {
    if (expression.kind === "size") {
      if (staysOnHost(expression, code)) return [];
      return of(code.typeOf(expression.of), {
        beside: wordsBeside(expression, code),
        addedBytes: addedTo(expression, code),
      });
    }
    // `(Uniforms *) mapped`
    if (expression.kind === "cast" && expression.type.kind === "pointer")
      return mayBeMapped(expression.operand, code) ? of(expression.type) : [];
    if (expression.kind === "address") return isGivenWithSize(expression, code) ? of(code.typeOf(expression)) : [];
    const viewed = listViewedBy(expression, code);
    if (viewed) return of(viewed);
    return expression.kind === "call" ? typesCopiedBy(expression, code).flatMap((type) => of(type)) : [];
  });
}

/** Whether a function of this name only clears, sorts, stores or allocates the host's own memory. */
export function isForHostMemory(name: string): boolean {
  const allocates = /alloc/i.test(name) && !/uniform|buffer|ubo|gpu|stag|vma|vk|const|frame|dynamic|ring/i.test(name);
  return allocates || /memset|zero|memcmp|qsort|bsearch|fread|fwrite/i.test(name);
}

/** Whether a size is taken only for such a function, or to count an array's elements. */
function staysOnHost(size: Expression, code: FunctionCode): boolean {
  let taker = code.holderOf(size);
  while (taker?.kind === "cast" || (taker?.kind === "operation" && taker.operator !== "/"))
    taker = code.holderOf(taker);
  if (taker?.kind === "operation") return taker.operands.every(({ kind }) => kind === "size");
  return taker?.kind === "call" && isForHostMemory(taker.writtenAs ?? taker.name);
}

/** `upload(&lights, size)` */
function isGivenWithSize(address: Expression, code: FunctionCode): boolean {
  let call = code.holderOf(address);
  while (call?.kind === "cast") call = code.holderOf(call);
  if (call?.kind !== "call" || !COPIES_BYTES.test(call.name) || isForHostMemory(call.name)) return false;
  const isSize = (each: Expression): boolean => each.kind === "local" && /size|bytes/i.test(code.nameOf(each.id) ?? "");
  const [first] = call.args.filter((each) => each.kind === "address" || each.kind === "cast");
  return (first === address || code.holderOf(address) === first) && call.args.some(isSize);
}

/** Callbacks get their objects back through casts too, and so do those who allocate. */
function mayBeMapped(pointer: Expression, code: FunctionCode): boolean {
  if (classIn(code.typeOf(pointer))) return false;
  const name = pointer.kind === "local" ? code.nameOf(pointer.id) : "name" in pointer && pointer.name;
  if (!name) return pointer.kind !== "null";
  return !/user|context|opaque|self/i.test(name) && !(pointer.kind === "call" && isForHostMemory(name));
}

/** The list whose elements `list.data()` or `span(list)` gives to something that deals in buffers. */
function listViewedBy(view: Expression, code: FunctionCode): TypeFact | undefined {
  if (view.kind !== "call" && view.kind !== "construction") return undefined;
  const name = view.kind === "call" ? view.name : "span";
  const list = view.kind === "call" && view.receiver ? view.receiver : view.args[0];
  const type = list && VIEWS_LIST.test(name) ? code.typeOf(list) : undefined;
  if (!type || !("element" in type)) return undefined;
  let taker = code.holderOf(view);
  while (taker?.kind === "cast") taker = code.holderOf(taker);
  if (taker?.kind !== "call") return undefined;
  const words = [taker.name, taker.receiver && "name" in taker.receiver ? taker.receiver.name : ""];
  const isConverted = code.calleesOf(taker).some((callee) => callee.parameters.some((each) => names(each.type, type)));
  return words.some((word) => /buffer|ssbo|ubo|upload|memcpy/i.test(word)) && !isConverted ? type : undefined;
}

/** Whether a parameter's type names the class that a list holds, so that its function can read the members. */
function names(parameter: TypeFact | undefined, list: TypeFact): boolean {
  const inner = parameter && "args" in parameter ? parameter.args : [];
  return [parameter, ...inner].some((each) => each !== undefined && classIn(each)?.key === classIn(list)?.key);
}

function typesCopiedBy(call: Call, code: FunctionCode): readonly TypeFact[] {
  if (!COPIES_BYTES.test(call.name) || /^(push_(back|front)|copy(_\w+)?)$/.test(call.name)) return [];
  const given = call.args.map((each) => code.typeOf(each));
  if (!given.some(classIn)) return call.typeArguments;
  const callees = code.calleesOf(call);
  const isGeneric = (type: TypeFact | undefined): boolean =>
    type !== undefined && ("element" in type ? isGeneric(type.element) : type.kind === "generic");
  return [
    ...call.typeArguments,
    ...given.filter((_, at) => callees.some(({ parameters }) => isGeneric(parameters[at]?.type))),
  ];
}

function addedTo(size: Expression, code: FunctionCode): number | undefined {
  const sum = code.holderOf(size);
  if (sum?.kind !== "operation" || sum.operator !== "+") return undefined;
  return code.numberOf(sum.operands.find((each) => each !== size));
}

function wordsBeside(size: Expression, code: FunctionCode): string[] {
  let call = code.holderOf(size);
  while (call?.kind === "cast") call = code.holderOf(call);
  if (call?.kind !== "call" && call?.kind !== "construction" && call?.kind !== "list") return [];
  const parts = [...operandsOf(call)];
  const words: string[] = [];
  for (const part of parts) {
    if (part.kind === "text") words.push(part.text);
    else if (part.kind === "name" || part.kind === "global") words.push(part.name);
    else if (part.kind !== "size") parts.push(...operandsOf(part));
  }
  return words;
}
