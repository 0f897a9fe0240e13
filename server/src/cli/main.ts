import fs from "node:fs";
import { CommanderError } from "commander";
import { printable } from "../display/table";
import { InputError } from "../workspace/input-error";
import { buildProgram } from "./commands";
import { workingDirectory } from "./run";

const WRONG_CALL = 2;

// Node's stream over a file takes a short write for a whole one, so a full disk would cut a report off unnoticed.
if (fs.fstatSync(process.stdout.fd).isFile()) {
  process.stdout._write = (chunk: Uint8Array, _encoding, done) => {
    try {
      fs.writeFileSync(process.stdout.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early, which is no failure.
  if (error.code === "EPIPE") return;
  process.stderr.write(`structlens: cannot write the output: ${error.message}\n`);
  process.exitCode = WRONG_CALL;
});

// With nowhere to say what went wrong, the exit status must still say it.
process.stderr.on("error", () => {});

buildProgram()
  .parseAsync()
  .catch((error: unknown) => {
    // Exit status 1 means findings, so no failure may use it.
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : WRONG_CALL;
    if (error instanceof InputError)
      process.stderr.write(`structlens: ${printable(error.message.replace(`${workingDirectory()}/`, ""))}\n`);
    else if ((error as NodeJS.ErrnoException).syscall === "uv_cwd")
      process.stderr.write("structlens: The working directory no longer exists.\n");
    else if (!(error instanceof CommanderError))
      console.error("structlens: internal error. Please report it.\n", error);
  });
