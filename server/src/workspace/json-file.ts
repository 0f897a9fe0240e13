import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as v from "valibot";
import { LIMITS } from "../model/limits";
import { SourceFile, type Span } from "../model/source";
import type { FileSystem } from "./file-system";
import { InputError, suggestion } from "./input-error";

export type JsonPath = readonly (string | number)[];

/** A fault at a place in one of the user's own files. */
export class FileError extends InputError {
  constructor(
    readonly span: Span,
    readonly reason: string,
  ) {
    const { line, column } = span.file.positionAt(span.offset);
    super(`${span.file.path}:${line}:${column}: ${reason}`);
  }
}

/** JSON with comments, checked against a schema. Whatever is wrong with it throws a `FileError`. */
export class JsonFile<Value> {
  readonly file: SourceFile;
  readonly value: Value;
  private readonly tree: Node | undefined;

  constructor(path: string, fs: FileSystem, schema: v.GenericSchema<unknown, Value>) {
    this.file = new SourceFile(path, readText(path, fs));
    const errors: ParseError[] = [];
    try {
      this.tree = parseTree(this.file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    } catch {
      throw this.errorAt([], "It is nested too deeply.");
    }
    const [error] = errors;
    if (error) {
      const words = printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      throw new FileError({ file: this.file, offset: error.offset, length: error.length }, `It is not JSON: ${words}.`);
    }
    const written = this.tree ? getNodeValue(this.tree) : {};
    if (Array.isArray(written)) throw this.errorAt([], "It must hold an object, not a list.");
    const result = v.safeParse(schema, written);
    if (!result.success) throw this.errorFor(result.issues, schema);
    this.value = result.output;
  }

  /** The value at a path, or else the nearest that holds it. */
  spanAt(path: JsonPath, ofKey = false): Span {
    const value = this.tree && findNodeAtLocation(this.tree, [...path]);
    if (!value && path.length > 0) return this.spanAt(path.slice(0, -1));
    const node = ofKey ? value?.parent?.children?.[0] : value;
    return { file: this.file, offset: node?.offset ?? 0, length: node?.children ? 1 : (node?.length ?? 0) };
  }

  errorAt(path: JsonPath, reason: string): FileError {
    return new FileError(this.spanAt(path), reason);
  }

  private errorFor(issues: [v.GenericIssue, ...v.GenericIssue[]], schema: v.GenericSchema): FileError {
    // A key that is misspelt is also missing, and the first is the better news.
    const isUnknownKey = ({ expected, path }: v.GenericIssue): boolean => expected === "never" && path !== undefined;
    const issue = issues.find(({ path }) => path?.[0].key === "version") ?? issues.find(isUnknownKey) ?? issues[0];
    const path = issue.path?.map(({ key }) => key as string | number) ?? [];
    const name = `'${path.findLast((key) => typeof key === "string") ?? "the file"}'`;
    const choose = (given: unknown, known: readonly string[]): string =>
      (known.length > 0 && suggestion(String(given), known)) || ` It must be one of ${known.join(", ")}.`;
    if (isUnknownKey(issue)) {
      const known = Object.keys(partAt(schema, path.slice(0, -1))?.entries ?? {});
      return new FileError(this.spanAt(path, true), `Unknown key ${name}.${choose(path.at(-1), known)}`);
    }
    if (issue.input === undefined) return this.errorAt(path, `The key ${name} is missing.`);
    if (path[0] === "version" && typeof issue.input === "number" && issue.input > 1)
      return this.errorAt(path, `Version ${issue.received} needs a later release of structlens.`);
    // The parser's objects have no prototype, and valibot calls such an object null.
    const isObject = typeof issue.input === "object" && issue.input !== null;
    const container = Array.isArray(issue.input) ? "A list" : "An object";
    const received = isObject ? container : issue.received;
    const options = partAt(schema, path)?.options;
    if (issue.type === "picklist" && options)
      return this.errorAt(path, `${received} is not allowed in ${name}.${choose(issue.input, options)}`);
    const expected = { Array: "a list", Object: "an object", 1: "1" }[issue.expected ?? ""] ?? `a ${issue.expected}`;
    const isOurs = issue.message.startsWith("it ");
    return this.errorAt(
      path,
      `${received} is not allowed in ${name}: ${isOurs ? issue.message : `it must be ${expected}`}.`,
    );
  }
}

/** What valibot's schemas show of their parts. */
interface Part {
  readonly wrapped?: Part;
  readonly entries?: Readonly<Record<string, Part>>;
  readonly item?: Part;
  readonly value?: Part;
  readonly options?: readonly string[];
}

function partAt(schema: object | undefined, path: JsonPath): Part | undefined {
  const part = (schema as Part | undefined)?.wrapped ?? (schema as Part | undefined);
  const [key, ...rest] = path;
  return key === undefined ? part : partAt(part?.entries?.[key] ?? part?.item ?? part?.value, rest);
}

/** Throws `FileError` unless it is a file that can be read. */
export function readText(path: string, fs: FileSystem, mostBytes: number = LIMITS.fileBytes): string {
  try {
    const stats = fs.stat(path);
    if (stats?.kind !== "file") throw new Error(stats ? "it is not a regular file" : "it does not exist");
    if (stats.size > mostBytes) throw new Error(`it is larger than the limit of ${mostBytes / 2 ** 20} MiB`);
    return legacyHookDecode(fs.read(path));
  } catch (error) {
    const span = { file: new SourceFile(path, ""), offset: 0, length: 0 };
    throw new FileError(span, `It cannot be read: ${(error as Error).message}.`);
  }
}
