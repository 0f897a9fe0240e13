import type { Node } from "../../../flow/code";
import { routinesIn } from "../../../flow/routines";
import { ifCertain } from "../../../model/certainty";
import type { Source } from "../../../model/source";
import { elementOf, type Type, withoutAliases } from "../../../model/types";
import { mayMatter } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import { Body } from "../trees";
import { UPLOADS } from "./uploads";

const DOWNLOADS = ["clEnqueueReadBuffer", "clEnqueueMapBuffer", "enqueueReadBuffer", "enqueueMapBuffer"];
const TRANSFERS = new Set([...UPLOADS, ...DOWNLOADS].filter((name) => name !== "clCreateBuffer"));

/**
 * Whether a file's `sizeof` of a type only sizes memory on the device. The size is followed into variables, and into
 * the buffers that are made with it. Data can move only where one of those meets a pointer to the host's memory.
 */
export function onlySizesDeviceMemory(source: Source, view: View, typeNames: readonly string[]): boolean {
  const routines = routinesIn(source, view);
  const names = new Set(typeNames);
  for (const name of names) {
    for (const entry of view.unit.entriesIn(source)) {
      const { tokens, names: declared } = entry.item;
      const isSetFromIt = tokens.some(({ text }) => text === name) && tokens.some(({ text }) => text === "=");
      if (isSetFromIt && !view.unit.functionOf(entry)) for (const each of declared) names.add(each);
    }
    // A macro may hide the name, but then its definition stands in the file.
    const isInMacro = typeNames.includes(name) && !routines.some(({ text }) => text.includes(name));
    for (const routine of routines.filter(({ text }) => mayMatter(() => isInMacro || text.includes(name)))) {
      const body = Body.of(routine);
      if (!body) return false;
      for (const node of body.nodes) {
        const isUse =
          node.kind === "sizeof" || node.kind === "unread" ? body.holdsWord(node, name) : nameOf(node) === name;
        if (isUse && (node.kind === "unread" || meetsHostMemory(node, body, names))) return false;
      }
    }
  }
  return true;
}

/** Follows one use outwards, and adds the variable that it ends in. */
function meetsHostMemory(use: Node, body: Body, names: Set<string>): boolean {
  const store = (name: string | undefined, type: Type | undefined): boolean => {
    // A signed result is a status.
    const bare = type && withoutAliases(type);
    const isStatus = isResult && bare?.kind === "integer" && bare.signed;
    if (name !== undefined && !isStatus) names.add(name);
    return isHostMemory(type);
  };
  let isResult = false;
  for (let node = use; ; ) {
    const consumer = body.consumerOf(node);
    if (consumer.kind === "local") {
      const { declarator, args = [] } = consumer.local;
      return (
        args.some((each) => pointsToData(each, body)) || store(declarator.name?.text, body.typeOfLocal(consumer.local))
      );
    }
    if (consumer.kind === "assignment")
      return consumer.value === node && store(nameOf(consumer.target), body.typeOf(consumer.target));
    if (!("at" in consumer)) return false;
    if (consumer.kind === "call" && movesData(consumer, body)) return true;
    isResult ||= consumer.kind === "call";
    node = consumer;
  }
}

function movesData({ callee, args }: Node & { kind: "call" }, body: Body): boolean {
  const name = nameOf(callee) ?? "";
  const memory = name === "clCreateBuffer" ? args[3] : undefined;
  const isFilledAtOnce = memory !== undefined && !isNull(memory, body);
  return isFilledAtOnce || TRANSFERS.has(name) || args.some((each) => pointsToData(each, body));
}

function isNull(node: Node, body: Body): boolean {
  if (node.kind === "cast") return isNull(node.operand, body);
  return ["nullptr", "NULL", "__null"].includes(nameOf(node) ?? "") || body.numberOf(node) === 0;
}

/** The variable or member that an expression is, or is an element of. */
function nameOf(node: Node): string | undefined {
  if (node.kind === "index") return nameOf(node.array);
  return node.kind === "name" || node.kind === "member" ? node.name.name : undefined;
}

/** The address of a single number or handle is for a result or an argument, and a literal is a message. */
function pointsToData(node: Node, body: Body): boolean {
  if (node.kind === "cast") return pointsToData(node.operand, body);
  if (node.kind === "string" || node.kind === "constant") return false;
  if (node.kind === "call" && node.callee.kind === "member" && node.callee.name.name === "data") return true;
  if (node.kind !== "unary" || node.operator !== "&") return isHostMemory(body.typeOf(node));
  const type = body.typeOf(node.operand);
  return node.operand.kind === "index" ? !type || isData(type) : isHostMemory(type);
}

/** An array of data, a pointer to some, or a `std::vector`. */
function isHostMemory(type: Type | undefined): boolean {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "pointer") return ifCertain(() => isData(bare.pointee())) ?? false;
  if (bare?.kind === "record") return bare.name.startsWith("std::vector<");
  return bare?.kind === "array" && isData(bare);
}

/** A handle points to a type that is never defined, and the project's own records are taken to be its state. */
function isData(type: Type): boolean {
  const element = elementOf(type);
  if (element.kind === "record") return element.span.file.builtIn && element.isUnion;
  return ["void", "integer", "float", "vector"].includes(element.kind);
}
