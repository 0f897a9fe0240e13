import type { Declaration, QualifiedName, TemplateParameter } from "../../model/syntax";
import type { Token } from "../../model/token";
import type { Entry, FunctionDefinition } from "../../model/unit";
import type { DeclarationReader } from "./declaration-reader";
import type { Signature } from "./functions";
import { parametersOf } from "./packed-parameters";
import { withoutDefault } from "./template-heads";

/** A function whose parameters are read when they are first asked for. */
export class Definition implements FunctionDefinition {
  readonly name: Token;
  readonly holder: QualifiedName | undefined;
  readonly templateParameters: readonly TemplateParameter[];
  readonly isKernel: boolean;
  readonly block: Token;
  private parameterList: readonly Declaration[] | undefined;

  constructor(
    signature: Signature,
    readonly entry: Entry,
    private readonly reader: DeclarationReader,
  ) {
    this.name = signature.name;
    this.holder = signature.holder;
    this.templateParameters = signature.templateParameters;
    this.isKernel = signature.isKernel;
    this.block = signature.block;
  }

  get parameters(): readonly Declaration[] {
    this.parameterList ??= parametersOf(this.entry.item, this.reader.language).map((tokens) =>
      this.reader.parameter(withoutDefault(tokens).own, true),
    );
    return this.parameterList;
  }
}
