import type { Boundary } from "../../link/boundary";
import type { Program, Tie } from "../../link/search";
import { Unportable } from "../../model/certainty";
import { cached, groupBy } from "../../model/collections";
import { blockTargets, hlslApis } from "../../targets/shaders";
import { BUFFER_HEAD } from "../../workspace/shaders/hlsl-text";
import { describedStrideFaults } from "../direct3d/strides";
import type { DotnetSurvey } from "../dotnet/survey";
import { bindingsIn } from "../unity/bindings";
import { isUnitys, Properties } from "../unity/properties";
import { strideFaultsOf } from "../unity/strides";
import { BoundTwins } from "../unity/twins";
import { uncheckedBlocksIn } from "./account";
import { CFamilyHosts } from "./c-family-host";
import { Candidates } from "./candidates";
import { CSharpHosts } from "./csharp-host";
import type { GraphicsHost } from "./host";
import { MacroSettings } from "./macro-settings";
import { type Match, Pairing } from "./pairing";
import { type Port, PortFinder, pathOf } from "./ports";
import { Shaders, shaderFilesIn } from "./shaders";
import { SizeCheck } from "./sizes";
import { refuseIfUnportable } from "./unportable";
import { type BlockRecord, recordsOf } from "./wanted";

/** The shaders of one survey, with their blocks and their hosts. */
export interface Graphics {
  readonly hosts: readonly GraphicsHost[];
  readonly shaders: Shaders;
  readonly ports: readonly Port[];
  readonly candidates: Candidates;
  readonly pairing: Pairing;
  readonly bound: BoundTwins;
}

/** A string can hold a block only if the file has one of these. */
const MAY_HOLD_BLOCK = /\b(?:uniform|buffer)\s+\w+(?:\s|\\[nr]|")*\{/;

const bySurvey = new WeakMap<DotnetSurvey, Graphics | null>();

export function graphicsOf(survey: DotnetSurvey): Graphics | undefined {
  return cached(bySurvey, survey, () => findGraphics(survey) ?? null) ?? undefined;
}

/** Each shader, with the twins of the blocks that it is the first to read. */
export function shaderPrograms(survey: DotnetSurvey): Program[] {
  const graphics = graphicsOf(survey);
  if (!graphics) return [];
  return Array.from(groupBy(graphics.ports, pathOf), ([path, ports]) => ({
    path,
    ties: () =>
      ports.flatMap((port) => graphics.pairing.outcomeOf(port).matches).flatMap((match) => tiesOf(match, graphics)),
    builds: () => [],
  }));
}

/** Lists the blocks that have no twin, and checks what hosts say of blocks' sizes. */
export function checkShaders(survey: DotnetSurvey): void {
  const graphics = graphicsOf(survey);
  if (!graphics) return;
  const ports = graphics.ports.filter((port) => survey.isWanted(pathOf(port)));
  for (const port of ports) {
    const { matches, unmatched } = graphics.pairing.outcomeOf(port);
    for (const { wanted } of unmatched) survey.unpaired.push(wanted.named);
    for (const match of matches) refuseIfUnportable(match, graphics, survey);
  }
  const sizes = new SizeCheck(graphics, survey);
  for (const port of ports) sizes.check(port);
  const target = survey.sides.runtimes[0]?.managed;
  const { bound, hosts, pairing } = graphics;
  const strideFaults = [
    ...ports.flatMap((port) => (target ? strideFaultsOf(port, pairing.outcomeOf(port).matches, bound, target) : [])),
    ...hosts.flatMap((host) => describedStrideFaults(host, graphics)),
  ];
  for (const fault of strideFaults) if (survey.isWanted(fault.program)) survey.argumentFaults.push(fault);
}

export function accountForShaders(survey: DotnetSurvey, boundary: Boundary): void {
  const graphics = graphicsOf(survey);
  for (const entry of graphics ? uncheckedBlocksIn(graphics, boundary) : []) survey.ledger.entries.push(entry);
}

/** Every record that a host may fill, for the configuration to name. */
export function blockRecordsOf(survey: DotnetSurvey): BlockRecord[] {
  const all = graphicsOf(survey)?.ports.map((port) => recordsOf(port, port.forms[0])) ?? [];
  return all.flatMap(({ own, held }) => [...own, ...held]);
}

function findGraphics({ workspace, sides, progress }: DotnetSurvey): Graphics | undefined {
  if (!sides.devicesAreDefaults && ![...blockTargets, ...hlslApis].some((target) => sides.devices.includes(target)))
    return undefined;
  const files = shaderFilesIn(workspace);
  const mayHoldBlock = ({ text }: { text: string }): boolean => MAY_HOLD_BLOCK.test(text) || BUFFER_HEAD.test(text);
  if (files.length === 0 && !workspace.allSources.some(mayHoldBlock)) return undefined;

  const inCSharp = new CSharpHosts(workspace, sides);
  const hosts: GraphicsHost[] = [...new CFamilyHosts(workspace, sides.hosts).all, ...inCSharp.all];
  const shaders = new Shaders(files, hosts, workspace, sides);
  const finder = new PortFinder(workspace, new MacroSettings(workspace, hosts));
  shaders.all.forEach((shader, index) => {
    progress("Reading shaders", index, shaders.all.length);
    finder.add(shader);
  });
  const candidates = new Candidates(hosts, shaders);
  const ports = finder.all;
  const values = ports.some(isUnitys) ? inCSharp.values : undefined;
  const properties = new Properties(values ? bindingsIn(values) : [], ports, (file) => inCSharp.at(file));
  const bound = new BoundTwins(properties, candidates, (struct) => inCSharp.recordOf(struct));
  return { hosts, shaders, ports, candidates, bound, pairing: new Pairing(ports, candidates, bound) };
}

/** One for each of the host's targets. A block whose offsets the driver chooses has nothing to compare. */
function tiesOf({ candidate, wanted, part, isOnlyMeasured, ...twin }: Match, { candidates }: Graphics): Tie[] {
  if (wanted.form.block.packing instanceof Unportable) return [];
  const { record, tie: how = "" } = candidate;
  const differs = part.fits === false;
  const isUsedByHost = !differs || (!isOnlyMeasured && (candidate.isHandedOver() || candidates.isUsed(record)));
  const measures = differs ? candidate.users().flatMap((host) => host.measures) : [];
  const addedBytes = measures.flatMap((each) => (each.record.key === record.key && each.addedBytes) || []);
  const device = wanted.side.forPart(part, { isUsedByHost, addedBytes });
  return record.everywhere().map(({ side: host, named }) => ({
    host,
    device,
    how,
    crossings: device.crossings,
    twinsOf: () => [{ ...twin, named }],
  }));
}
