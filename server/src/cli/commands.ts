import { createRequire } from "node:module";
import path from "node:path";
import v8 from "node:v8";
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../../../package.json";
import { SEVERITY_RANK } from "../model/finding";
import { type FixResult, type Request, Service } from "../service";
import { allTargets, defaultDevices, defaultHosts } from "../targets/registry";
import { diskFileSystem } from "../workspace/file-system";
import { patchOf, writeChanges } from "./changes";
import { checkText } from "./check-text";
import { checkJson, layoutJson, pairsJson, targetsJson } from "./json";
import { layoutHtml } from "./layout-html";
import { layoutText } from "./layout-text";
import { pairsText } from "./pairs-text";
import { targetsText } from "./targets-text";
import { coloursFor, progressLine, type Style } from "./terminal";

interface Options {
  readonly format: "text" | "json" | "html";
  readonly wastedPadding?: number;
  readonly I?: string[];
  readonly D?: string[];
  readonly language?: Request["language"];
  readonly host?: string[];
  readonly device?: string[];
  readonly failOn: "error" | "warning" | "never";
  readonly target?: string[];
  readonly type?: string[];
  readonly all?: boolean;
  readonly fix?: boolean;
  readonly diff?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const workingDirectory = (): string => diskFileSystem.realPath(process.cwd());

function examples(...lines: [command: string, purpose: string][]): string {
  const width = Math.max(...lines.map(([command]) => command.length));
  return `\nExamples:\n${lines.map(([command, purpose]) => `  structlens ${command.padEnd(width)}  ${purpose}`).join("\n")}`;
}

const formatOption = (...more: string[]): Option =>
  new Option("--format <format>", "how to print the result").choices(["text", "json", ...more]).default("text");

function withSourceOptions(command: Command, ...moreFormats: string[]): Command {
  return command
    .option("-I <dir>", "search a folder for headers first (repeatable)", collect)
    .option("-D <name[=value]>", "define a macro on both sides (repeatable)", collect)
    .addOption(
      new Option("--language <language>", "read the named files in this language").choices([
        "c",
        "cpp",
        "opencl",
        "cuda",
        "hip",
        "csharp",
      ]),
    )
    .addOption(formatOption(...moreFormats));
}

function byteCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a number of bytes, from 1 up.");
  return Number(text);
}

function withSideOptions(command: Command): Command {
  const names = (targets: typeof allTargets): string => targets.map(({ name }) => name).join(", ");
  return withSourceOptions(command)
    .argument("[paths...]", "files and folders", ["."])
    .option("--host <target>", `a host to check, in place of ${names(defaultHosts)} (repeatable)`, collect)
    .option("--device <target>", `a device to check, in place of ${names(defaultDevices)} (repeatable)`, collect);
}

function print(options: Options, json: (cwd: string) => object, text: (style: Style) => string[]): void {
  const cwd = workingDirectory();
  const output =
    options.format === "json"
      ? JSON.stringify(json(cwd))
      : text({ colours: coloursFor(process.stdout), cwd }).join("\n");
  process.stdout.write(`${output}\n`);
}

async function analyse<Result>(
  paths: string[],
  options: Options,
  run: (service: Service, request: Request) => Result,
): Promise<Result> {
  // Otherwise V8 optimises the grammar in the background, and exit waits for it. The server runs long enough to gain.
  v8.setFlagsFromString("--liftoff-only");
  const service = await Service.start(diskFileSystem, path.join(__dirname, "..", "grammars"));
  const progress = progressLine(process.stderr);
  const { I: includeDirectories, D: defines, language } = options;
  try {
    return run(service, {
      cwd: workingDirectory(),
      paths,
      includeDirectories,
      defines,
      language,
      progress: progress.report,
    });
  } finally {
    progress.clear();
  }
}

export function buildProgram(): Command {
  const program = new Command("structlens")
    .description("Finds structs that a host program and a GPU kernel lay out differently.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the options.")
    .addHelpText(
      "after",
      examples(
        ["check", "check the project in this folder"],
        ["layout src/particle.h", "show a header's layouts"],
        ["pairs", "show what check compares"],
      ),
    );

  withSideOptions(program.command("check"))
    .description("find the types that a host and a kernel share, and report where their layouts differ")
    .option("--fix", "edit host types to match, where that is verified to work")
    .option("--diff", "print the edits of --fix as a patch, and write nothing")
    .option("--wasted-padding <bytes>", "add a hint where another member order saves this many bytes", byteCount)
    .addOption(
      new Option("--fail-on <severity>", "the least severity that gives exit status 1")
        .choices(["error", "warning", "never"])
        .default("error"),
    )
    .addHelpText(
      "after",
      `${examples(
        ["check", "the project in this folder"],
        ["check --diff", "preview the fixes"],
        ["check --host i386-linux --device opencl32", "32-bit targets"],
        ["check src ../sdk/include/sdk.h -D REAL=double", "one more header, and a macro"],
      )}\n\nExit status: 0 nothing at or above --fail-on, 1 findings, 2 a wrong call.`,
    )
    .action(async (paths: string[], options: Options) => {
      const { host: hosts, device: devices, failOn, wastedPadding } = options;
      const result = await analyse(paths, options, (service, request) =>
        service[options.fix || options.diff ? "fix" : "check"]({ ...request, hosts, devices, wastedPadding }),
      );
      const changes = "changes" in result ? (result as FixResult).changes : [];
      if (options.diff) {
        process.stdout.write(patchOf(changes, workingDirectory()));
        process.exitCode = changes.length > 0 && failOn !== "never" ? 1 : 0;
        return;
      }
      writeChanges(changes, workingDirectory());
      print(
        options,
        (cwd) => checkJson(result, cwd),
        (style) => checkText(result, style),
      );
      if (
        failOn !== "never" &&
        result.findings.some(({ severity }) => SEVERITY_RANK[severity] >= SEVERITY_RANK[failOn])
      )
        process.exitCode = 1;
    });

  withSourceOptions(program.command("layout"), "html")
    .description("print layouts, side by side for several targets")
    .argument("<paths...>", "files and folders")
    .option("--target <target>", "a target to lay out for, in place of the defaults for the file (repeatable)", collect)
    .option("--type <name>", "print only this type (repeatable)", collect)
    .option("--all", "add the types of included files")
    .addHelpText(
      "after",
      examples(
        ["layout particle.h", "every struct and union in a file"],
        ["layout particle.h --type Particle --target i386-linux --target opencl64", "one type on two targets"],
        ["layout src --type Particle --format html > particle.html", "a byte map, with the twin beside it"],
      ),
    )
    .action(async (paths: string[], options: Options) => {
      const { target: targets, type: types, all } = options;
      if (options.format === "html") {
        const page = await analyse(paths, options, (service, request) =>
          layoutHtml(service, { ...request, targets, types, all }),
        );
        process.stdout.write(page);
        return;
      }
      const result = await analyse(paths, options, (service, request) =>
        service.layout({ ...request, targets, types, all }),
      );
      print(
        options,
        (cwd) => layoutJson(result, cwd),
        (style) => layoutText(result, style),
      );
    });

  withSideOptions(program.command("pairs"))
    .description("list the host/device pairs, why each was paired, and the kernel types that found no twin")
    .addHelpText(
      "after",
      examples(
        ["pairs", "the project in this folder"],
        ["pairs src kernels --format json", "two folders, for a script"],
      ),
    )
    .action(async (paths: string[], options: Options) => {
      const { host: hosts, device: devices } = options;
      const result = await analyse(paths, options, (service, request) => service.pairs({ ...request, hosts, devices }));
      print(
        options,
        (cwd) => pairsJson(result, cwd),
        (style) => pairsText(result, style),
      );
    });

  program
    .command("targets")
    .description("list the targets")
    .addOption(formatOption())
    .action((options: Options) => {
      const defaults = [...defaultHosts, ...defaultDevices];
      print(
        options,
        () => targetsJson(allTargets, defaults),
        (style) => targetsText(allTargets, defaults, style),
      );
    });

  program
    .command("lsp")
    .description("run the language server, for any editor")
    .option("--stdio", "speak over standard input and output, which is the only way")
    .addOption(new Option("--clientProcessId <pid>", "exit when this process does").hideHelp())
    // It is a bundle of its own, so that the other commands do not pay for loading it.
    .action(() => void createRequire(__filename)("./server.js"));
  return program;
}
