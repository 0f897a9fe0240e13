import { defaultDotnetTargets, isDotnet } from "../../targets/dotnet";
import { csharpInspectors, listCSharpRecords } from "../dotnet/inspector";
import { unclosedCSharpCommentIn } from "../source-text";
import type { SourceLanguage } from "./language";

export const csharp: SourceLanguage = {
  id: "csharp",
  label: "C#",
  extensions: [".cs"],
  headerExtensions: [],
  editorIds: ["csharp", "cs"],
  roles: ["host"],
  crossingWords: /\b(DllImport|LibraryImport|ILGPU)\b/,
  defaultTargets: defaultDotnetTargets,
  isCompiledFor: isDotnet,
  family: {
    id: "csharp",
    isPreprocessed: false,
    hasRewrites: false,
    unclosedCommentIn: ({ file }) => unclosedCSharpCommentIn(file),
    list: ({ source, targets }, workspace) => listCSharpRecords(workspace, source.file, targets),
    inspect: ({ source, targets }, workspace) => csharpInspectors(workspace, source.file, targets),
  },
};
