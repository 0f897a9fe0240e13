import type { KernelPort, ParameterPort } from "../../index/ports";
import { type DeviceObject, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { ifCertain, Unresolved } from "../../model/certainty";
import type { FunctionDefinition } from "../../model/unit";
import { blockOf, parametersOf } from "../../workspace/kernel-parameters";
import type { View } from "../../workspace/view";
import { placeOf } from "./heads";
import { UnitFacts } from "./unit";

function objectNamed(typeText: string): DeviceObject | undefined {
  if (typeText === "sampler_t") return "sampler";
  if (typeText === "image2d_t") return "2D image";
  if (typeText === "image3d_t") return "3D image";
  return /^image\w+_t$/.test(typeText) ? "image" : undefined;
}

/** `typeArguments` are for a template's first parameters. */
export function portOf(kernel: FunctionDefinition, view: View, typeArguments: readonly TypeFact[] = []): KernelPort {
  const unit = UnitFacts.of(view);
  const scope = view.scopeAround(kernel);
  const declared = parametersOf(kernel, view, scope);
  const block = view.compileOptions.dialect ? blockOf(kernel, declared) : undefined;
  const members = block instanceof Unresolved ? undefined : block && ifCertain(() => view.engine.membersOf(block));
  const argumentFor = (index: number): TypeFact | undefined => {
    const declaration = kernel.parameters[index];
    const syntax = declaration?.kind === "declarators" ? declaration.declarators[0]?.type : undefined;
    const own = syntax?.kind === "name" ? syntax.name.name : undefined;
    const argument = typeArguments[kernel.templateParameters.findIndex(({ name }) => name === own)];
    return argument?.kind === "integer" || argument?.kind === "float" ? argument : undefined;
  };
  // What cannot be read may stand for any number of parameters, so the places of those after it are not known.
  const unread = declared.parameters.findIndex(
    ({ name, sort }, index) => kernel.parameters[index]?.kind !== "declarators" || (name === "" && sort === "unknown"),
  );
  const parameters = (unread < 0 ? declared.parameters : declared.parameters.slice(0, unread)).map(
    ({ name, span, typeText, sort, type: own }, index): ParameterPort => {
      const argument = argumentFor(index);
      const type = argument ?? (own ? unit.types.ofType(own) : UNKNOWN_TYPE);
      const offsetBits = members?.[index]?.offsetBits;
      return {
        name,
        place: placeOf(span),
        typeText,
        sort: argument ? "value" : sort,
        object: view.unit.language === "opencl" ? objectNamed(typeText) : undefined,
        type,
        extent: type.kind === "class" ? unit.extentOf(type) : undefined,
        offsetBytes: offsetBits && offsetBits / 8,
      };
    },
  );
  return {
    name: kernel.name.text,
    place: placeOf(kernel.name.span),
    program: unit.path,
    isVariadic: unread >= 0 || kernel.templateParameters.some(({ isPack }) => isPack),
    parameters,
  };
}
