import { type Define, Preprocessor, type Request } from "../../preprocessor/preprocessor";
import type { HlslOptions } from "./options";
import { Splitter, type Statement } from "./splitter";
import { HlslUnit } from "./unit";
import { passesIn, UNITY_MACROS } from "./unity";

export interface HlslRequest extends Pick<Request<Statement>, "main" | "prefix" | "target" | "defines" | "search"> {
  readonly options: HlslOptions;
}

/** DXC defines these and fxc does not. */
const DXC_MACROS: readonly Define[] = [
  { name: "__HLSL_VERSION", value: "2021", assumed: true },
  { name: "__hlsl_dx_compiler", value: "1", assumed: true },
];

/** Reads HLSL sources into units. */
export class HlslFrontEnd {
  private readonly preprocessor = new Preprocessor<Statement>();

  /** Throws `Unresolved` when the input passes a limit. */
  read(request: HlslRequest): HlslUnit {
    const { options, target } = request;
    const defines = [
      ...(options.isForUnity ? UNITY_MACROS : DXC_MACROS),
      ...(options.has16BitTypes ? [{ name: "__HLSL_ENABLE_16_BIT", value: "1" }] : []),
      ...request.defines,
    ];
    const passes = passesIn(request.main);
    const roots = (passes.length > 0 ? passes : [{ main: request.main, prefix: [] }]).map(({ main, prefix }) =>
      this.preprocessor.run({
        ...request,
        main,
        prefix: [...request.prefix, ...prefix],
        defines,
        consumer: new Splitter(),
        cpp: false,
        rememberMain: false,
      }),
    );
    const isVulkan = "__spirv__" in target.macros;
    return new HlslUnit(roots, options, isVulkan, (root, block) => this.preprocessor.expandBlock(root, block));
  }
}
