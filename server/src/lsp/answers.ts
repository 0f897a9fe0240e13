import type { ClientCapabilities, InlayHintParams, TextDocumentPositionParams } from "vscode-languageserver-protocol";
import type { CodeLens, Hover, InlayHint } from "vscode-languageserver-types";
import type { Picture, Place } from "../display/picture-data";
import { hoverAt } from "../ide/hover";
import { InlayKeeper } from "../ide/inlay-keeper";
import { PictureKeeper } from "../ide/layout-view";
import { lensesIn } from "../ide/lenses";
import { markdown, PLAIN_TEXT } from "../ide/markup";
import type { OpenFile } from "../ide/open-file";
import { cached } from "../model/collections";
import type { Span } from "../model/source";
import { allTargets, defaultTargets } from "../targets/registry";
import { basename } from "../workspace/paths";
import { HOVER, LAYOUT_METHOD, type Question, REVEAL_COMMAND, TARGETS_METHOD } from "./messages";
import { offsetOf, type Places, positionOf, rangeOf, spanOf } from "./places";
import type { TargetInfo } from "./protocol";

export function hoverIn(
  open: OpenFile,
  { position }: TextDocumentPositionParams,
  places: Places,
  capabilities: ClientCapabilities,
): Hover | null {
  const takesMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes("markdown");
  const linkTo = ({ file, offset }: Span): string => {
    const { line, column } = file.positionAt(offset);
    return `${places.uriOf(file.path)}#L${line},${column}`;
  };
  const hover = hoverAt(open, offsetOf(open.file, position), takesMarkdown ? markdown(linkTo) : PLAIN_TEXT);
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
    private readonly places: Places,
    private readonly capabilities: ClientCapabilities,
  ) {}

  /** To any question but one for code actions, which take a job of their own. */
  to({ method, params }: Question, open: OpenFile | undefined): unknown {
    if (method === TARGETS_METHOD) return targetList();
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
    return lensesIn(open).map(({ span, title, twin }) => ({
      range: rangeOf(span),
      command: twin
        ? { title, command: REVEAL_COMMAND, arguments: [this.places.locationOf(twin)] }
        : { title, command: "" },
    }));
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

function targetList(): TargetInfo[] {
  return allTargets.map((target) => {
    const { name, side, description } = target;
    return { name, side, description, isDefault: defaultTargets.includes(target) };
  });
}
