import type { ClientCapabilities, InlayHintParams, TextDocumentPositionParams } from "vscode-languageserver-protocol";
import type { CodeLens, Hover, InlayHint } from "vscode-languageserver-types";
import type { Picture, Place } from "../display/picture-data";
import { additionFor, choicesFor, type Decision } from "../ide/decisions";
import { hoverAt } from "../ide/hover";
import { InlayKeeper } from "../ide/inlay-keeper";
import { PictureKeeper } from "../ide/layout-view";
import { lensesIn } from "../ide/lenses";
import { markdown, PLAIN_TEXT } from "../ide/markup";
import type { OpenFile } from "../ide/open-file";
import type { Session } from "../ide/session";
import { targetsInForce } from "../ide/targets-in-force";
import { cached } from "../model/collections";
import type { Span } from "../model/source";
import { CONFIGURATION_NAME } from "../workspace/configuration/configuration";
import { basename } from "../workspace/paths";
import { commandFor, linkTo } from "./commands";
import {
  ADDITION_METHOD,
  CHOICES_METHOD,
  type DecisionParams,
  HOVER,
  LAYOUT_METHOD,
  type Offer,
  OVERVIEW_METHOD,
  type Question,
  REVEAL_COMMAND,
  TARGETS_METHOD,
} from "./messages";
import { overviewIn } from "./overview";
import { offsetOf, type Places, positionOf, rangeOf, spanOf } from "./places";

export function hoverIn(
  open: OpenFile,
  { position }: TextDocumentPositionParams,
  places: Places,
  capabilities: ClientCapabilities,
): Hover | null {
  const takesMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes("markdown");
  const placeLink = ({ file, offset }: Span): string => {
    const { line, column } = file.positionAt(offset);
    return `${places.uriOf(file.path)}#L${line},${column}`;
  };
  const decisionLink = (decision: Decision): string | undefined =>
    capabilities.experimental?.structlensPick ? linkTo(commandFor(decision, places.uriOf(open.file.path))) : undefined;
  const hover = hoverAt(
    open,
    offsetOf(open.file, position),
    takesMarkdown ? markdown(placeLink, decisionLink) : PLAIN_TEXT,
  );
  if (!hover) return null;
  return {
    range: rangeOf(hover.span),
    contents: { kind: takesMarkdown ? "markdown" : "plaintext", value: hover.text },
  };
}

/** The editor's features in the protocol's terms, as far as the client can take them. */
export class Answers {
  private readonly inlayKeepers = new Map<string, InlayKeeper>();
  private readonly pictureKeepers = new Map<string, PictureKeeper>();

  constructor(
    private readonly session: Session,
    private readonly places: Places,
    private readonly capabilities: ClientCapabilities,
  ) {}

  /** To any question but one for code actions, which take a job of their own. */
  to({ method, params }: Question, open: OpenFile | undefined): unknown {
    if (method === TARGETS_METHOD) return targetsInForce(this.session.projects[0], this.session.settings);
    if (method === OVERVIEW_METHOD) return overviewIn(this.session, this.places);
    if (!open) return null;
    switch (method) {
      case HOVER:
        return hoverIn(open, params as TextDocumentPositionParams, this.places, this.capabilities);
      case "textDocument/inlayHint":
        return this.inlayHints(open, params as InlayHintParams);
      case "textDocument/codeLens":
        return this.codeLenses(open);
      case LAYOUT_METHOD:
        return this.picture(open, params as TextDocumentPositionParams);
      case CHOICES_METHOD:
        return this.offer(open, params as DecisionParams);
      case ADDITION_METHOD: {
        const { decision, typed = "" } = params as DecisionParams;
        return additionFor(decision, typed, open);
      }
      default:
        return null;
    }
  }

  private inlayHints(open: OpenFile, { range }: InlayHintParams): InlayHint[] {
    const keeper = cached(this.inlayKeepers, open.file.path, () => new InlayKeeper());
    return keeper.inlaysIn(spanOf(open.file, range), open).map(({ at, label, tooltip, isInFront }) => ({
      position: positionOf(at.file, at.offset),
      label,
      tooltip,
      ...(isInFront ? { paddingRight: true } : { paddingLeft: true }),
    }));
  }

  /** True if some hints or a picture have gone. */
  settle(): boolean {
    const keepers = [...this.inlayKeepers.values(), ...this.pictureKeepers.values()];
    return keepers.map((keeper) => keeper.settle()).includes(true);
  }

  forget(path: string): void {
    this.inlayKeepers.delete(path);
    this.pictureKeepers.delete(path);
  }

  private codeLenses(open: OpenFile): CodeLens[] {
    const { places } = this;
    return lensesIn(open).map(({ span, title, twin, decision }) => {
      const reveal = twin && { command: REVEAL_COMMAND, arguments: [places.locationOf(twin)] };
      const decide = decision && commandFor(decision, places.uriOf(open.file.path));
      return { range: rangeOf(span), command: { command: "", ...reveal, ...decide, title } };
    });
  }

  private offer(open: OpenFile, { decision }: DecisionParams): Offer {
    const { configuration } = open.project.workspace.flags.project;
    const path = configuration.path ?? configuration.resolve(CONFIGURATION_NAME);
    return { ...choicesFor(decision, open), configurationUri: this.places.uriOf(path) };
  }

  private picture(open: OpenFile, { position }: TextDocumentPositionParams): Picture | null {
    const placeOf = ({ file, offset }: Span): Place | undefined =>
      file.builtIn
        ? undefined
        : { uri: this.places.uriOf(file.path), label: basename(file.path), ...file.positionAt(offset) };
    const keeper = cached(this.pictureKeepers, open.file.path, () => new PictureKeeper());
    return keeper.pictureAt(open, offsetOf(open.file, position), placeOf) ?? null;
  }
}
