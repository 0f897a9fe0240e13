import { nameOf } from "../../languages/csharp/syntax";
import type { ArgumentFault } from "../../link/argument-fault";
import { diverges } from "../../link/judge";
import { type Assumption, mergeAssumptions } from "../../model/certainty";
import { cached, groupBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import { isDoubtful, viewsOtherwise } from "../../workspace/doubt";
import { excusingSymbol } from "../dotnet/other-builds";
import { CSharpSide } from "../dotnet/side";
import type { CSharpMeeting } from "../dotnet/survey";
import { Call } from "./call";
import { type Import, importsIn } from "./imports";
import { functionsCalled } from "./native-function";

/** A mismatch proves nothing if some setting of a symbol or a macro that the build may give does away with it. */

const byEntryPoint = new WeakMap<readonly Import[], ReadonlyMap<string, readonly Import[]>>();

/** `part` has the fault. It is the call itself, or one of its callbacks. */
export function isSure(fault: ArgumentFault, part: Call, call: Call): boolean {
  const faultsOf = ({ all }: Call): ArgumentFault[] => all.flatMap(({ faults }) => faults);
  const isAlike = ({ subject, callee }: ArgumentFault): boolean => subject === fault.subject && callee === fault.callee;
  if (symbolExcusing(call, (other) => faultsOf(other).some(isAlike), part)) return false;
  const { native, context } = call;
  const doubtful = mergeAssumptions(native.assumed, part.native.assumed).filter((each) =>
    isDoubtful(each, native.view, context.workspace),
  );
  const isSame = ({ host }: ArgumentFault): boolean => spanKey(host.span) === spanKey(fault.host.span);
  return callsInOtherBuilds(call, doubtful).every((other) => faultsOf(other).some(isSame));
}

/** The call against each build of the library that sets one of some macros otherwise, and still has the function. */
export function callsInOtherBuilds({ entry, native, managed, context }: Call, macros: readonly Assumption[]): Call[] {
  const { view, name } = native;
  return macros
    .flatMap((each) => viewsOtherwise(each, [], view, context.workspace))
    .flatMap((other) => functionsCalled(name.text, other, name.span.file).slice(0, 1))
    .map((otherwise) => new Call(entry, otherwise, managed, context));
}

/** The meeting, in doubt too where another build's import passes another type. */
export function withDoubtsOf(call: Call, meeting: CSharpMeeting): CSharpMeeting {
  const { host, deviceType } = meeting;
  if (call.entry.scope.assumed.length === 0 || !diverges(meeting)) return meeting;
  const symbol = symbolExcusing(call, ({ all }) =>
    all
      .flatMap(({ meetings }) => meetings)
      .some((each) => each.deviceType.record === deviceType.record && diverges(each)),
  );
  return symbol ? { ...meeting, host: new CSharpSide(host.measurer, host.assembly, symbol) } : meeting;
}

function symbolExcusing(call: Call, stillDiffers: (call: Call) => boolean, part = call): Assumption | undefined {
  const { entry, native, managed, context } = call;
  const assumed = mergeAssumptions(entry.scope.assumed, part.entry.scope.assumed);
  return excusingSymbol(assumed, entry.assembly, native.view.target, (build) => {
    const { file } = entry.scope.file;
    const assembly = build.assemblyOf(file);
    const imports = importsIn(assembly.compilation.outline(file), assembly);
    const variants =
      cached(byEntryPoint, imports, () => groupBy(imports, ({ entryPoint }) => entryPoint)).get(entry.entryPoint) ?? [];
    const itself = variants.filter(({ method }) => method.name.offset === entry.method.name.offset);
    const successors =
      itself.length > 0 ? itself : variants.filter(({ method }) => nameOf(method.name) === nameOf(entry.method.name));
    if (successors.length === 0) return { outcome: "absent", assumed: [] };
    const calls = successors.map((each) => new Call(each, native, build.engineFor(assembly, managed.target), context));
    return {
      outcome: calls.every(stillDiffers) ? "differs" : "may agree",
      assumed: successors.flatMap(({ scope }) => scope.assumed),
    };
  });
}
