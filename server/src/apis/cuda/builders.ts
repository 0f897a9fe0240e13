import type { BuildOptions } from "../../link/build";
import type { Dialect } from "../../model/syntax";
import type { Define } from "../../preprocessor/preprocessor";
import type { Target } from "../../targets/target";
import { acceptedPassOf } from "../../workspace/other-builds";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { DeviceBuild } from "../c-family/device/device-build";
import { Joins } from "../c-family/device/joins";
import { withNeededMacros } from "../c-family/device/needed-macros";
import { NO_OPTIONS } from "../c-family/host/build-options";
import type { HostFile } from "../c-family/host/host-file";
import { writtenCallsOf } from "../c-family/host/written-calls";

/** How a program is built for a device, beside a view of its host. */
export type Builder = (device: Target, hostView: View) => DeviceBuild | undefined;

const COMPILES = ["nvrtcCompileProgram", "hiprtcCompileProgram"];

export class Builders {
  private readonly joins: Joins;
  private readonly atRunTime: Define;

  constructor(
    private readonly workspace: Workspace,
    private readonly dialect: Dialect,
  ) {
    this.joins = new Joins(workspace);
    this.atRunTime = { name: dialect === "cuda" ? "__CUDACC_RTC__" : "__HIPCC_RTC__", value: "1" };
  }

  /** Both passes get the same command line. A host that loads the file may compile it too, with options of its own. */
  ofFile(file: HostFile, namedVariables: readonly string[], loader?: HostFile): Builder {
    return (target, hostView) => {
      const compileOptions = file.views.find((view) => view.target === hostView.target)?.compileOptions;
      const options = loader ? optionsOf(loader, hostView) : NO_OPTIONS;
      const { modeFlags, doubtfulFlags } = options;
      const defines = [...(compileOptions?.defines ?? []), ...options.defines];
      const view =
        compileOptions && this.workspace.view({ ...compileOptions, target, defines, modeFlags, doubtfulFlags });
      const complete = view && withNeededMacros(view, loader ? [hostView] : [], this.workspace);
      return (
        complete &&
        new DeviceBuild(acceptedPassOf(complete, this.workspace), this.workspace, options, [], namedVariables)
      );
    };
  }

  /** `key` finds the string in each view of the host. */
  ofString(host: HostFile, key: string): Builder {
    return (target, hostView) => {
      const strings = host.embeddedIn(hostView);
      const main = strings.find((each) => each.key === key)?.source;
      if (!main) return undefined;
      const companions = strings.map(({ source }) => source).filter((source) => source !== main);
      const options = optionsOf(host, hostView);
      const defines = [this.atRunTime, ...options.defines];
      const { modeFlags, doubtfulFlags } = options;
      const { dialect } = this;
      const view = this.joins.read(
        { main, language: "cpp", dialect, target, defines, modeFlags, doubtfulFlags },
        companions,
      );
      const complete = view && withNeededMacros(view, [hostView], this.workspace);
      return complete && new DeviceBuild(complete, this.workspace, options, companions);
    };
  }
}

/** They are sure to be meant for a program only where the host compiles just one. */
function optionsOf(host: HostFile, view: View): BuildOptions {
  return host.optionsIn(view, COMPILES.flatMap((name) => writtenCallsOf(name, host.source)).length === 1);
}
