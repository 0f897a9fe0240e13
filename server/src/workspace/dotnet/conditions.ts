import { LIMITS } from "../../model/limits";
import { frameworkNamed } from "./frameworks";

const WORD = /'(?:\$\((?:[^()]|\([^()]*\))*\)|[^'])*?'|\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[\w.]+|[=!<>]=|\S/g;
const LONGEST = 2000;

/** Whether an MSBuild condition holds on a build machine that sets nothing. One that cannot be read does not. */
export function conditionHolds(
  condition: string,
  expand: (text: string) => string,
  exists: (path: string) => boolean,
): boolean {
  const words = condition.length > LONGEST ? [] : (condition.match(WORD) ?? []);
  let index = 0;
  let isKnown = words.length <= LIMITS.nesting;
  const accept = (word: string): boolean => words[index]?.toLowerCase() === word && ++index > 0;
  const value = (): string => {
    const text = expand(callsIn((words[index++] ?? "").replace(/^'|'$/g, ""), expand));
    isKnown &&= !text.includes("$(");
    return text.trim();
  };
  const comparison = (): boolean => {
    if (accept("!")) return !comparison();
    const test = accept("exists") ? () => exists(value()) : either;
    if (accept("(")) {
      const result = test();
      isKnown &&= accept(")");
      return result;
    }
    const left = value().toLowerCase();
    const operator = words[index] ?? "";
    if (!/^([=!<>]=|[<>])$/.test(operator)) return left === "true";
    index++;
    const order = left.localeCompare(value().toLowerCase(), "en", { numeric: true });
    return operator === "!=" ? order !== 0 : operator.includes("<=>"[Math.sign(order) + 1] as string);
  };
  const both = (): boolean => {
    let result = comparison();
    while (accept("and")) result = comparison() && result;
    return result;
  };
  const either = (): boolean => {
    let result = both();
    while (accept("or")) result = both() || result;
    return result;
  };
  return isKnown && either() && isKnown && index === words.length;
}

/** Works out the property functions with which projects test their target framework. */
function callsIn(text: string, expand: (text: string) => string): string {
  const bare = (argument: string): string => expand(argument.replace(/['`\s]/g, "")).toLowerCase();
  return text
    .replace(
      /\$\((\w+)\.(StartsWith|EndsWith|Contains)\(([^()]*)\)\)/g,
      (_, name: string, test: string, argument: string) => {
        const method = test === "Contains" ? "includes" : test === "StartsWith" ? "startsWith" : "endsWith";
        return String(bare(`$(${name})`)[method](bare(argument)));
      },
    )
    .replace(/\$\(\[MSBuild\]::IsTargetFrameworkCompatible\(([^,]*),([^()]*)\)\)/g, (_, own: string, least: string) => {
      const wanted = frameworkNamed(bare(least))?.symbols.at(-1) ?? "";
      return String(frameworkNamed(bare(own))?.symbols.includes(wanted) === true);
    });
}
