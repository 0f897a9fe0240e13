import type { Expression, Lambda, Statement } from "../../index/summary";
import { UNKNOWN_TYPE } from "../../index/types";
import { type Code, type Kind, partsOf, type Routine, type Variable } from "../../languages/csharp/tree";
import { valueTypeOf } from "../../semantics/csharp/members";
import { expressionOf } from "./expressions";
import { conditionOf } from "./patterns";
import { integer, type Summary, UNKNOWN } from "./summary";
import { INT } from "./types";
import { variableOf } from "./variables";

type Declaration = Statement & { kind: "declaration" };

export const block = (items: readonly Statement[]): Statement => ({ kind: "block", items });

export const done = (expression: Expression): Statement => ({ kind: "expression", expression });

export function declarationOf(code: Variable, summary: Summary, value: Expression | undefined): Declaration {
  const variable = variableOf(code, summary.idOf(code), summary.expressions, summary.types);
  return { kind: "declaration", variable, value };
}

export function lambdaOf({ parameters, body }: Routine, summary: Summary): Lambda {
  return {
    kind: "lambda",
    parameters: parameters.map((each) => declarationOf(each, summary, undefined).variable),
    body: statementOf(body, summary),
  };
}

export function statementOf(code: Code | undefined, summary: Summary): Statement {
  return block(statementsOf(code?.kind === "block" ? code.items : [code], summary));
}

/** A local function is a variable that is set first of all. */
function statementsOf(codes: readonly (Code | undefined)[], summary: Summary): Statement[] {
  const isFunction = (code: Code): boolean => code.kind === "function" && code.role === "local";
  const written = codes.filter((code) => code !== undefined);
  return [...written.filter(isFunction), ...written.filter((code) => !isFunction(code))].flatMap((code) =>
    summary.withHoisted(() => (code.kind === "sequence" ? statementsOf(code.items, summary) : [plain(code, summary)])),
  );
}

function plain(code: Code, summary: Summary): Statement {
  const of = (part: Code | undefined): Expression => expressionOf(part, summary);
  const inner = (part: Code | undefined): Statement => statementOf(part, summary);
  switch (code.kind) {
    case "block":
      return inner(code);
    case "variable":
      return declarationOf(code, summary, code.value && of(code.value));
    case "function": {
      const variable = { id: summary.idOf(code), name: code.word?.text ?? "", type: undefined };
      return { kind: "declaration", variable, value: lambdaOf(code, summary) };
    }
    case "if":
      return { kind: "if", condition: of(code.condition), ifTrue: inner(code.ifTrue), ifFalse: inner(code.ifFalse) };
    case "switch":
      return switchOf(code, summary);
    case "loop": {
      const setup = statementsOf(code.setup, summary);
      const condition = code.condition ? of(code.condition) : UNKNOWN;
      const step: Expression = { kind: "list", items: code.steps.map(of) };
      return block([...setup, { kind: "loop", condition, step, body: inner(code.body), testsLast: code.testsLast }]);
    }
    case "foreach":
      return loopOver(code, summary);
    case "try": {
      // A handler is taken to run in place of the body.
      const either = [code.body, ...code.handlers]
        .map(inner)
        .reduce((ifTrue, ifFalse) => ({ kind: "if", condition: UNKNOWN, ifTrue, ifFalse }));
      return block([either, inner(code.cleanup)]);
    }
    case "return":
      return { kind: "return", value: code.value && of(code.value) };
    case "break":
    case "continue":
    case "goto":
    case "label":
      return { kind: code.kind };
    default:
      return done(of(code));
  }
}

/** No section runs into the next, so each is an `if`. The linker's own `switch` is there for `break` to leave. */
function switchOf({ subject, items }: Kind<"switch">, summary: Summary): Statement {
  const value = summary.temporary(undefined, expressionOf(subject, summary));
  const sections: { conditions: (Expression | undefined)[]; codes: Code[] }[] = [];
  for (const item of items) {
    if (item.kind === "case" && sections.at(-1)?.codes.length !== 0) sections.push({ conditions: [], codes: [] });
    if (item.kind === "case") sections.at(-1)?.conditions.push(conditionOf(item, subject, value, summary));
    else sections.at(-1)?.codes.push(item);
  }
  const isDefault = ({ conditions }: (typeof sections)[number]): boolean => conditions.includes(undefined);
  const tested = sections
    .filter((section) => !isDefault(section))
    .map(({ conditions: [only, other], codes }): Statement => {
      const condition = only && !other ? only : UNKNOWN;
      return { kind: "if", condition, ifTrue: block(statementsOf(codes, summary)), ifFalse: block([]) };
    });
  const rest = statementsOf(sections.find(isDefault)?.codes ?? [], summary);
  return { kind: "switch", subject: UNKNOWN, items: [{ kind: "case", value: undefined }, ...tested, ...rest] };
}

/** `foreach`, as a loop that counts. */
function loopOver({ collection, variable, body }: Kind<"foreach">, summary: Summary): Statement {
  const type = summary.expressions.typeOf(collection);
  const { kind } = summary.types.of(type);
  const isIndexed = (kind === "container" && !valueTypeOf(type)) || kind === "unknown";
  const array = summary.temporary(undefined, expressionOf(collection, summary), true);
  const index = summary.temporary(INT, integer(0));
  const size = isIndexed ? summary.call("size", collection.first, [], { receiver: array }) : UNKNOWN;
  const item: Expression = isIndexed ? { kind: "element", array, index } : { kind: "unknown", type: UNKNOWN_TYPE };
  const declarations = summary.withHoisted(() =>
    variable.kind === "variable"
      ? [declarationOf(variable, summary, item)]
      : partsOf(variable).map((part) => done(expressionOf(part, summary))),
  );
  return {
    kind: "loop",
    condition: { kind: "operation", operator: "<", operands: [index, size] },
    step: { kind: "assignment", operator: "+", target: index, value: integer(1) },
    body: block([...declarations, statementOf(body, summary)]),
    testsLast: false,
  };
}
