// Compiles C# with the SDK's own compiler, which needs no packages, and asks a runtime for the layouts.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const OPTIONS = {
  encoding: "utf8",
  maxBuffer: 2 ** 30,
  env: { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" },
};

const run = (program, args) => execFileSync(program, args, OPTIONS);

/** The last of the versions that a `dotnet --list-...` prints, and its folder. */
function newest(dotnet, option, pattern) {
  const [, version, folder] = run(dotnet, [option])
    .split("\n")
    .findLast((line) => pattern.test(line))
    .match(pattern);
  return { version, folder: path.join(folder, version) };
}

/** `sdk` and `host` are `dotnet` programs: one that has an SDK, and the one whose newest runtime is measured. */
export function openCompiler(sdk, host) {
  const compiler = path.join(newest(sdk, "--list-sdks", /^(\S+) \[(.*)\]/).folder, "Roslyn/bincore/csc.dll");
  const { version, folder } = newest(host, "--list-runtimes", /^Microsoft\.NETCore\.App (\S+) \[(.*)\]/);
  const references = readdirSync(folder)
    .filter((name) => /^(System|Microsoft\.(Win32|CSharp))\b.*dll$/.test(name) && !name.includes("Native"))
    .map((name) => `-r:${path.join(folder, name)}`);
  const runtimeOptions = { framework: { name: "Microsoft.NETCore.App", version } };
  return {
    version,
    /** Gives the path of the assembly, and throws if the files do not compile. `kind` is `exe` or `library`. */
    compile(files, stem, kind, options = ["-warn:0"]) {
      const output = `${stem}.dll`;
      run(sdk, [compiler, "-nologo", "-unsafe", ...options, `-t:${kind}`, `-out:${output}`, ...references, ...files]);
      if (kind === "exe") writeFileSync(`${stem}.runtimeconfig.json`, JSON.stringify({ runtimeOptions }));
      return output;
    },
  };
}

export function openRuntime(sdk, host, directory) {
  const { version, compile } = openCompiler(sdk, host);
  const source = fileURLToPath(new URL("Measure.cs", import.meta.url));
  const measure = compile([source], path.join(directory, "Measure"), "exe");

  return {
    version,
    /** For each of the named types, its managed and its marshalled layout as text. */
    layouts(files, names) {
      const assembly = compile(files, path.join(directory, "Types"), "library");
      const answers = new Map();
      while (answers.size < names.length) {
        const { stdout } = spawnSync(host, [measure, assembly], {
          ...OPTIONS,
          input: names.slice(answers.size).join("\n"),
        });
        // A few odd types kill the runtime. The next run starts after that type.
        for (const line of stdout.split(/\r?\n/).filter(Boolean)) {
          const [name, managed, marshalled] = line.split("\t");
          answers.set(name, [managed || "crashed", marshalled || "crashed"]);
        }
        if (stdout === "") throw new Error(`${host} did not run ${measure}`);
      }
      return answers;
    },
  };
}
