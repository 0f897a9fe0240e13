import { ifCertain } from "../model/certainty";
import { cached } from "../model/collections";
import type { Extent } from "../model/layout";
import type { Span } from "../model/source";
import type { Declarator, TypeSyntax } from "../model/syntax";
import type { Token } from "../model/token";
import { type Type, withoutAliases } from "../model/types";
import type { FunctionBody } from "../model/unit";
import { LocalScope, type Scope } from "../semantics/scopes";
import type { View } from "../workspace/view";
import type { Code, Node, Stretch } from "./code";
import type { Routine } from "./routines";
import type { Cells, Run } from "./run";
import type { LaunchShape } from "./threads";
import type { Place, Site, Typed, Value } from "./values";

const LONGEST_QUOTE = 48;
const meanings = new WeakMap<Code, WeakMap<Scope, Map<object, unknown>>>();

/** One call of a function, under way. */
export class Frame {
  readonly view: View;
  readonly depth: number;
  /** The variables of each open block, outermost first. */
  readonly blocks: Map<string, Place>[] = [new Map()];
  /** The keys of the variables in those blocks, references aside. */
  readonly owned: string[] = [];
  readonly returned: Value[] = [];
  /** What has been written, at the jumps of each kind that have not yet arrived. */
  readonly jumps: Record<"return" | "break" | "continue" | "goto", Cells> = {
    return: undefined,
    break: undefined,
    continue: undefined,
    goto: undefined,
  };
  /** Of the launch that led here, if the run came through it. */
  shape: LaunchShape | undefined;
  /** The expression of the current statement, whose value nothing uses. */
  discarded: Node | undefined;
  private meanings: Map<object, unknown> | undefined;

  constructor(
    readonly run: Run,
    readonly routine: Routine,
    readonly parsed: { readonly body: FunctionBody; readonly code: Code },
    /** With the arguments of its templates. */
    readonly scope: Scope,
    readonly self: Place | undefined,
    readonly caller: Site | undefined,
    readonly isLambda = false,
  ) {
    this.view = routine.view;
    this.depth = caller ? caller.frame.depth + 1 : 0;
    this.shape = caller?.frame.shape;
  }

  /** Works out once what a piece of syntax means under this call's template arguments. */
  meaningOf<Meaning>(syntax: object, compute: () => Meaning): Meaning {
    this.meanings ??= cached(
      cached(meanings, this.parsed.code, () => new WeakMap()),
      this.scope,
      () => new Map(),
    );
    if (!this.meanings.has(syntax)) this.meanings.set(syntax, compute());
    return this.meanings.get(syntax) as Meaning;
  }

  variable(name: string): Place | undefined {
    for (let index = this.blocks.length - 1; index >= 0; index--) {
      const place = this.blocks[index]?.get(name);
      if (place) return place;
    }
    return undefined;
  }

  scopeAt(index: number): Scope {
    const { routine, scope, parsed, view } = this;
    const isPlain = !routine.inClass && scope === view.scopeAround(routine.definition);
    return isPlain ? view.scopeIn(parsed.body, index) : new LocalScope(scope, parsed.body, index);
  }

  tokensOf({ at, end }: Stretch): Token[] {
    return this.parsed.code.tokens.slice(at, end);
  }

  /** For a message. It is empty where the code is too long to quote. */
  quote(stretch: Stretch): string {
    const { tokens } = this.parsed.code;
    let text = "";
    for (let at = stretch.at; at < stretch.end && at < tokens.length; at++) {
      const token = tokens[at] as Token;
      text += at > stretch.at && token.spaceBefore ? ` ${token.text}` : token.text;
      if (text.length > LONGEST_QUOTE) return "";
    }
    return text;
  }

  spanOf({ at, end }: Stretch): Span {
    const { tokens } = this.parsed.code;
    const [first, last] = [(tokens[at] ?? this.routine.definition.name).span, tokens[end - 1]?.span];
    const length = last?.file === first.file ? last.offset + last.length - first.offset : 0;
    return length > 0 && length < 400 ? { ...first, length } : first;
  }

  extentOf(type: Type | undefined): Extent | undefined {
    return type && withoutAliases(type).kind !== "unknown"
      ? ifCertain(() => this.view.engine.extentOf(type))
      : undefined;
  }

  bytesOf(type: Type | undefined): number | undefined {
    const extent = this.extentOf(type);
    return extent && extent.sizeBits / 8;
  }

  /** 1 where it is not known. */
  alignBytesOf(type: Type | undefined): number {
    return (this.extentOf(type)?.alignBits ?? 8) / 8;
  }

  /** What a declarator declares, or refers to. An array of unknown length keeps its element's type. */
  typed({ type: written }: Pick<Declarator, "type">, scope: Scope): Typed {
    const syntax = written.kind === "reference" || written.kind === "function" ? written.of : written;
    const resolve = (each: TypeSyntax): Type => {
      const type = this.view.semantics.typeOf(each, scope);
      return type.kind === "unknown" && each.kind === "array"
        ? { kind: "array", element: resolve(each.of), count: undefined }
        : type;
    };
    let named = syntax;
    while (named.kind === "array" || named.kind === "pointer") named = named.of;
    const type = resolve(syntax);
    return {
      type: withoutAliases(type).kind === "unknown" ? undefined : type,
      typeName: named.kind === "name" ? named.name.name : undefined,
    };
  }

  typeNamed(tokens: readonly Token[], scope: Scope): Typed {
    const declarator = ifCertain(() => this.view.unit.readTypeName(tokens));
    return declarator ? this.typed(declarator, scope) : {};
  }
}

/** A site and the calls that lead to it, innermost first. */
export function stackOf(site: Site): Site[] {
  return site.frame.caller ? [site, ...stackOf(site.frame.caller)] : [site];
}

export function spanAt({ frame, node }: Site): Span {
  return frame.spanOf(node);
}
