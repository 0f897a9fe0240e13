import { cached } from "../model/collections";
import type { Source } from "../model/source";
import { computedHeaderName, type IncludeSearch, literalHeaderName } from "../preprocessor/includes";
import { type Directive, outlineOf } from "../preprocessor/outline";

/** Which files name which in an `#include`, whatever the conditionals around it. */
export class IncludeGraph {
  private readonly included = new Map<Source, readonly Source[]>();
  private includers: Map<Source, Source[]> | undefined;

  constructor(
    private readonly searchFrom: (source: Source) => IncludeSearch,
    /** The files that count as includers. */
    private readonly sources: () => readonly Source[],
  ) {}

  /** The file and all the project's files that it reaches. */
  reachedFrom(source: Source): Set<Source> {
    return closure(source, (each) => this.includedBy(each));
  }

  /** The file and all that reach it, the direct includers first. */
  reaching(source: Source): Set<Source> {
    return closure(source, (each) => this.includersOf(each));
  }

  includersOf(source: Source): readonly Source[] {
    if (!this.includers) {
      this.includers = new Map();
      for (const includer of this.sources()) {
        for (const header of this.includedBy(includer)) cached(this.includers, header, () => []).push(includer);
      }
    }
    return this.includers.get(source) ?? [];
  }

  /** The project's file that a directive includes, if it is an `#include`. */
  includedAt(directive: Directive): Source | undefined {
    if (directive.name !== "include") return undefined;
    const header = literalHeaderName(directive.operandText) ?? computedHeaderName(directive.operands);
    const found = header && this.searchFrom(directive.source).find(header, directive.source, false);
    return typeof found === "object" && !found.file.builtIn && found !== directive.source ? found : undefined;
  }

  includedBy(source: Source): readonly Source[] {
    return cached(this.included, source, () => {
      const includes = outlineOf(source).directives.filter(({ name }) => name === "include");
      return includes.flatMap((each) => this.includedAt(each) ?? []);
    });
  }
}

function closure(start: Source, neighbours: (source: Source) => readonly Source[]): Set<Source> {
  const reached = new Set([start]);
  for (const source of reached) for (const next of neighbours(source)) reached.add(next);
  return reached;
}
