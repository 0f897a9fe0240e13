import { isOwn } from "../../extract/csharp/types";
import { type Code, callOf, type Kind } from "../../languages/csharp/tree";
import { ifCertain } from "../../model/certainty";
import { unique, uniqueBy } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import { spell } from "../../model/token";
import type { CsType, Instance } from "../../semantics/csharp/types";
import type { Site } from "../dotnet/usage/origins";
import { argumentAt } from "../dotnet/usage/routines";
import type { Values } from "../dotnet/usage/values";

/** One call that gives a shader's property a buffer. */
export interface Binding {
  readonly property: string;
  readonly isConstant: boolean;
  readonly program: Program;
  /** The script that brings the name and the buffer together, outside any wrapper. */
  readonly file: SourceFile;
  /** Undefined for each buffer that it may be given whose stride is not known, or does not count. */
  readonly strides: readonly (Stride | undefined)[];
  /** It may be given a structured buffer whose stride could not be worked out. */
  readonly hasUnknownStride: boolean;
  /** Something is copied to or from the buffer, of whichever type. */
  readonly isFilled: boolean;
  /** The project's structs that are copied to or from the buffer. */
  readonly copied: readonly Instance[];
  /** Those whose size is its stride. */
  readonly measured: readonly Instance[];
}

export interface Stride {
  readonly bytes: number;
  /** Where it is written, outside any wrapper. */
  readonly site: Site;
}

/** What kind of shader a call can reach. */
export type Program = "compute" | "material" | "any";

/** The places of the property's name and of the buffer, by a call's name and its count of arguments. */
const CALLS: Readonly<Record<string, readonly [name: number, buffer: number, Program]>> = {
  "SetBuffer 2": [0, 1, "material"],
  "SetBuffer 3": [1, 2, "compute"],
  "SetGlobalBuffer 2": [0, 1, "any"],
  "SetComputeBufferParam 4": [2, 3, "compute"],
  "SetRayTracingBufferParam 3": [1, 2, "any"],
  "SetConstantBuffer 4": [0, 1, "any"],
  "SetGlobalConstantBuffer 4": [0, 1, "any"],
  "SetComputeConstantBufferParam 5": [1, 2, "compute"],
};
/** The place of the data, by a call's name. A command buffer takes the buffer first. */
const COPIES = { SetData: 0, GetData: 0, SetBufferData: 1, SetComputeBufferData: 1 } as const;
const TYPED_COPIES = ["BeginWrite", "LockBufferForWrite"];
/** A shader does not see such a buffer by its stride. */
const UNSTRUCTURED = /\b(Raw|IndirectArguments|DrawIndirect|Index|Vertex|Constant)\b/;
const GIVES_NAME = /^PropertyToID$/;

interface Copy {
  readonly buffer: Site;
  readonly types: readonly CsType[];
}

/** Every binding of a workspace's scripts whose property's name is known. */
export function bindingsIn(values: Values): Binding[] {
  const copies = copiesIn(values);
  const bindingAt = (site: Site, call: Kind<"call">, name: string): Binding[] => {
    const [first, second, program] = CALLS[`${name} ${call.args.length}`] ?? [];
    const parts = [first, second].flatMap((index) => call.args[index ?? -1]?.value ?? []);
    // A command buffer's `SetGlobalConstantBuffer` takes the two the other way round.
    for (const [named, given] of name === "SetGlobalConstantBuffer" ? [parts, parts.toReversed()] : [parts]) {
      const property = named && values.textAt({ ...site, code: named }, GIVES_NAME);
      if (!property || !given || !program) continue;
      const buffers = values.origins.of({ ...site, code: given });
      const strides = buffers.map(strideSiteOf);
      const copied = copies.filter(({ buffer }) => buffers.some((each) => isSame(each, buffer)));
      const measured = strides.flatMap((each) => (each ? values.origins.of(each) : []));
      return [
        {
          property,
          isConstant: name.includes("Constant"),
          program,
          file: (site.calls.at(-1) ?? site).code.first.file,
          strides: buffers.map((buffer) => strideOf(buffer, values)),
          hasUnknownStride: strides.length === 0 || strides.some((each) => !each || !values.sizeAt(each)),
          isFilled: copied.length > 0,
          copied: structsAmong(copied.flatMap(({ types }) => types)),
          measured: structsAmong(measured.map((each) => values.measuredAt(each))),
        },
      ];
    }
    return [];
  };
  return unique(Object.keys(CALLS).map((key) => key.replace(/ .*/, ""))).flatMap((name) =>
    askAtCalls(name, values, (site, call) => bindingAt(site, call, name)),
  );
}

/** Asks at each call of one of Unity's methods, for each chain of wrappers that leads there. */
function askAtCalls<Answer>(
  name: string,
  { origins }: Values,
  ask: (site: Site, call: Kind<"call">) => Answer[],
): Answer[] {
  const { routines } = origins;
  return routines.mentionsOf(name).flatMap(({ expressions: reader, word }) => {
    const call = callOf(reader.nodeAt(word));
    if (!call || ifCertain(() => routines.meantBy(call, reader).length) !== 0) return [];
    return origins.ask({ code: call, reader, calls: [] }, (site) => ask(site, call))?.flat() ?? [];
  });
}

function copiesIn(values: Values): Copy[] {
  const copies = (site: Site, object: Code | undefined, types: readonly CsType[]): Copy[] => {
    const buffers = object ? values.origins.of({ ...site, code: object }) : [];
    return buffers.map((buffer) => ({ buffer, types }));
  };
  const receiverOf = ({ callee }: Kind<"call">): Code | undefined =>
    callee.kind === "member" ? callee.object : undefined;
  return [
    ...Object.entries(COPIES).flatMap(([name, index]) =>
      askAtCalls(name, values, (site, call) => {
        const data = call.args[index]?.value;
        const object = index === 0 ? receiverOf(call) : call.args[0]?.value;
        return data ? copies(site, object, values.itemTypesAt({ ...site, code: data })) : [];
      }),
    ),
    ...TYPED_COPIES.flatMap((name) =>
      askAtCalls(name, values, (site, call) =>
        copies(site, receiverOf(call), site.reader.typeArgumentsOf(call.callee)),
      ),
    ),
  ];
}

function structsAmong(types: readonly (CsType | undefined)[]): Instance[] {
  const structs = types.filter((type): type is Instance => isOwn(type) && type.keyword === "struct");
  return uniqueBy(structs, ({ fullName }) => fullName);
}

/** One chain of calls may have been followed further than the other. */
function isSame(first: Site, second: Site): boolean {
  return first.code === second.code && first.calls.every((call, at) => (second.calls[at] ?? call) === call);
}

/** The arguments of `new ComputeBuffer(count, stride, type)` or `new GraphicsBuffer(target, count, stride)`. */
function argumentsOf({ code, reader }: Site): Record<"count" | "stride" | "kind", Code | undefined> | undefined {
  const type = code.kind === "new" ? reader.typeOf(code) : undefined;
  const name = type?.kind === "unknown" ? type.why.missingName?.split(".").at(-1) : undefined;
  if (code.kind !== "new") return undefined;
  const from = (start: number) => ({
    count: argumentAt(code, start, "count"),
    stride: argumentAt(code, start + 1, "stride"),
  });
  if (name === "ComputeBuffer") return { ...from(0), kind: argumentAt(code, 2, "type") };
  return name === "GraphicsBuffer" ? { ...from(code.args.length - 2), kind: argumentAt(code, 0, "target") } : undefined;
}

function strideSiteOf(buffer: Site): Site | undefined {
  const code = argumentsOf(buffer)?.stride;
  return code && { ...buffer, code };
}

function strideOf(buffer: Site, values: Values): Stride | undefined {
  const { count, stride, kind } = argumentsOf(buffer) ?? {};
  const site = stride && { ...buffer, code: stride };
  const bytes = site && values.sizeAt(site)?.value;
  if (!site || !bytes) return undefined;
  const kinds = kind ? values.origins.of({ ...buffer, code: kind }) : [];
  const isStructured = ({ code, reader }: Site): boolean => {
    const text = spell(reader.tokensOf(code));
    return /\b(Structured|Default|Append|Counter)\b/.test(text) && !UNSTRUCTURED.test(text);
  };
  // A buffer of one word stands in where a shader must be given something, and reads nothing.
  const isPlaceholder = bytes === 4 && count?.kind === "literal" && count.text === "1";
  return kinds.every(isStructured) && !isPlaceholder ? { bytes, site: outsideWrappers(site, values) } : undefined;
}

/** A wrapper only hands its parameter on, so the stride is written by its caller. */
function outsideWrappers(site: Site, { origins }: Values): Site {
  const isParameter = ({ code }: Site): boolean => code.kind === "name" && code.local?.parent?.kind === "function";
  const [only, other] = origins.of(site, (each) => !isParameter(each));
  return only && !other ? only : site;
}
