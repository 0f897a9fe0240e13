import { readNumber } from "../../expressions/literals";
import type { Node } from "../../flow/code";
import { ifCertain } from "../../model/certainty";
import { insideBrackets, spell, type Token } from "../../model/token";
import { assign, fill, requireRoom, requireSameKind } from "./assignments";
import { call } from "./calls";
import { typeWrittenAs } from "./declaration-reader";
import { designators, lambdas } from "./file-reader";
import { checkCarried } from "./library-calls";
import { isMappedMemory } from "./mapped-memory";
import { indexMember } from "./member-methods";
import { requireHeapAlignment } from "./memory-calls";
import { checkedType, eitherOf, firstMention, memberOf, valueOfName } from "./names";
import { binary, element, offsetBy } from "./operators";
import type { Frame } from "./search";
import { has, type WrittenType } from "./syntax";
import { bytesOf, spellingOf } from "./types";
import { type Argument, exactly, isZero, OTHER, PLAIN, typeBehind, type Value } from "./values";

type NodeOf<Kind> = Node & { readonly kind: Kind };

/** What an expression has to do with the record. Each way of using it that is not known to be harmless is noted. */
export function evaluate(node: Node, frame: Frame): Value {
  const at = tokenOf(node, frame);
  switch (node.kind) {
    case "string":
      return frame.search.change.recordParameters.has(at.text.slice(1, -1))
        ? { kind: "kernel", names: [at.text.slice(1, -1)] }
        : PLAIN;
    case "constant":
      return constant(node, frame);
    case "unread":
      return unread(node, frame);
    case "name":
      return valueOfName(node.name, typeIn(tokensOf(node, frame), frame), at, frame);
    case "sizeof":
      return sizeOf(node, frame);
    case "unary":
      return unary(node, frame);
    case "binary":
      return binary(node.operator, evaluate(node.left, frame), evaluate(node.right, frame), at, frame);
    case "assignment":
      return assign(node, frame);
    case "choice":
      return choice(node, frame);
    case "cast": {
      const value = evaluate(node.operand, frame);
      return cast(typeIn(node.type, frame), isMappedMemory(node.operand, value, frame) ? exactly(0) : value, at, frame);
    }
    case "member":
      return memberOf(evaluate(node.object, frame), node.name.name, at, frame);
    case "index":
      return indexed(evaluate(node.array, frame), evaluate(node.index, frame), at, frame);
    case "call":
      return call(node, frame);
    case "list":
      return { kind: "list", items: argumentsOf(node.items, frame) };
    case "expansion":
      return evaluate(node.pattern, frame);
    case "lambda":
      return lambda(node, frame);
  }
}

function indexed(array: Value, index: Value, at: Token, frame: Frame): Value {
  const result = element(array, index, at, frame);
  return array.kind === "inner" && array.counts.length === 0 ? indexMember(array, index, at, frame) : result;
}

export function argumentsOf(nodes: readonly Node[], frame: Frame): Argument[] {
  return nodes.map((node) => ({
    value: evaluate(node, frame),
    at: tokenOf(node, frame),
    designator: designators.get(node),
  }));
}

export function tokenOf({ at }: Node, { file }: Frame): Token {
  return (file.tokens[at] ?? file.tokens.at(-1)) as Token;
}

export function tokensOf({ at, end }: Node, { file }: Frame): Token[] {
  return file.tokens.slice(at, end);
}

export function typeIn(words: readonly Token[], { scope, file }: Frame): WrittenType {
  return typeWrittenAs(words, scope, file);
}

function unread(node: Node, frame: Frame): Value {
  const mention = firstMention(tokensOf(node, frame), frame);
  if (mention) frame.search.depends(mention.type, "is used in a way that cannot be followed", mention.at);
  return OTHER;
}

function lambda(node: NodeOf<"lambda">, frame: Frame): Value {
  const { search, scope, file } = frame;
  const tokens = tokensOf(node, frame);
  const captures = insideBrackets(tokens, 0);
  const copied = captures[0]?.text === "=" ? tokens : captures.filter((_, at) => captures[at - 1]?.text !== "&");
  const variables = copied.flatMap(({ kind, text }) =>
    kind === "word" ? search.program.lookup(text, scope, file, false) : [],
  );
  const locals = variables.filter((each) => each.scope.within && !each.scope.record);
  const copy = locals
    .map((each) => search.types.meaningOf({ ...each, isReference: false }))
    .find(({ isByValue }) => isByValue);
  const definition = lambdas.get(node.body);
  return { kind: "function", definitions: definition ? [definition] : [], type: copy?.holder };
}

function choice(node: NodeOf<"choice">, frame: Frame): Value {
  evaluate(node.condition, frame);
  const branches = argumentsOf([node.ifTrue, node.ifFalse], frame);
  const result = eitherOf(
    branches.map(({ value }) => value),
    tokenOf(node, frame),
    frame,
  );
  for (const branch of branches) requireSameKind(result, branch, frame);
  return result;
}

function constant(node: Node, frame: Frame): Value {
  const tokens = tokensOf(node, frame).filter(({ kind }) => kind !== "punctuation");
  const [first] = tokens;
  if (first?.kind === "number") return exactly(Number(ifCertain(() => readNumber(first.text).value) ?? Number.NaN));
  const mention = firstMention(tokens, frame);
  if (!mention || !first) return PLAIN;
  if (/align/i.test(first.text)) return { kind: "size", type: mention.type, isAlignment: true };
  frame.search.depends(mention.type, "has the offset of a member taken", first);
  return PLAIN;
}

function sizeOf(node: NodeOf<"sizeof">, frame: Frame): Value {
  const { search } = frame;
  const written = typeIn(node.operand ? tokensOf(node.operand, frame) : node.type, frame);
  const value = node.operand ? evaluate(node.operand, frame) : checkedType(written, tokenOf(node, frame), frame);
  if (value.kind === "typed" && has(written, /^(pair|tuple|optional)$/))
    search.depends(value.type, "is also measured together with other data", tokenOf(node, frame));
  if ((value.kind === "typed" || value.kind === "bytes" || value.kind === "function") && value.type)
    return { kind: "size", type: value.type };
  if (value.kind === "retyped")
    search.depends(value.type, `has '${value.member.name.text}' measured`, tokenOf(node, frame));
  const meaning = search.types.meaningOf(written);
  const whole = value.kind === "inner" ? value.whole : { bytes: bytesOf(meaning), measures: spellingOf(meaning) };
  return whole ? { kind: "number", least: whole.bytes, most: whole.bytes, measures: whole.measures } : PLAIN;
}

function unary({ operator, operand }: NodeOf<"unary">, frame: Frame): Value {
  const at = tokenOf(operand, frame);
  if (operator === "&" && operand.kind === "index")
    return offsetBy(evaluate(operand.array, frame), evaluate(operand.index, frame), at, frame);
  const value = evaluate(operand, frame);
  if (operator === "!") return PLAIN;
  if (operator === "*") return element(value, exactly(0), at, frame);
  if (operator === "new" && value.kind === "typed") requireHeapAlignment(value.type, "new", at, frame);
  if (operator === "&" && value.kind === "inner")
    return { ...value, counts: [value.row ?? 1, ...value.counts], isArray: false, row: undefined };
  if (operator === "&" && value.kind === "retyped") {
    frame.search.depends(value.type, `has the address of '${value.member.name.text}' taken`, at);
    return OTHER;
  }
  if (operator === "&" || operator === "new") return value.kind === "number" ? PLAIN : value;
  return binary(operator, exactly(0), value, at, frame);
}

export function cast(type: WrittenType, value: Value, at: Token, frame: Frame): Value {
  const { search } = frame;
  const result = checkedType(type, at, frame);
  const meaning = search.types.meaningOf(type);
  const [spelling, isIndirect] = [spellingOf(meaning), meaning.pointers > 0 || meaning.isReference];
  if (result.kind === "typed") {
    const isOwn = (value.kind === "typed" || value.kind === "bytes") && value.type === result.type;
    if (value.kind === "list") fill(type, value.items, frame);
    else if (!isOwn && !isZero(value)) search.depends(result.type, "is also made from other memory by a cast", at);
    return result;
  }
  if (value.kind === "list") return fill(type, value.items, frame);
  if (/^(void|bool|_Bool)$/.test(spelling) && !isIndirect) return PLAIN;
  requireRoom(value, meaning, at, frame);
  const isPlainView = isIndirect && meaning.records.length === 0;
  if (isPlainView) checkCarried(value, spell(type.words), at, frame);
  const viewed = isPlainView ? holderBehind(value, spelling, frame) : undefined;
  if (viewed) search.depends(viewed, `is also viewed as '${spell(type.words)}'`, at);
  if (value.kind === "size" || value.kind === "buffer" || value.kind === "function") return value;
  if (value.kind === "inner" && isIndirect) {
    const keepsElements =
      !has(type, /^\[$/) && spelling.replace("*", "") === spellingOf(search.types.meaningOf(value.member));
    return { ...value, counts: keepsElements ? value.counts : [0], isArray: false };
  }
  const behind = typeBehind(value);
  if (behind && /^void\*+$/.test(spelling)) return { kind: "bytes", type: behind };
  if (behind && (value.kind !== "retyped" || isIndirect))
    search.depends(behind, `is also viewed as '${spell(type.words)}'`, at);
  return value.kind === "number" ? value : result;
}

/** The holder that a buffer is of, or that a base class may be part of. */
function holderBehind(value: Value, viewedAs: string, { search: { program, types } }: Frame): string | undefined {
  if (value.kind === "buffer") return viewedAs.startsWith("void") ? undefined : value.type;
  const [base] = value.kind === "other" ? (value.records ?? []) : [];
  const derived =
    base &&
    program.records.find(
      (each) => each.bases.length > 0 && types.holds(each) && program.withParts(each).includes(base),
    );
  return derived && types.nameOf(derived);
}
