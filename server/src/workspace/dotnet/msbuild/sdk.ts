import { basename } from "../../paths";
import { monikerOf } from "../frameworks";
import { ALWAYS, Certainty, type Properties, plain } from "./properties";

/** The properties that MSBuild and the .NET SDK set around a project's own. */

export function setFirstProperties(properties: Properties, isSdkStyle: boolean, configuration = "Debug"): void {
  properties.setDefault("Configuration", configuration, Certainty.configured);
  properties.setDefault("MSBuildVersion", "18.0");
  properties.setDefault("MSBuildToolsVersion", "Current");
  properties.setDefault("UsingMicrosoftNETSdk", isSdkStyle ? "true" : "");
  for (const name of ["DefineConstants", "TargetFramework", "TargetFrameworkIdentifier", "TargetFrameworkVersion"])
    properties.setDefault(name, "");
}

/** Those that come after `Directory.Build.props`, and before the project's own. */
export function setSdkProperties(properties: Properties, projectPath: string): void {
  const name = basename(projectPath).replace(/\.\w+$/, "");
  const defaults = { OutputType: "Library", AssemblyName: name, RootNamespace: name };
  for (const [property, value] of Object.entries(defaults)) properties.setDefault(property, value);
  const symbols = properties.get("DefineConstants") ?? plain("");
  properties.assign("DefineConstants", { ...symbols, text: `${symbols.text};TRACE`.replace(/^;/, "") }, ALWAYS);
}

/** Those that come after the project's own, so that only items and `Directory.Build.targets` see them. */
export function setFrameworkProperties(properties: Properties): void {
  const moniker = monikerOf(properties.get("TargetFramework")?.text ?? "");
  if (!moniker) return;
  properties.setDefault("TargetFrameworkIdentifier", moniker.identifier);
  properties.setDefault("TargetFrameworkVersion", `v${moniker.version}`);
  properties.setDefault("TargetPlatformIdentifier", moniker.platform);
}
