import { elementIn, hasAlias, PAIR, UNKNOWN_TYPE } from "../../index/types";
import { addressOf, elementAt, elementOf } from "./access";
import type { Cell } from "./cells";
import { construct, lengthOf } from "./construction";
import { converted } from "./conversions";
import type { Invocation } from "./model";
import { textFunctionValue } from "./texts";
import { forgetNeighbours, loseSightOf } from "./unfollowed";
import { targetOf, UNKNOWN, type Value } from "./values";
import { variadicValue } from "./variadics";

/** The meaning of strings, containers, smart pointers and memory, by the names that standard libraries give them. */

const GIVES_TEXT = ["c_str", "data"];
const READS = [
  "size",
  "length",
  "empty",
  "count",
  "reserve",
  "capacity",
  "compare",
  "contains",
  "Contains",
  "ContainsKey",
];
const APPENDS = ["push_back", "emplace_back", "Add"];
const ALLOCATES = ["malloc", "calloc"];
const ONLY_READS = /^(f?printf|f?puts|free|assert|strlen|strn?(case|i)?cmp|strstr)$/;

export function libraryValue(invocation: Invocation): Value | undefined {
  const { receiver } = invocation;
  if (!receiver) return functionValue(invocation);
  if (receiver.items && invocation.name === "size") return { ...UNKNOWN, number: receiver.items.length };
  if (receiver.type.kind === "text") return textValue(invocation, receiver);
  if (receiver.type.kind === "pointer") return pointerValue(invocation, receiver);
  return receiver.type.kind === "container" && receiver.cell
    ? containerValue(invocation, receiver, receiver.cell)
    : undefined;
}

function functionValue(invocation: Invocation): Value | undefined {
  const { name, args, frame } = invocation;
  const { run } = frame;
  const [first = UNKNOWN, second = UNKNOWN] = args;
  if (ALLOCATES.includes(name))
    return { ...addressOf(run.newCell({ kind: "array", element: UNKNOWN_TYPE })), type: UNKNOWN_TYPE };
  if (name === "make_pair") return converted({ ...UNKNOWN, items: args }, PAIR, invocation);
  if (name === "memcpy" && targetOf(first)) {
    const source = targetOf(second);
    const target = elementOf(converted(first, { kind: "pointer", element: UNKNOWN_TYPE }, invocation), 0, run);
    // What is copied into an array of bytes keeps its own type there.
    const isPacked = source && target.role === "element" && run.context.classes.bytesOf(target.type) === 1;
    if (isPacked) run.write({ ...target, type: source.type, name: source.name }, run.read(source));
    else {
      forgetNeighbours(target, run);
      if (target.type.kind === "class") run.effects.handedOver.push({ type: target.type, callee: name });
      run.write(targetOf(first) ?? target, { ...UNKNOWN, holdsBits: true });
    }
    return UNKNOWN;
  }
  if (name === "memset" && second.number === 0) {
    const target = targetOf(first);
    if (target) run.write(target, { ...UNKNOWN, origins: [] });
    return UNKNOWN;
  }
  return ONLY_READS.test(name) ? UNKNOWN : (variadicValue(invocation) ?? textFunctionValue(invocation));
}

function textValue({ name }: Invocation, text: Value): Value | undefined {
  if (GIVES_TEXT.includes(name))
    return { type: { kind: "pointer", element: { kind: "integer", bytes: 1 } }, origins: text.origins };
  return READS.includes(name) || name === "find" || name === "substr" ? UNKNOWN : undefined;
}

function pointerValue(invocation: Invocation, pointer: Value): Value | undefined {
  const { name, args } = invocation;
  if (name === "get" || name === "release") return { ...pointer, cell: undefined };
  if (name !== "reset" || !pointer.cell) return undefined;
  construct(pointer.cell, pointer.type, args, false, invocation);
  return UNKNOWN;
}

/** A member or a global starts empty for the only function that adds kernels to it, where that does so for sure. */
function isFirstAppend(container: Cell, invocation: Invocation): boolean {
  const { run, caller, fn } = invocation.frame;
  const { declared, type } = container;
  if (!declared || !run.context.model.isKernelType(elementIn(type)) || run.globalsMet.has(container.key)) return false;
  run.globalsMet.add(container.key);
  if (caller || run.arm || run.written || run.read(lengthOf(container, invocation)).number !== undefined) return false;
  return run.context.facts.functionsAssigning(declared.word, [declared.path]).every(({ key }) => key === fn.key);
}

function containerValue(invocation: Invocation, container: Value, cell: Cell): Value | undefined {
  const { name, args, frame } = invocation;
  const { run } = frame;
  const [first = UNKNOWN, second] = args;
  const element = elementIn(container.type);
  if (APPENDS.includes(name) && isFirstAppend(cell, invocation))
    run.write(lengthOf(cell, invocation), { ...UNKNOWN, number: 0 });
  const length = run.read(lengthOf(cell, invocation));
  if (name === "data") return { ...addressOf(cell), type: { kind: "pointer", element } };
  if (name === "at") return run.read(elementAt(container, first, run));
  if (name === "front") return run.read(elementOf(container, 0, run));
  if (name === "back") return run.read(elementOf(container, length.number && length.number - 1, run));
  if (name === "size") return { ...UNKNOWN, number: length.number };
  if (name === "insert" && !second && (first.items?.length === 2 || hasAlias(first.type, "pair"))) {
    const [key = UNKNOWN, value = UNKNOWN] = first.items ?? [0, 1].map((at) => run.read(elementOf(first, at, run)));
    construct(elementAt(container, key, run), element, [value], false, invocation);
    return UNKNOWN;
  }
  if (second && (name === "Add" || name === "emplace" || name === "insert_or_assign")) {
    construct(elementAt(container, first, run), element, args.slice(1), false, invocation);
    return UNKNOWN;
  }
  if (APPENDS.includes(name)) {
    const last = elementOf(container, length.number, run);
    // What each turn of a loop appends lies at that turn's number.
    const indexedBy = length.number === undefined && !frame.jumps.continue ? run.turnCounter : undefined;
    construct({ ...last, indexedBy }, element, args, false, invocation);
    run.write(lengthOf(cell, invocation), {
      ...UNKNOWN,
      number: length.number === undefined ? undefined : length.number + 1,
    });
    return UNKNOWN;
  }
  if (name === "resize" || name === "clear") {
    if (name === "clear") run.forgetParts(cell);
    run.write(lengthOf(cell, invocation), { ...UNKNOWN, number: name === "clear" ? 0 : first.number });
    return UNKNOWN;
  }
  if (name === "begin") {
    // An iterator leads to every element. Those of a member are mostly walked to release them, which changes none.
    loseSightOf(container, frame, cell.root.kind === "local");
    return { ...UNKNOWN, erased: element };
  }
  if (name === "end") return { ...UNKNOWN, erased: element };
  if (name === "find") return addressOf(elementAt(container, first, run));
  return READS.includes(name) ? UNKNOWN : undefined;
}
