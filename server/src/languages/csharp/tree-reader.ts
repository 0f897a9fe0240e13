import type { Node } from "web-tree-sitter";
import { Unresolved } from "../../model/certainty";
import { LIMITS } from "../../model/limits";
import type { Token } from "../../model/token";
import type { ParserText } from "./parser-text";
import type { Argument, Case, Code, Form, Routine, TypeTokens, Variable } from "./tree";

type MaybeNode = Node | null | undefined;

/** Nodes that stand for their one expression or statement. */
const WRAPPERS = new Set([
  "expression_statement",
  "parenthesized_expression",
  "checked_expression",
  "ref_expression",
  "checked_statement",
  "unsafe_statement",
  "finally_clause",
  "when_clause",
  "constant_pattern",
  "type_pattern",
  "parenthesized_pattern",
  "collection_element",
  "expression_element",
  "interpolation",
]);

/** Nodes that hold no code. */
const WITHOUT_CODE = /^(modifier|attribute_list|type_parameter\w*|\w+_type|interpolation_\w+|string_content)$/;

/** The grammar gives `this` no node of its own. */
const childrenOf = (node: MaybeNode): Node[] =>
  node?.children.filter((each) => each.isNamed || each.type === "this") ?? [];

const childOfType = (node: Node, type: string): Node | undefined =>
  node.namedChildren.find((each) => each.type === type);

/** Turns tree-sitter's nodes into plain trees. Throws `Unresolved` where they nest too deep. */
export class TreeReader {
  private depth = 0;

  constructor(private readonly text: ParserText) {}

  read(node: Node): Code {
    if (++this.depth > LIMITS.nesting) throw new Unresolved(`code nests more than ${LIMITS.nesting} deep`);
    const { type } = node;
    const inner = WRAPPERS.has(type) ? childrenOf(node).find((each) => each.type !== "interpolation_brace") : null;
    const code = inner ? this.read(inner) : this.unwrapped(node, type);
    this.depth--;
    return code;
  }

  private unwrapped(node: Node, type: string): Code {
    const form =
      this.chain(node, type) ??
      this.value(node, type) ??
      this.operation(node, type) ??
      this.statement(node, type) ??
      this.declaration(node, type) ??
      this.pattern(node, type) ??
      this.query(node, type);
    return this.at(node, form ?? { kind: "other", parts: this.all(childrenOf(node)) });
  }

  /** Names, and what follows them: members, elements and calls. */
  private chain(node: Node, type: string): Form | undefined {
    switch (type) {
      case "identifier":
      case "generic_name":
        return { kind: "name", ...this.name(node) };
      case "member_access_expression":
      case "qualified_name":
      case "alias_qualified_name": {
        const name = this.name(node.childForFieldName("name") ?? node);
        const isConditional = this.text.tokenAt((node.child(1)?.startIndex ?? 0) - 1).text === "?";
        return this.following(node, (object) => ({ kind: "member", object, ...name, isConditional }));
      }
      case "element_access_expression":
      case "conditional_access_expression": {
        const [args, isConditional] = [this.args(node.lastChild), type === "conditional_access_expression"];
        return this.following(node, (object) => ({ kind: "element", object, args, isConditional }));
      }
      case "invocation_expression": {
        const args = this.args(node.lastChild);
        const named = node.firstChild?.type === "parenthesized_expression" ? node.firstChild.firstNamedChild : null;
        // The grammar may take `(T)(x)` for a call.
        if (args[0] && args.length === 1 && /^(identifier|member_access_expression)$/.test(named?.type ?? ""))
          return { kind: "cast", type: this.tokens(named as Node), operand: args[0].value };
        return this.following(node, (callee) => ({ kind: "call", callee, args }));
      }
      case "constructor_initializer":
        return { kind: "call", callee: this.part(node, node.child(1)), args: this.args(node.lastChild) };
      case "postfix_unary_expression": {
        const sign = node.lastChild?.type ?? "";
        return this.following(node, (target) => (sign === "!" ? target : stepped(target, sign, true)));
      }
      default:
        return undefined;
    }
  }

  /** The grammar takes `&a.b` for `(&a).b`, and `*p++` for `(*p)++`. */
  private following(node: Node, build: (start: Code) => Form): Form {
    const startNode = node.firstChild as Node;
    const start = this.read(startNode);
    if (start.first !== this.first(startNode)) return build(start);
    const last = this.last(node);
    const applied = (code: Code): Code => {
      const isPrefix = code.kind === "operation" && code.operands.length === 1;
      const inner = (operand: Code): Code =>
        operand.last === code.last ? applied(operand) : { ...build(operand), first: operand.first, last };
      if (isPrefix) return { ...code, operands: code.operands.map(inner), last };
      if (code.kind === "cast" && code.first.text === "(") return { ...code, operand: inner(code.operand), last };
      return { ...build(code), first: code.first, last };
    };
    return applied(start);
  }

  /** Literals and new objects. */
  private value(node: Node, type: string): Form | undefined {
    const items = (): Code[] => this.all(childrenOf(childOfType(node, "initializer_expression")));
    switch (type) {
      case "integer_literal":
      case "real_literal":
      case "character_literal":
      case "boolean_literal":
      case "null_literal":
        return { kind: "literal", text: node.text };
      case "string_literal":
        return { kind: "text", holes: [] };
      case "interpolated_string_expression":
        return { kind: "text", holes: this.all(childrenOf(node)) };
      case "this":
      case "base":
        return { kind: type };
      case "object_creation_expression":
      case "implicit_object_creation_expression":
        return {
          kind: "new",
          type: this.type(node),
          args: this.args(childOfType(node, "argument_list")),
          items: items().map(asInitialiser),
        };
      case "anonymous_object_creation_expression":
        return { kind: "other", parts: this.all(node.namedChildren.filter((each) => each.nextSibling?.type !== "=")) };
      case "array_creation_expression":
      case "stackalloc_expression": {
        const array = node.childForFieldName("type");
        const sizes = this.all(array?.descendantsOfType("array_rank_specifier").flatMap((rank) => rank.namedChildren));
        return { kind: "array", type: this.type(array), sizes, items: items() };
      }
      case "implicit_array_creation_expression":
      case "implicit_stackalloc_expression":
        return { kind: "array", type: undefined, sizes: [], items: items() };
      case "initializer_expression":
      case "collection_expression":
        return { kind: "array", type: undefined, sizes: [], items: this.all(childrenOf(node)) };
      case "element_binding_expression":
      case "tuple_expression":
        return { kind: "tuple", args: this.args(node) };
      case "with_expression":
        return { kind: "with", object: this.part(node, node.firstChild), items: this.all(childrenOf(node).slice(1)) };
      case "with_initializer":
        return { kind: "setting", word: this.first(node), value: this.part(node, node.lastChild) };
      case "sizeof_expression":
        return { kind: "sizeof", type: this.type(node) };
      case "typeof_expression":
        return { kind: "typeof", type: this.type(node) };
      case "default_expression":
        return { kind: "default", type: this.type(node) };
      default:
        return undefined;
    }
  }

  private operation(node: Node, type: string): Form | undefined {
    switch (type) {
      case "binary_expression":
      case "and_pattern":
      case "or_pattern":
        return this.run(node);
      case "prefix_unary_expression":
      case "await_expression":
      case "negated_pattern":
      case "relational_pattern": {
        const [operator, operand] = [node.firstChild?.type ?? "", this.part(node, node.lastChild)];
        if (operator === "++" || operator === "--") return stepped(operand, operator, false);
        return { kind: "operation", operator, operands: [operand] };
      }
      case "assignment_expression":
        return {
          kind: "assignment",
          operator: node.child(1)?.type.slice(0, -1) ?? "",
          target: this.field(node, "left"),
          value: this.field(node, "right"),
          givesOldValue: false,
        };
      case "cast_expression":
        return { kind: "cast", type: this.type(node) ?? [], operand: this.field(node, "value") };
      case "as_expression":
        return { kind: "cast", type: this.type(node, "right") ?? [], operand: this.field(node, "left") };
      case "conditional_expression":
      case "if_statement":
        return {
          kind: type === "if_statement" ? "if" : "choice",
          condition: this.field(node, "condition"),
          ifTrue: this.field(node, "consequence"),
          ifFalse: this.optional(node.childForFieldName("alternative")),
        };
      default:
        return undefined;
    }
  }

  /** A kernel's text may be a thousand strings joined by `+`, so this does not recurse. */
  private run(node: Node): Form {
    const operator = node.child(1)?.type ?? "";
    const operands: Code[] = [];
    let left: Node | null = node;
    for (; left?.type === node.type && left.child(1)?.type === operator; left = left.firstChild)
      operands.push(this.field(left, "right"));
    return { kind: "operation", operator, operands: [this.part(node, left), ...operands.reverse()] };
  }

  private statement(node: Node, type: string): Form | undefined {
    switch (type) {
      case "block":
      case "using_statement":
      case "fixed_statement":
      case "lock_statement":
      case "catch_clause":
        return { kind: "block", items: this.all(childrenOf(node)) };
      case "for_statement":
      case "while_statement":
      case "do_statement":
        return {
          kind: "loop",
          setup: this.all(node.childrenForFieldName("initializer").filter(({ isNamed }) => isNamed)),
          condition: this.optional(node.childForFieldName("condition")),
          steps: this.all(node.childrenForFieldName("update").filter(({ isNamed }) => isNamed)),
          body: this.field(node, "body"),
          testsLast: type === "do_statement",
        };
      case "foreach_statement": {
        const left = node.childForFieldName("left");
        const variable = left?.type === "identifier" ? this.variable(left, this.type(node)) : this.part(node, left);
        return { kind: "foreach", collection: this.field(node, "right"), variable, body: this.field(node, "body") };
      }
      case "switch_statement": {
        const sections = node.childForFieldName("body")?.namedChildren ?? [];
        const items = sections.flatMap((section) => {
          const colon = section.children.findIndex((each) => each.type === ":");
          const label = this.case(section, section.children.slice(1, colon), undefined);
          return [label, ...this.all(section.children.slice(colon + 1))];
        });
        return { kind: "switch", subject: this.field(node, "value"), items };
      }
      case "try_statement":
        return {
          kind: "try",
          body: this.field(node, "body"),
          handlers: this.all(node.namedChildren.filter((each) => each.type === "catch_clause")),
          cleanup: this.optional(childOfType(node, "finally_clause")),
        };
      case "return_statement":
      case "arrow_expression_clause":
        return { kind: "return", value: this.operandOf(node) };
      case "yield_statement":
        return node.child(1)?.type === "break" ? { kind: "return", value: undefined } : undefined;
      case "throw_statement":
      case "throw_expression":
        return { kind: "throw", value: this.operandOf(node) };
      case "break_statement":
        return { kind: "break" };
      case "continue_statement":
        return { kind: "continue" };
      case "goto_statement":
        return { kind: "goto" };
      case "labeled_statement":
        return { kind: "sequence", items: [this.at(node, { kind: "label" }), this.part(node, node.lastChild)] };
      default:
        return undefined;
    }
  }

  private declaration(node: Node, type: string): Form | undefined {
    switch (type) {
      case "local_declaration_statement":
        return { kind: "sequence", items: this.variables(childOfType(node, "variable_declaration"), node) };
      case "variable_declaration":
        return { kind: "sequence", items: this.variables(node, node) };
      case "field_declaration":
      case "event_field_declaration": {
        const items = this.variables(childOfType(node, "variable_declaration"), node).flatMap((each): Code[] =>
          each.kind === "variable" && each.value ? [settingOf(each.word, each.value)] : [],
        );
        return { kind: "sequence", items };
      }
      case "declaration_expression": {
        const [written, name] = [node.firstChild, node.lastChild] as [Node, Node];
        const isInCall = node.previousSibling?.type !== "out" && node.parent?.parent?.type !== "tuple_expression";
        // The grammar takes `f(a * b)` and `f(a < b, c > d)` for declarations.
        if (written.type === "pointer_type" && node.previousSibling?.type !== "out")
          return { kind: "operation", operator: "*", operands: [this.field(written, "type"), this.read(name)] };
        if (!isInCall) return this.variable(name, this.type(node));
        const list = written.descendantsOfType("type_argument_list")[0];
        return { kind: "other", parts: this.all([written, ...(list?.namedChildren ?? []), name]) };
      }
      case "property_declaration":
      case "indexer_declaration":
      case "event_declaration":
        return { kind: "sequence", items: this.accessors(node) };
      case "method_declaration":
      case "constructor_declaration":
      case "destructor_declaration":
      case "operator_declaration":
      case "conversion_operator_declaration":
        return this.routine(node, "method");
      case "class_declaration":
      case "struct_declaration":
      case "record_declaration":
        return this.primaryConstructor(node);
      case "local_function_statement":
        return this.routine(node, "local");
      case "lambda_expression":
      case "anonymous_method_expression":
        return this.routine(node, "lambda");
      default:
        return undefined;
    }
  }

  private pattern(node: Node, type: string): Form | undefined {
    switch (type) {
      case "is_expression":
      case "is_pattern_expression":
        return { kind: "is", operand: this.part(node, node.firstChild), pattern: this.part(node, node.lastChild) };
      case "switch_expression": {
        const arms = node.namedChildren
          .filter((each) => each.type === "switch_expression_arm")
          .map((arm) => this.case(arm, arm.children.slice(0, -2), this.part(arm, arm.lastChild)));
        return { kind: "match", subject: this.part(node, node.firstChild), arms };
      }
      case "subpattern":
        return this.part(node, node.lastChild);
      case "recursive_pattern":
      case "declaration_pattern":
      case "var_pattern":
      case "list_pattern":
      case "catch_declaration":
      case "tuple_pattern":
      case "parenthesized_variable_designation": {
        // `ParserText` has put these braces around the pattern.
        if (this.first(node).text === "is") return this.part(node, node.firstChild?.firstNamedChild);
        const written = node.childForFieldName("type");
        const parts = node.namedChildren
          .filter((each) => each.id !== written?.id)
          .map((each) => (each.type === "identifier" ? this.variable(each, this.type(node)) : this.read(each)));
        return { kind: "other", parts };
      }
      default:
        return undefined;
    }
  }

  /** The clauses of a query declare names for those that follow. */
  private query(node: Node, type: string): Form | undefined {
    if (!/^(query_expression|(from|let|join|join_into)_clause)$/.test(type)) return undefined;
    const declares = (child: Node): boolean =>
      child.previousSibling?.type === "into" || /^(in|=)$/.test(child.nextSibling?.type ?? "");
    const written = node.childForFieldName("type");
    const parts = node.namedChildren
      .filter((each) => each.id !== written?.id)
      .map((each) => (declares(each) ? this.variable(each, this.type(node)) : this.read(each)));
    // What a name ranges over comes after it, and does not see it.
    if (parts[0]?.kind === "variable") parts.splice(1, 0, parts.shift() as Code);
    return {
      kind: "other",
      parts: type === "query_expression" ? [this.at(node, { kind: "block", items: parts })] : parts,
    };
  }

  private case(node: Node, label: readonly Node[], value: Code | undefined): Case {
    const [pattern, guard] = label;
    const takesAll = pattern?.type === "discard" || (pattern && this.first(pattern).text === "_");
    const form = { kind: "case", pattern: takesAll ? undefined : this.optional(pattern), value } as const;
    const last = value ? this.last(node) : this.last(label.at(-1) ?? node.firstChild ?? node);
    return { ...form, guard: this.optional(guard), first: this.first(node), last };
  }

  private variables(list: Node | undefined, statement: Node): Code[] {
    const written = list?.childForFieldName("type");
    const isReference = written?.type === "ref_type";
    const type = this.type(isReference ? written : list);
    const modifiers = [...this.modifiers(statement), ...(isReference ? ["ref"] : [])];
    const declarators = list?.namedChildren.filter((each) => each.type === "variable_declarator") ?? [];
    return declarators.map((declarator) => {
      const name = declarator.firstChild ?? declarator;
      const value = declarator.children.at(-2)?.type === "=" ? this.optional(declarator.lastChild) : undefined;
      if (name.type !== "tuple_pattern")
        return this.at(declarator, { kind: "variable", word: this.first(name), type, modifiers, value });
      // The grammar takes `f(a, b) = c` for `var (a, b) = c`.
      const parts = type && written ? this.all([written, ...name.namedChildren]) : [this.read(name)];
      return this.at(declarator, {
        kind: "assignment",
        operator: "",
        target: this.at(name, { kind: "other", parts }),
        value,
        givesOldValue: false,
      });
    });
  }

  private variable(name: Node, type: TypeTokens | undefined, modifiers: string[] = [], value?: Code): Variable {
    return this.at(name, { kind: "variable", word: this.first(name), type, modifiers, value });
  }

  private routine(node: Node, role: Routine["role"], parameters = this.parameters(node)): Routine {
    const bodyNode = node.childForFieldName("body") ?? childOfType(node, "block");
    let body = this.optional(bodyNode);
    if (body && bodyNode && bodyNode.type !== "block" && body.kind !== "return")
      body = this.at(bodyNode, { kind: "return", value: body });
    const chained = childOfType(node, "constructor_initializer");
    if (body && chained) body = this.at(node, { kind: "block", items: [this.read(chained), body] });
    const name = role === "local" ? node.childForFieldName("name") : null;
    const typeParameters = node.childForFieldName("type_parameters")?.namedChildren ?? [];
    return this.at(node, {
      kind: "function",
      role,
      word: name ? this.first(name) : undefined,
      typeParameters: typeParameters.map((each) => this.last(each).text),
      result: this.type(node) ?? this.type(node, "returns"),
      parameters,
      body,
    });
  }

  /** Its body is the call of the base's constructor. */
  private primaryConstructor(node: Node): Routine {
    const routine = this.routine(node, "primary constructor");
    const list = childOfType(node, "base_list")?.descendantsOfType("argument_list")[0];
    const call =
      list && this.at(list, { kind: "call", callee: this.at(list, { kind: "base" }), args: this.args(list) });
    return { ...routine, body: call };
  }

  private parameters(node: Node): Variable[] {
    const list = node.childrenForFieldName("parameters").at(-1) ?? childOfType(node, "parameter_list");
    if (list?.type === "implicit_parameter") return [this.variable(list, undefined)];
    return (list?.namedChildren ?? []).flatMap((each) => {
      // The parts of a `params` parameter lie in the list itself.
      if (each.type === "identifier" && each.id === list?.childForFieldName("name")?.id)
        return this.variable(each, this.type(list), ["params"]);
      const name = each.type === "parameter" ? each.childForFieldName("name") : null;
      const fallback = name?.nextSibling ? this.optional(each.lastChild) : undefined;
      return name ? this.variable(name, this.type(each), this.modifiers(each), fallback) : [];
    });
  }

  /** An indexer's parameters are declared once, in front of its accessors. */
  private accessors(node: Node): Code[] {
    const accessors = (node.childForFieldName("accessors")?.namedChildren ?? []).map((each) =>
      this.routine(each, each.childForFieldName("name")?.text === "get" ? "get" : "set", []),
    );
    const [name, valueNode] = [node.childForFieldName("name"), node.childForFieldName("value")];
    const value = this.optional(valueNode);
    const items: Code[] = [...this.parameters(node), ...accessors];
    if (valueNode && value?.kind === "return") items.push({ ...this.routine(valueNode, "get", []), body: value });
    else if (value && name) items.push(settingOf(this.first(name), value));
    return items;
  }

  private args(list: MaybeNode): Argument[] {
    const args = list?.namedChildren.filter((each) => each.type === "argument") ?? [];
    return args.map((node) => {
      const { children } = node;
      const mark = children.at(-2)?.type;
      const isMarked = mark === "ref" || mark === "out" || mark === "in";
      const plain = children.at(-1)?.type === "ref_expression" ? "ref" : "value";
      const label = children[1]?.type === ":" ? this.first(node) : undefined;
      const value = this.part(node, children.at(-1));
      return this.at(node, { kind: "argument", label, passing: isMarked ? mark : plain, value });
    });
  }

  private name(node: Node): { word: Token; typeArguments: TypeTokens[] } {
    const types = node.type === "generic_name" ? (node.lastChild?.namedChildren ?? []) : [];
    return { word: this.first(node), typeArguments: types.map((each) => this.tokens(each)) };
  }

  /** Undefined for `var`. */
  private type(node: MaybeNode, field = "type"): TypeTokens | undefined {
    const written = node?.childForFieldName(field);
    if (written?.type === "scoped_type" || written?.type === "ref_type") return this.type(written);
    const tokens = written ? this.tokens(written) : undefined;
    return tokens?.length === 1 && tokens[0]?.text === "var" ? undefined : tokens;
  }

  private modifiers(node: Node): string[] {
    return node.namedChildren.filter((each) => each.type === "modifier").map((each) => this.first(each).text);
  }

  /** What follows `return`, `throw` or `=>`. */
  private operandOf(node: Node): Code | undefined {
    const operand = node.child(1);
    return operand?.type === ";" ? undefined : this.optional(operand);
  }

  private all(nodes: readonly Node[] = []): Code[] {
    return nodes.filter(({ type }) => !WITHOUT_CODE.test(type)).map((node) => this.read(node));
  }

  private field(node: Node, name: string): Code {
    return this.part(node, node.childForFieldName(name));
  }

  /** Damaged code may lack a part. */
  private part(whole: Node, node: MaybeNode): Code {
    return node ? this.read(node) : this.at(whole, { kind: "other", parts: [] });
  }

  private optional(node: MaybeNode): Code | undefined {
    return node ? this.read(node) : undefined;
  }

  /** A form that is a whole node already keeps its own place. */
  private at<Own extends Form>(node: Node, form: Own): Own & Code {
    return ("first" in form ? form : Object.assign(form, { first: this.first(node), last: this.last(node) })) as Own &
      Code;
  }

  private tokens(node: Node): Token[] {
    return this.text.tokensBetween(node.startIndex, node.endIndex);
  }

  private first(node: Node): Token {
    return this.text.tokenAt(node.startIndex);
  }

  private last(node: Node): Token {
    return this.text.tokenAt(node.endIndex - 1);
  }
}

function stepped(target: Code, sign: string, givesOldValue: boolean): Form {
  return { kind: "assignment", operator: sign.slice(1), target, value: undefined, givesOldValue };
}

function settingOf(word: Token, value: Code): Code {
  return { kind: "setting", word, value, first: word, last: value.last };
}

/** In the braces after `new T`, `Name = value` sets a member of the new object and not a variable. */
function asInitialiser(item: Code): Code {
  if (item.kind !== "assignment" || !item.value) return item;
  const { target, first, last } = item;
  const value = item.value.first.text === "{" ? withInitialisers(item.value) : item.value;
  if (target.kind === "name") return { kind: "setting", word: target.word, value, first, last };
  return target.kind === "tuple" ? { kind: "entry", args: target.args, value, first, last } : item;
}

function withInitialisers(list: Code): Code {
  return list.kind === "array" ? { ...list, items: list.items.map(asInitialiser) } : list;
}
