import type { Candidate, HostRecord, Wanted } from "../../link/blocks/block";
import { type Choice, type Chosen, chooseTwinsOf, type Surroundings } from "../../link/blocks/choose";
import { isSlight, likenessOf, namesIn } from "../../link/blocks/likeness";
import { unmarkedName } from "../../link/compare/compare";
import { isOpenArray } from "../../link/compare/shader-data";
import { nameInComment } from "../../link/twins/stated";
import { addTo, bestBy, cached, groupBy, unique } from "../../model/collections";
import type { Member } from "../../model/layout";
import { spanKey } from "../../model/source";
import { scanText } from "../../workspace/text-scan";
import type { BoundTwin, BoundTwins } from "../unity/twins";
import type { Candidates, HostCandidate } from "./candidates";
import { type Part, partFilledBy } from "./parts";
import type { Form, Port } from "./ports";
import { type BlockRecord, type BlockRecords, recordsOf } from "./wanted";

/** A record of a block's, and a host's that fills it. */
export interface Match extends BoundTwin {
  readonly candidate: HostCandidate;
  readonly wanted: BlockRecord;
  readonly part: Part;
}

/** What came of the search for one block's twins. */
export interface Outcome {
  readonly matches: readonly Match[];
  readonly unmatched: readonly { readonly wanted: BlockRecord; readonly lookAlike: HostRecord | undefined }[];
}

/** Gives each block its twins. */
export class Pairing {
  private readonly outcomes = new Map<Port, Outcome>();
  private readonly records = new Map<Form, BlockRecords>();
  private readonly parts = new Map<Wanted, Map<string, Part | null>>();
  private byMember: Map<string, BlockRecord[]> | undefined;

  constructor(
    private readonly ports: readonly Port[],
    private readonly candidates: Candidates,
    private readonly bound: BoundTwins,
  ) {}

  outcomeOf(port: Port): Outcome {
    return cached(this.outcomes, port, () => {
      if (this.bound.properties.isSetByName(port)) return { matches: [], unmatched: [] };
      const tried = port.forms.flatMap((form) => this.triedIn(port, form));
      const all = tried.flatMap(({ wanted, twins }) => twins.flatMap((twin) => this.matchOf(twin, wanted) ?? []));
      const placeOf = ({ named }: BlockRecord): string => spanKey(named.record.span);
      const byTwins = groupBy(all, ({ wanted, candidate }) => `${placeOf(wanted)} ${candidate.record.key}`);
      const matches = Array.from(byTwins.values(), (same) =>
        this.likeliestBuild(
          same,
          tried.map(({ wanted }) => wanted),
        ),
      );
      const matched = new Set(matches.map(({ wanted }) => placeOf(wanted)));
      const unmatched = tried
        .filter(({ wanted }) => wanted.isOwed && !matched.has(placeOf(wanted)))
        .map(({ wanted, lookAlike }) => ({ wanted, lookAlike }));
      return { matches, unmatched: isOfEffect(port) ? [] : unmatched };
    });
  }

  private triedIn(port: Port, form: Form): (Choice & { wanted: BlockRecord })[] {
    const { own, held } = this.recordsOf(port, form);
    const all = own.map((wanted) => ({ wanted, ...this.choose(wanted) }));
    const wholeTwins = all.flatMap(({ wanted, twins }) => (wanted.member ? [] : twins));
    const isFilled = wholeTwins.length > 0;
    // Where the block's twin holds the array too, the elements are compared as its members.
    const isHeld = ({ name }: Member): boolean =>
      wholeTwins.some(({ candidate }) => namesIn(candidate.record.named.record).includes(unmarkedName(name)));
    const chosen = all.filter(({ wanted: { member } }) => !member || !isOpenArray(member) || !isHeld(member));
    return [...chosen, ...(isFilled ? [] : held).map((wanted) => ({ wanted, ...this.choose(wanted) }))];
  }

  /** A host's record is meant for one build of a block: one that it agrees with, or else the one that it is most like. */
  private likeliestBuild(same: readonly [Match, ...Match[]], all: readonly BlockRecord[]): Match {
    const [first] = same;
    const place = spanKey(first.wanted.named.record.span);
    const builds = all.filter(({ named }) => spanKey(named.record.span) === place);
    const matches = builds.flatMap(
      (wanted) => same.find((each) => each.wanted === wanted) ?? this.matchOf(first, wanted) ?? [],
    );
    const scoreOf = ({ candidate, wanted, part }: Match): number => {
      const { ofShader, ofHost } = likenessOf(candidate.record, wanted);
      // A build with fewer members agrees with any host that starts as it does, which shows little.
      return ofShader + ofHost + (part.fits && ofHost >= ofShader ? 1 : 0) + (part.fits ? 0.01 : 0);
    };
    const best = bestBy(matches, scoreOf)[0] ?? first;
    return best.part.fits === false ? (matches.find(({ part }) => part.fits && !best.proven) ?? best) : best;
  }

  private matchOf(twin: Chosen, wanted: BlockRecord): Match | undefined {
    const candidate = twin.candidate as HostCandidate;
    const part = this.partOf(candidate, wanted);
    return part && { ...twin, candidate, wanted, part };
  }

  private choose(wanted: BlockRecord): Choice {
    const stated = this.stated(wanted);
    if (stated) return { twins: [stated] };
    const fits = (candidate: Candidate): boolean | undefined => this.partOf(candidate as HostCandidate, wanted)?.fits;
    const bound = this.bound.of(wanted, fits);
    if (bound.length > 0) return { twins: bound };
    const choice = this.chooseByLikeness(wanted);
    const isLeft = ({ candidate }: Chosen): boolean =>
      fits(candidate) !== false || !this.bound.rulesOut(candidate as HostCandidate, wanted);
    return { ...choice, twins: choice.twins.filter(isLeft) };
  }

  private chooseByLikeness(wanted: BlockRecord): Choice {
    const around: Surroundings = {
      fits: (candidate, other) => this.partOf(candidate as HostCandidate, other as BlockRecord)?.fits,
      reaches: (candidate) => this.partOf(candidate as HostCandidate, wanted) !== undefined,
      rivalsFor: (candidate) => this.rivalsFor(candidate, wanted),
    };
    const near = this.candidates.near(wanted);
    const choice = chooseTwinsOf(wanted, near, around);
    const isWeak = ({ candidate }: Chosen): boolean =>
      around.fits(candidate, wanted) === false && isSlight(likenessOf(candidate.record, wanted));
    if (!choice.twins.every(isWeak)) return choice;
    const keys = new Set(near.map(({ record }) => record.key));
    const far = this.candidates.far(wanted).filter((each) => !keys.has(each.record.key));
    return far.length > 0 ? chooseTwinsOf(wanted, [...near, ...far], around) : choice;
  }

  /** The twin that a comment names, or that is the same declaration. */
  private stated(wanted: BlockRecord): Chosen | undefined {
    const { candidates } = this;
    const hostName = nameInComment(wanted.named);
    const commented =
      hostName === undefined
        ? candidates.commented(wanted).filter(({ record }) => nameInComment(record.named) === wanted.named.name)
        : candidates.named(hostName, wanted);
    const [named] = bestBy(commented, ({ tie, closeness }) => closeness + (tie ? 1 : 0));
    if (named) return { candidate: named, evidence: "named by a 'structlens: pair' comment", sure: true, proven: true };
    const shared = candidates.sharedWith(wanted);
    return shared && { candidate: shared, evidence: "the same declaration on both sides", sure: true, proven: false };
  }

  private partOf(candidate: HostCandidate, wanted: BlockRecord): Part | undefined {
    const known = cached(this.parts, wanted, () => new Map());
    return cached(known, candidate.record.key, () => partFilledBy(candidate, wanted) ?? null) ?? undefined;
  }

  private rivalsFor({ record, tie }: Candidate, wanted: BlockRecord): BlockRecord[] {
    const { file } = record.named.record.span;
    const alike = unique(namesIn(record.named.record).flatMap((name) => this.index.get(name) ?? []));
    // Each shader that a macro or an include gives the same declaration may have a port of its own.
    const isOther = ({ named }: BlockRecord): boolean => spanKey(named.span) !== spanKey(wanted.named.span);
    return alike
      .filter(isOther)
      .filter(({ port }) => port !== wanted.port && (tie === undefined || this.candidates.tieTo(file, port)));
  }

  private recordsOf(port: Port, form: Form): BlockRecords {
    return cached(this.records, form, () => recordsOf(port, form));
  }

  private get index(): ReadonlyMap<string, readonly BlockRecord[]> {
    if (this.byMember) return this.byMember;
    this.byMember = new Map();
    for (const { own, held } of this.ports.flatMap((port) => port.forms.map((form) => this.recordsOf(port, form))))
      for (const wanted of [...own, ...held])
        for (const name of namesIn(wanted.named.record)) addTo(this.byMember, name, wanted);
    return this.byMember;
  }
}

/** The Effects framework fills a cbuffer itself, from values that the host sets by name. */
function isOfEffect({ forms: [{ block, view }], readers }: Port): boolean {
  const isEffect = ({ shader }: Port["readers"][number]): boolean =>
    /\btechnique1[01]\b/.test(scanText(shader.source).code);
  return view.options.compiledWith !== undefined && block.storage === "uniform" && readers.every(isEffect);
}
