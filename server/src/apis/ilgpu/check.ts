import type { DotnetEngine } from "../../layout/dotnet/engine";
import { isView } from "../../layout/dotnet/intrinsics";
import { entryOf } from "../../link/coverage/entry";
import type { Harm } from "../../link/harm";
import { diverges } from "../../link/judge";
import { ifCertain } from "../../model/certainty";
import { uniqueBy } from "../../model/collections";
import type { Span } from "../../model/source";
import { expressionsIn } from "../../semantics/csharp/expressions";
import { type CsType, describe, type Instance, isNamed, structIn } from "../../semantics/csharp/types";
import { usesIlgpu } from "../../workspace/dotnet/inspector";
import { solutionOf } from "../../workspace/dotnet/solution";
import { selectedCSharp } from "../../workspace/dotnet/sources";
import { CSharpSide } from "../dotnet/side";
import type { CSharpMeeting, DotnetSurvey } from "../dotnet/survey";
import { fieldsOf, firstShift, holdsView, type Shift } from "./launch";
import { refusalsIn } from "./refusals";
import { type Allocation, ilgpuUsesIn, type Kernel, MAY_USE_ILGPU } from "./uses";

/** Compares what the runtime writes with what ILGPU's kernels read. */
export function checkIlgpu(survey: DotnetSurvey): void {
  const { workspace, sides } = survey;
  // ILGPU's own layout is known for 64-bit hosts, and the system makes no difference to either side.
  const all = sides.runtimes.map(({ managed }) => managed).filter(({ pointerBits }) => pointerBits === 64);
  const hosts = sides.hosts.areDefaults ? all.slice(0, 1) : uniqueBy(all, ({ name }) => name);
  const files = selectedCSharp(survey.workspace).filter(
    ({ path, text }) => survey.isWanted(path) && MAY_USE_ILGPU.test(text),
  );
  for (const [index, file] of files.entries()) {
    survey.progress("Reading ILGPU kernels", index, files.length);
    workspace.cache.pause();
    for (const host of usesIlgpu(file, workspace) ? hosts : []) {
      const solution = solutionOf(workspace, host);
      if (solution.leavesOut(file)) continue;
      const assembly = solution.assemblyOf(file);
      const { compilation } = assembly;
      const uses = ifCertain(() => ilgpuUsesIn(expressionsIn(compilation, compilation.outline(file))));
      for (const device of sides.ilgpu) {
        const check = new IlgpuCheck(
          survey,
          solution.engineFor(assembly, host),
          solution.engineFor(assembly, device),
          file.path,
        );
        for (const kernel of uses?.kernels ?? []) check.kernel(kernel);
        for (const allocation of uses?.allocations ?? []) check.allocation(allocation);
      }
    }
  }
}

/** Where a type reaches the device. */
interface Passage {
  readonly callee: string;
  readonly subject: string;
  readonly span: Span;
  readonly evidence: string;
}

class IlgpuCheck {
  constructor(
    private readonly survey: DotnetSurvey,
    private readonly managed: DotnetEngine,
    private readonly ilgpu: DotnetEngine,
    private readonly program: string,
  ) {}

  allocation({ element, span }: Allocation): void {
    this.buffer(element, {
      callee: "the buffer",
      subject: "an element",
      span,
      evidence: "the element of an ILGPU buffer",
    });
  }

  kernel(kernel: Kernel): void {
    // A specialised value is compiled into the kernel.
    const parameters = kernel.parameters.filter(({ type }) => !isNamed(type, "ILGPU.Runtime.SpecializedValue"));
    const types = parameters.map(({ type }) => type);
    const shift =
      parameters.length === kernel.parameters.length
        ? ifCertain(() => firstShift(types, this.managed, this.ilgpu))
        : undefined;
    let isExplained = false;
    for (const [index, { name, span, type, typeText }] of parameters.entries()) {
      const subject = `parameter '${name}'`;
      const passage = {
        callee: `kernel '${kernel.name}'`,
        subject,
        span,
        evidence: `${subject} of ILGPU kernel '${kernel.name}'`,
      };
      for (const element of viewedIn(type)) this.buffer(element, passage);
      const isRefused = this.refuses(type, passage, `${subject} of kernel '${kernel.name}' is '${typeText}'`);
      const differing = isRefused
        ? []
        : plainStructsIn(type).filter((struct) => this.differs(struct, passage, shift !== undefined));
      isExplained ||= isRefused || (differing.length > 0 && index <= (shift?.index ?? 0));
    }
    if (shift && !isExplained) this.shifted(kernel, shift);
    this.survey.ledger.entries.push(entryOf("kernel", kernel, { differs: shift !== undefined }));
  }

  private buffer(element: CsType, passage: Passage): void {
    const struct = structIn(element);
    if (!this.refuses(element, passage, `the buffer's element is '${describe(element)}'`) && struct)
      this.differs(struct, passage, true);
  }

  private refuses(type: CsType, { span }: Passage, subject: string): boolean {
    const found = refusalsIn(type, { span, subject });
    for (const each of found) this.survey.refusals.push({ ...each, target: this.ilgpu.target, crossesAt: span });
    return found.length > 0;
  }

  private differs(struct: Instance, passage: Passage, sizeMatters: boolean): boolean {
    const { managed, ilgpu, program, survey } = this;
    if (isOpen(struct)) return false;
    const library = `This is how ILGPU ${ilgpu.ilgpu} lays it out; the CPU accelerator hides the fault.`;
    const meeting: CSharpMeeting = {
      host: new CSharpSide(managed),
      device: new CSharpSide(ilgpu),
      hostType: managed.named(struct),
      deviceType: ilgpu.named(struct),
      evidence: passage.evidence,
      program,
      use: `${sizeMatters} ${ilgpu.ilgpu}`,
      harmOf: ({ kind, host }): Harm =>
        kind === "size" && !host && !sizeMatters
          ? { severity: "info", consequence: "It is passed by value, and no later parameter moves." }
          : { severity: "error", consequence: library },
    };
    if (!struct.isBuiltIn) return survey.judge.enter(meeting) !== undefined;
    // A library's struct, such as a tuple, has no place in the source but where it is used.
    if (!diverges(meeting)) return false;
    const side = (engine: DotnetEngine) => {
      const { size, offsets } = engine.arrangementOf(struct);
      return {
        target: engine.target,
        span: passage.span,
        is: `'${struct.name}', of ${size} bytes with members at ${offsets.join(", ")},`,
      };
    };
    survey.argumentFaults.push({
      ...passage,
      severity: "error",
      consequence: library,
      host: side(managed),
      device: side(ilgpu),
      program,
    });
    return true;
  }

  private shifted({ name, parameters, loadedAt }: Kernel, { index, path, host, device }: Shift): void {
    const parameter = parameters[index];
    if (!parameter) return;
    const { managed, ilgpu, program } = this;
    const what = path.length > 0 ? "It" : `'${parameter.typeText}'`;
    const cause =
      host.align === device.align
        ? `What comes before it has another size in ILGPU ${ilgpu.ilgpu}`
        : `${what} aligns to ${host.align} in .NET and to ${device.align} in ILGPU ${ilgpu.ilgpu}`;
    this.survey.argumentFaults.push({
      severity: "error",
      callee: `kernel '${name}'`,
      subject:
        path.length > 0
          ? `member '${path.join(".")}' of parameter '${parameter.name}'`
          : `parameter '${parameter.name}'`,
      host: { target: managed.target, span: parameter.span, is: `at offset ${host.offset}` },
      device: { target: ilgpu.target, span: loadedAt, is: `at offset ${device.offset}` },
      consequence: `${cause}, so on CUDA the kernel reads it from the wrong bytes.`,
      program,
    });
  }
}

/** The element types of the views in a type, at any depth. */
function viewedIn(type: CsType, seen = new Set<CsType>()): CsType[] {
  const struct = structIn(type);
  if (!struct || !holdsView(struct) || seen.has(struct)) return [];
  seen.add(struct);
  return isView(struct) ? [...struct.args] : fieldsOf(struct).flatMap((field) => viewedIn(field.type, seen));
}

/** The outermost structs in a type that the launcher copies as they are. */
function plainStructsIn(type: CsType, seen = new Set<CsType>()): Instance[] {
  const struct = structIn(type);
  if (!struct || isView(struct) || seen.has(struct)) return [];
  seen.add(struct);
  return holdsView(struct) ? fieldsOf(struct).flatMap((field) => plainStructsIn(field.type, seen)) : [struct];
}

/** In a generic method, the type is not chosen yet. */
function isOpen(type: CsType | undefined): boolean {
  return type?.kind === "named"
    ? type.args.some(isOpen) || isOpen(type.outer)
    : type?.kind === "unknown" && type.isParameter === true;
}
