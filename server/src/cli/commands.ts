import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { version } from "../../../package.json";
import { Setup } from "../policy/setup";
import { allTargets } from "../targets/registry";
import { databaseNear } from "../workspace/build/compile-commands";
import { CONFIGURATION_NAME } from "../workspace/configuration/configuration";
import { diskFileSystem } from "../workspace/file-system";
import { InputError } from "../workspace/input-error";
import { resolvePath } from "../workspace/paths";
import { addCheck, store } from "./check-command";
import { explanation } from "./explain";
import { firstConfiguration } from "./init";
import { layoutJsonPieces, pairsJson, targetsJson } from "./json";
import { layoutHtml } from "./layout-html";
import { layoutText } from "./layout-text";
import { collect, examples, formatOption, type Options, withSideOptions, withSourceOptions } from "./options";
import { pairsText } from "./pairs-text";
import { analyse, outputStyle, print, printLines, workingDirectory, writeText } from "./run";
import { coverageSentence } from "./summary-text";
import { targetsText } from "./targets-text";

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

  addCheck(program);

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
    .action(layout);

  withSideOptions(program.command("pairs"))
    .description("list the host/device pairs, why each was paired, and what was not checked")
    .addHelpText(
      "after",
      examples(
        ["pairs", "the project in this folder"],
        ["pairs src kernels --format json", "two folders, for a script"],
      ),
    )
    .action(async (paths: string[], options: Options) => {
      const result = await analyse(paths, options, (service, request) => service.pairs(request));
      print(
        options,
        (cwd) => pairsJson(result, cwd),
        (style) => pairsText(result, style),
      );
    });

  withSideOptions(program.command("lock"))
    .description("write the layouts of all crossing types to structlens.lock.json, after which check reports changes")
    .action(async (paths: string[], options: Options) => {
      await store(await analyse(paths, options, (service, request) => service.lock(request)), "type", options);
    });

  program
    .command("init")
    .description(`write a first ${CONFIGURATION_NAME}, from what is found in this folder`)
    .action(init);

  program
    .command("explain")
    .description("print a rule's page of the manual, or list the rules")
    .argument("[code]", "such as layout-mismatch")
    .action((code: string | undefined) => void process.stdout.write(explanation(code)));

  program
    .command("targets")
    .description("list the targets")
    .addOption(formatOption())
    .action((options: Options) => {
      print(
        options,
        () => targetsJson(allTargets),
        (style) => targetsText(allTargets, style),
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

async function layout(paths: string[], options: Options): Promise<void> {
  const chosen = { targets: options.target, types: options.type, all: options.all };
  if (options.format === "html") {
    process.stdout.write(
      await analyse(paths, options, (service, request) => layoutHtml(service, { ...request, ...chosen })),
    );
    return;
  }
  const result = await analyse(paths, options, (service, request) => service.layout({ ...request, ...chosen }));
  if (options.format !== "json") return printLines(layoutText(result, outputStyle()));
  for (const piece of layoutJsonPieces(result, workingDirectory())) process.stdout.write(piece);
  printLines([]);
}

async function init(): Promise<void> {
  const [cwd, fs] = [workingDirectory(), diskFileSystem];
  const file = resolvePath(cwd, CONFIGURATION_NAME);
  if (fs.stat(file)) throw new InputError(`${CONFIGURATION_NAME} is there already, and is left as it is.`);
  const result = await analyse([], {}, (service, request) => service.pairs({ ...request, setup: Setup.none(cwd, fs) }));
  const folders = fs.list(cwd).filter((name) => fs.stat(resolvePath(cwd, name))?.kind === "directory");
  await writeText(
    file,
    firstConfiguration({ ...result, folders: folders.sort(), database: databaseNear(cwd, fs) }, cwd),
  );
  printLines([`Wrote ${CONFIGURATION_NAME}. ${coverageSentence(result)}`]);
}
