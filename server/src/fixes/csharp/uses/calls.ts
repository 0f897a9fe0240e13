import type { CallSite } from "./call-sites";
import { type Place, type Stretch, textOf } from "./code";
import { declaredType, lambdaParameters } from "./declarations";
import { ADDRESS_TYPE, COMPARING_MEMBERS, type Effect } from "./library";
import { requireAddress, requireSize } from "./sources";
import type { Role, Trace } from "./trace";
import { trackTypeParameter } from "./types";
import { follow, print } from "./values";
import { flowInto, trackReceivers } from "./variables";

const SHADER_BUFFER = /^(Compute|Graphics)Buffer$/;
const LAUNCH = /^(Set(Memory|Value)Argument|Run|RunAsync|SetKernelArg)$/;

/** Judges a call that is given an expression with a role. */
export function passArgument(trace: Trace, call: CallSite, argument: Stretch, role: Role): void {
  const { name, effect } = call;
  const { callees, isSure } = call.callees(trace.codebase);
  const bound = callees.flatMap((callee) =>
    call.bindTo(callee).flatMap((each) => (each.argument.to === argument.to ? { ...each, callee } : [])),
  );
  for (const { callee, parameter } of bound) {
    if (role === "size" && trace.codebase.importAt(callee)) passSize(trace, call, callee);
    else flowInto(trace, parameter, role);
  }
  if (bound.length > 0 && isSure) return;
  if (effect) applyEffect(trace, call, effect, argument, role);
  else if (call.isCreation && ADDRESS_TYPE.test(name)) follow(trace, call.whole, role === "size" ? role : "address");
  else if (COMPARING_MEMBERS.has(name) && role === "value") trace.depends(argument, "compared", "equality");
  else
    trace.schedule("verdicts", () => {
      const isExpected = role === "value" && bound.some(({ parameter }) => isMeantFor(trace, parameter));
      if (isExpected || isTakenAsItIs(trace, call, argument, role)) return;
      trace.depends(argument, `${role === "size" ? "measured for" : "passed to"} '${call.label}'`);
    });
}

/** Whether the callee is a container, a delegate or a kernel that is made for the struct. */
function isTakenAsItIs(trace: Trace, call: CallSite, argument: Stretch, role: Role): boolean {
  const { code, name, receiver } = call;
  const isMade = trace.endsBefore({ code, at: call.isCreation ? code.afterName(call.nameAt) : call.open }, "value");
  if (isForShaderBuffer(trace, call, role) || fillsBlock(trace, call)) return true;
  if (role !== "value") return role === "address" && isMade && name.endsWith("Span");
  if (isMade || (receiver && receiver.to !== argument.to && trace.has(receiver, "value"))) return true;
  return LAUNCH.test(name) && trace.native.kernelTakes({ code, at: call.nameAt }, trace.types);
}

/** Unity's buffers take the struct's size as their stride, and copy arrays of it. */
function isForShaderBuffer({ codebase }: Trace, { name, receiver, isCreation }: CallSite, role: Role): boolean {
  if (role === "size") return isCreation && SHADER_BUFFER.test(name);
  if (role !== "value" || !receiver || !/^[GS]etData$/.test(name)) return false;
  const declaration = codebase.declarationOf({ code: receiver.code, at: receiver.to - 1 });
  const type = declaration && declaredType(declaration);
  return type !== undefined && SHADER_BUFFER.test(textOf(type));
}

/** OpenTK and Silk.NET copy the struct to a block, by a size that follows its layout. A vertex buffer's offsets may not. */
function fillsBlock(trace: Trace, { name, args }: CallSite): boolean {
  const [target] = args;
  const isUpload =
    /^Buffer(Data|SubData|Storage)$/.test(name) && target && /Uniform|ShaderStorage/.test(textOf(target));
  if (!isUpload && name !== "CmdPushConstants") return false;
  return args.some((each) => trace.has(each, "size"));
}

/** Whether a parameter is declared with one of the tracked types. */
function isMeantFor(trace: Trace, parameter: Place): boolean {
  const type = declaredType(parameter);
  const words = type ? textOf(type).split(/\W/) : [];
  return [...trace.types].some(({ parts }) => words.includes(parts[0].name.text));
}

/** An import may be told the size of the struct that it is given, but not of some other buffer. */
function passSize(trace: Trace, call: CallSite, callee: Place): void {
  trace.schedule("verdicts", () => {
    const bound = call.bindTo(callee);
    const takesStruct = bound.some(({ argument }) => trace.has(argument, "value") || trace.has(argument, "address"));
    const isNumber = ({ argument, parameter }: (typeof bound)[number]): boolean =>
      trace.isMeasured(argument) || /^(u?int|bool|float|double)$/.test(textOf(declaredType(parameter) ?? argument));
    if (!takesStruct && !bound.every(isNumber)) trace.depends(call.whole, `measured for '${call.label}'`);
  });
}

/** Judges a call of a generic method that names the struct in its type arguments. */
export function passTypeArgument(trace: Trace, call: CallSite, index: number): void {
  const { callees, isSure } = call.callees(trace.codebase);
  const parameters = callees.flatMap(({ code, at }) => (code.text(at + 1) === "<" && code.items(at + 1)[index]) || []);
  for (const { code, to } of parameters) trackTypeParameter(trace, { code, at: to - 1 });
  if (isSure && parameters.length > 0) return;
  if (call.effect) applyEffect(trace, call, call.effect, undefined, "value");
  else if (!LAUNCH.test(call.name)) trace.depends(call.whole, `passed to '${call.label}'`);
}

/** `argument` is undefined where the struct is a type argument. */
function applyEffect(trace: Trace, call: CallSite, effect: Effect, argument: Stretch | undefined, role: Role): void {
  const { whole, args } = call;
  const [first = whole, second = whole] = args;
  const gives = (result: Role) => (): void => follow(trace, whole, result);
  const prints = (): void => print(trace, argument ?? whole, role);
  // Another type at the same address is a view of the struct's bytes.
  const holdsStruct = (value: Stretch) => (): void =>
    trace.schedule("verdicts", () => {
      if (!trace.has(value, "value")) trace.depends(whole, `overlaid with another type by '${call.label}'`);
    });
  const steps: Record<Effect, Partial<Record<Role, (() => void)[]>>> = {
    ignores: { value: call.label === "Array.Copy" ? [holdsStruct(args[args.length > 3 ? 2 : 1] ?? whole)] : [] },
    frees: { value: [], address: [] },
    prints: { value: [prints], address: [prints], size: [prints] },
    passes: { value: [gives("value")] },
    measures: { value: [gives("size")] },
    locates: { value: [gives("address")] },
    allocates: { size: [gives("address")] },
    loads: { value: [() => requireAddress(trace, first), gives("value")], address: [holdsStruct(whole)] },
    stores: { value: [() => requireAddress(trace, second)], address: [holdsStruct(first)] },
    moves: {
      address: [() => requireSize(trace, second), gives("address")],
      size: [() => requireAddress(trace, first)],
    },
  };
  const known = steps[effect][role];
  if (!known) trace.depends(argument ?? whole, `passed to '${call.label}'`);
  for (const step of known ?? []) step();
  // What a selector is given comes from its receiver, whatever it gives back.
  if (argument && call.name === "Select" && lambdaParameters(argument)) return;
  // A comparison or a kernel may be a lambda whose parameters name no type.
  for (const each of args) if (role === "value" && lambdaParameters(each)) trackReceivers(trace, each);
}
