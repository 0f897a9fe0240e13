import { withHoles } from "../../languages/csharp/parser-text";
import { type FileSyntax, nameOf } from "../../languages/csharp/syntax";
import { addTo, cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { Token } from "../../model/token";
import { type Expressions, expressionsIn } from "../../semantics/csharp/expressions";
import type { Workspace } from "../workspace";
import type { Solution } from "./solution";
import { csharpFilesAmong } from "./sources";

/** Where a name is written in the C# of a workspace. */

const indexes = new WeakMap<Workspace, ReadonlyMap<string, readonly SourceFile[]>>();
const occurrences = new WeakMap<FileSyntax, ReadonlyMap<string, readonly Token[]>>();

export function allCSharpFiles(workspace: Workspace): SourceFile[] {
  return csharpFilesAmong(workspace.files.project, workspace);
}

/** It counts comments and strings too, so it may list too many. */
export function filesMentioning(name: string, workspace: Workspace): readonly SourceFile[] {
  const index = cached(indexes, workspace, () => {
    const byWord = new Map<string, SourceFile[]>();
    for (const file of allCSharpFiles(workspace))
      for (const word of new Set(file.text.match(/[\p{L}_][\p{L}\p{N}_]*/gu))) addTo(byWord, word, file);
    return byWord;
  });
  return index.get(name) ?? [];
}

/** The tokens that spell a name, in interpolated strings too. */
export function occurrencesOf(name: string, file: FileSyntax): readonly Token[] {
  const index = cached(occurrences, file, () => {
    const byName = new Map<string, Token[]>();
    for (const token of withHoles(file.tokens)) if (token.kind === "word") addTo(byName, nameOf(token), token);
    return byName;
  });
  return index.get(name) ?? [];
}

export function readerOf(file: SourceFile, solution: Solution): Expressions {
  const { compilation } = solution.assemblyOf(file);
  return expressionsIn(compilation, compilation.outline(file));
}
