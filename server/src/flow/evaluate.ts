import { flatMapped } from "../model/collections";
import { spell } from "../model/token";
import { integer, type Type } from "../model/types";
import { eachArm } from "./branches";
import { callValue } from "./calls";
import type { Node } from "./code";
import type { Frame } from "./frame";
import { constantValue, placeNamed, smallNumber } from "./names";
import { binaryValue, converted, truthValue, unaryValue } from "./operators";
import { addressOf, elementPlace, forget, memberPlace, peek, read, temporary, use, write } from "./places";
import { derived, exactly, rootsOf } from "./sums";
import { builtInVariable } from "./threads";
import { amended, bareTypeOf, eitherValue, type Place, pointerType, type Site, truthOf, type Value } from "./values";

const ONE: Value = { type: integer("int", true), sum: exactly(1) };

export function evaluate(node: Node, frame: Frame): Value {
  const site = { frame, node };
  frame.run.step();
  switch (node.kind) {
    case "constant":
      return smallNumber(node, frame) ?? frame.meaningOf(node, () => constantValue(node, frame) ?? {});
    case "string":
      return {};
    case "name":
    case "member":
    case "index":
      return read(locate(node, frame), site);
    case "sizeof":
      return sizeValue(
        node.operand
          ? frame.run.aside(() => locate(node.operand as Node, frame).type)
          : frame.typeNamed(node.type, frame.scopeAt(node.at)).type,
        frame,
      );
    case "unary":
      if (node.operator === "*") return read(locate(node, frame), site);
      if (node.operator === "&") return pointerTo(locate(node.operand, frame), site);
      if (node.operator === "new") {
        evaluate(node.operand, frame);
        return {};
      }
      return unaryValue(node.operator, evaluate(node.operand, frame), site);
    case "binary":
      return combined(node, frame);
    case "assignment":
      return assigned(node, frame);
    case "choice": {
      const { condition, results } = eachArm(
        { frame, node: node.condition },
        () => evaluate(node.ifTrue, frame),
        () => evaluate(node.ifFalse, frame),
      );
      const [first = {}, second = first] = results;
      const value = eitherValue(first, second, condition);
      return frame.bytesOf(first.type) === frame.bytesOf(second.type) ? value : amended(value, { type: undefined });
    }
    case "cast":
      return cast(node, frame);
    case "call":
      return callValue(node, frame);
    case "list":
      return { items: evaluateAll(node.items, frame) };
    case "expansion":
      return { items: evaluateAll([node], frame) };
    case "lambda":
      return { lambda: site };
    case "unread":
      for (const { text } of frame.tokensOf(node)) {
        const variable = frame.variable(text);
        // It may have been a test as well as an assignment.
        if (variable) frame.run.guard(rootsOf(peek(variable, frame).sum));
        if (variable) forget(variable, frame);
      }
      return {};
  }
}

/** With each `pattern...` repeated for the elements of its packs. */
export function evaluateAll(nodes: readonly Node[], frame: Frame): Value[] {
  return flatMapped(nodes, (node) => {
    if (node.kind !== "expansion") return [evaluate(node, frame)];
    const packs = frame.tokensOf(node).flatMap(({ text }) => {
      const variable = frame.variable(text);
      const items = variable?.role === "temporary" ? peek(variable, frame).items : undefined;
      return items ? [{ text, items }] : [];
    });
    if (!packs[0]) return [evaluate({ ...node, kind: "unread" }, frame)];
    return packs[0].items.map((_, index) => {
      frame.blocks.push(
        new Map(packs.map(({ text, items }) => [text, items[index]?.place ?? temporary(frame, items[index] ?? {})])),
      );
      const value = evaluate(node.pattern, frame);
      frame.blocks.pop();
      return value;
    });
  });
}

/** The place that an expression names, without reading it. */
export function locate(node: Node, frame: Frame): Place {
  const site = { frame, node };
  if (node.kind === "name") return placeNamed(node.name, site);
  if (node.kind === "index") {
    const array = evaluate(node.array, frame);
    return elementPlace(array, evaluate(node.index, frame).sum ?? derived("opaque", []), site);
  }
  if (node.kind === "unary" && node.operator === "*")
    return elementPlace(evaluate(node.operand, frame), exactly(0), site);
  if (node.kind !== "member") {
    const value = evaluate(node, frame);
    return node.kind === "cast" && node.type.at(-1)?.text === "&" && value.place
      ? value.place
      : temporary(frame, value);
  }
  const builtIn = node.object.kind === "name" && builtInVariable(`${node.object.name.name}.${node.name.name}`, frame);
  if (builtIn) return temporary(frame, builtIn);
  return memberPlace(objectOf(node, frame), node.name.name, site);
}

export function objectOf(node: Node & { kind: "member" }, frame: Frame): Place {
  if (!node.isArrow) return locate(node.object, frame);
  const pointer = evaluate(node.object, frame);
  // A smart pointer stands for what it points to.
  const isSmart = pointer.place && !pointer.target && bareTypeOf(pointer)?.kind !== "pointer";
  return isSmart
    ? { ...(pointer.place as Place), type: undefined }
    : elementPlace(pointer, exactly(0), { frame, node: node.object });
}

function sizeValue(measured: Type | undefined, frame: Frame): Value {
  const bare = bareTypeOf({ type: measured });
  const bytes = bare?.kind === "array" && bare.count === undefined ? undefined : frame.bytesOf(measured);
  return {
    type: integer(frame.view.target.sizeType, false),
    sum: bytes === undefined ? derived("opaque", []) : exactly(bytes),
  };
}

function pointerTo(place: Place, site: Site): Value {
  // `&kernel` means what `kernel` does.
  const named = place.role === "temporary" ? peek(place, site.frame).function : undefined;
  return amended(addressOf(place, site), { function: named });
}

function combined(node: Node & { kind: "binary" }, frame: Frame): Value {
  const { operator } = node;
  const site = { frame, node };
  const left = evaluate(node.left, frame);
  if (operator === ",") return evaluate(node.right, frame);
  if (operator === ">>" && frame.view.unit.language === "cpp" && bareTypeOf(left)?.kind !== "integer") {
    // It may be a stream that reads into a variable.
    const right = evaluate(node.right, frame);
    if (right.place?.role === "variable") forget(right.place, frame);
    return binaryValue(operator, left, right, site);
  }
  if (operator !== "&&" && operator !== "||") return binaryValue(operator, left, evaluate(node.right, frame), site);
  const decides = operator === "||";
  frame.run.test(left);
  if (truthOf(left) === decides) return truthValue(decides, [], site);
  const right = evaluate(node.right, frame);
  frame.run.test(right);
  const holds = truthOf(right) === decides || truthOf(left) !== undefined ? truthOf(right) : undefined;
  return truthValue(holds, [left, right], site);
}

function assigned(node: Node & { kind: "assignment" }, frame: Frame): Value {
  const site = { frame, node };
  const given = node.value ? evaluate(node.value, frame) : ONE;
  const place = locate(node.target, frame);
  use(place.through, site);
  const old = node.operator ? peek(place, frame) : undefined;
  const result = old ? binaryValue(node.operator, old, given, site) : given;
  const value = place.type ? converted(result, place, () => "", { frame, node: node.value ?? node }) : result;
  if (place.role !== "variable" || place.isGlobal) use(value.widening && value, site);
  write(place, value, frame);
  return old && node.givesOldValue ? old : value;
}

function cast(node: Node & { kind: "cast" }, frame: Frame): Value {
  const site = { frame, node };
  const typed = frame.meaningOf(node, () => frame.typeNamed(node.type, frame.scopeAt(node.at)));
  const typeText = (): string => spell(node.type);
  if (node.type.at(-1)?.text === "&") {
    const pointer = converted(
      addressOf(locate(node.operand, frame), site),
      { type: pointerType(typed.type) },
      typeText,
      site,
      true,
    );
    return read(elementPlace(pointer, exactly(0), site), site);
  }
  const value = evaluate(node.operand, frame);
  return amended(converted(value, typed, typeText, site, true), { place: undefined });
}
