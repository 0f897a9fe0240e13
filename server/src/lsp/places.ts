import type { Location, Position, Range } from "vscode-languageserver-protocol";
import { URI } from "vscode-uri";
import type { SourceFile, Span } from "../model/source";
import type { FileSystem } from "../workspace/file-system";
import { isBuildScript, kindOf, LANGUAGES } from "../workspace/languages/registry";
import { basename, dirname, isUnder } from "../workspace/paths";

/** Between the editor's URIs and the real paths that the core works with. A file is named back as the editor named it. */
export class Places {
  private readonly documents = new Map<string, { path: string; version: number; text: string }>();
  private readonly uris = new Map<string, string>();
  private folders: readonly { path: string; uri: URI }[] = [];

  constructor(private readonly disk: FileSystem) {}

  setFolders(uris: readonly string[]): string[] {
    const onDisk = uris.map((uri) => URI.parse(uri)).filter(({ scheme }) => scheme === "file");
    this.folders = onDisk.map((uri) => ({ path: this.realPath(uri), uri }));
    return this.folders.map(({ path }) => path);
  }

  /** A text that has no file, or whose name gives no language, is read under a name that does. */
  open(
    uri: string,
    languageId: string,
    version: number,
    text: string,
    isGivenLanguage: (path: string) => boolean,
  ): string {
    const parsed = URI.parse(uri);
    const named =
      parsed.scheme === "file" ? this.realPath(parsed) : `/${encodeURIComponent(uri)}/${basename(parsed.path)}`;
    const path =
      this.documents.get(uri)?.path ??
      (parsed.scheme === "file" && !kindOf(named) && isGivenLanguage(named) ? named : withExtension(named, languageId));
    this.documents.set(uri, { path, version, text });
    this.uris.set(path, uri);
    return path;
  }

  /** Gives the text that still stands for the file, if it is open through a link as well. */
  close(uri: string): { path: string; text: string | undefined } {
    const path = this.pathOf(uri);
    this.documents.delete(uri);
    const [otherUri, other] = [...this.documents].find(([, each]) => each.path === path) ?? [];
    if (otherUri) this.uris.set(path, otherUri);
    else this.uris.delete(path);
    return { path, text: other?.text };
  }

  pathOf(uri: string): string {
    return this.documents.get(uri)?.path ?? this.realPath(URI.parse(uri));
  }

  /** As it is written, for a link that has itself come or gone. */
  unresolvedPathOf(uri: string): string {
    const parsed = URI.parse(uri);
    return `${this.realPath(parsed.with({ path: dirname(parsed.path) }))}/${basename(parsed.path)}`;
  }

  uriOf(path: string): string {
    const folder = this.folders.find((each) => isUnder(each.path, path));
    const uri = folder?.uri.with({ path: folder.uri.path.replace(/\/$/, "") + path.slice(folder.path.length) });
    return this.uris.get(path) ?? (uri ?? URI.file(path)).toString();
  }

  /** Undefined for a file that is not open. */
  versionOf(uri: string): number | undefined {
    return this.documents.get(uri)?.version;
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file.path), range: rangeOf(span) };
  }

  private realPath({ fsPath }: URI): string {
    const real = (path: string): string => {
      if (this.disk.stat(path)) return this.disk.realPath(path);
      return dirname(path) === path ? path : `${real(dirname(path)).replace(/\/$/, "")}/${basename(path)}`;
    };
    return real(process.platform === "win32" ? fsPath.replaceAll("\\", "/") : fsPath);
  }
}

function withExtension(path: string, editorId: string): string {
  if (kindOf(path) || isBuildScript(path)) return path;
  return path + (LANGUAGES.find(({ editorIds }) => editorIds.includes(editorId))?.extensions[0] ?? "");
}

export function positionOf(file: SourceFile, offset: number): Position {
  const { line, column } = file.positionAt(offset);
  return { line: line - 1, character: column - 1 };
}

export function rangeOf({ file, offset, length }: Span): Range {
  return { start: positionOf(file, offset), end: positionOf(file, offset + length) };
}

export function offsetOf(file: SourceFile, { line, character }: Position): number {
  return file.offsetAt(line + 1, character + 1);
}

export function spanOf(file: SourceFile, { start, end }: Range): Span {
  const offset = offsetOf(file, start);
  return { file, offset, length: Math.max(offsetOf(file, end) - offset, 0) };
}
