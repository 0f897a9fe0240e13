import { ifCertain } from "../model/certainty";
import { cached, flatMapped } from "../model/collections";
import type { FunctionBody, FunctionDefinition, LocalDeclaration, Unit } from "../model/unit";
import type { Context } from "./context";
import { NamespaceScope, reentered } from "./namespaces";
import { LocalScope, type Scope } from "./scopes";
import { unbound } from "./templates/binding";

/** The scopes in and around the functions of one unit. */
export class FunctionScopes {
  private readonly outer = new Map<FunctionDefinition, Scope>();
  private readonly directives = new WeakMap<FunctionBody, readonly LocalDeclaration[]>();

  constructor(
    private readonly unit: Unit,
    private readonly context: Context,
  ) {}

  /** Where its parameters' types are looked up: in its class, and among its template's parameters. */
  around(definition: FunctionDefinition): Scope {
    return cached(this.outer, definition, () => {
      const { entry, holder, templateParameters } = definition;
      const file = NamespaceScope.of(this.unit, entry);
      const open = (scope: Scope): Scope =>
        templateParameters.length > 0 ? unbound(templateParameters, scope) : scope;
      const home = holder && ifCertain(() => this.context.scopeNamed(holder, open(file)));
      return open(home ? reentered(home, entry) : file);
    });
  }

  inside(body: FunctionBody, position: number): Scope {
    const around = this.around(body.definition);
    const directives = cached(this.directives, body, () =>
      body.locals.filter(({ chunk }) => chunk.tokens[0]?.text === "using" && chunk.tokens[1]?.text === "namespace"),
    );
    const used = flatMapped(directives, ({ chunk: { declaration }, from, to }) =>
      declaration.kind === "using-namespace" && from < position && position <= to ? [declaration.name] : [],
    );
    return new LocalScope(used.length > 0 ? reentered(around, around.entry, used) : around, body, position);
  }
}
