/** structlens as a library. Each function resolves to what the command of its name prints with `--format json`. */
import path from "node:path";
import type * as Api from "./api";
import { checkJson, layoutJson, pairsJson } from "./cli/json";
import type { Request } from "./request";
import { Service } from "./service";
import { existingPath } from "./workspace/discovery";
import { diskFileSystem } from "./workspace/file-system";
import { displayPath } from "./workspace/paths";

export * from "./api";
export { InputError } from "./workspace/input-error";

let started: Promise<Service> | undefined;

async function run<Given extends Api.Options, Result>(
  options: Given,
  answer: (service: Service, request: Given & Request) => Result,
): Promise<Result> {
  started ??= Service.start(diskFileSystem, path.join(__dirname, "..", "grammars"));
  const cwd = existingPath(options.cwd ?? ".", process.cwd(), diskFileSystem);
  return answer(await started, {
    ...options,
    cwd,
    paths: options.paths ?? ["."],
    needsSources: options.paths !== undefined,
    includeDirectories: options.includePaths,
  });
}

export function check(options: Api.CheckOptions = {}): Promise<Api.CheckReport> {
  return run(options, (service, request) => checkJson(service.check(request), request.cwd));
}

/** What `check --fix` would do. */
export function fix(options: Api.FixOptions = {}): Promise<Api.FixReport> {
  return run(options, (service, request) => {
    const result = service.fix(request);
    const changes = result.changes.map(({ path, after }) => ({ file: displayPath(path, request.cwd), content: after }));
    return { ...checkJson(result, request.cwd), changes };
  });
}

export function layout(options: Api.LayoutOptions = {}): Promise<Api.LayoutReport> {
  return run(options, (service, request) => layoutJson(service.layout(request), request.cwd));
}

export function pairs(options: Api.PairsOptions = {}): Promise<Api.PairsReport> {
  return run(options, (service, request) => pairsJson(service.pairs(request), request.cwd));
}
