import { ifCertain } from "../model/certainty";
import { cached } from "../model/collections";
import type { QualifiedName } from "../model/syntax";
import { type FunctionBody, type FunctionDefinition, INDEX_KEYS, type Unit } from "../model/unit";
import type { Context } from "./context";
import { NamespaceScope, reentered } from "./namespaces";
import { LocalScope, type Scope } from "./scopes";
import { unbound } from "./templates/binding";

/** The scopes in and around the functions of one unit. */
export class FunctionScopes {
  private readonly outer = new Map<FunctionDefinition, Scope>();
  private readonly withUsing = new Map<FunctionBody, Scope>();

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

  /** A `using namespace` anywhere in the body is taken to hold for all of it. */
  inside(body: FunctionBody, position: number): Scope {
    const outer = cached(this.withUsing, body, () => {
      const around = this.around(body.definition);
      const used = body.locals.flatMap(({ chunk }): QualifiedName[] => {
        const declaration = chunk.names.includes(INDEX_KEYS.usingDirective) ? chunk.declaration : undefined;
        return declaration?.kind === "using-namespace" ? [declaration.name] : [];
      });
      return used.length > 0 ? reentered(around, around.entry, used) : around;
    });
    return new LocalScope(outer, body, position);
  }
}
