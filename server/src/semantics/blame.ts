import { Unresolved } from "../model/certainty";
import type { Problem } from "../model/syntax";
import type { Unit } from "../model/unit";

/** Which of the headers that are missing may have declared a name. */

const MOST_LISTED = 3;

/** All that these libraries declare starts with their own prefix, or lies in their namespace. */
const PREFIXED_LIBRARY = /^(GL|GLES\d?|GLFW|GLUT|OpenGL|glad|EGL|KHR|vulkan|SDL\d?|CL|OpenCL)\//;
const PREFIXES: Readonly<Record<string, string>> = { vk: "vulkan", cv: "opencv", py: "python" };

/** The problem, with the headers whose absence may explain it. */
export function withMissingHeaders(
  { reason, unknownMacro }: Problem,
  { missingHeaders: all, ambiguousHeaders }: Unit,
): Unresolved {
  if (unknownMacro === undefined) return new Unresolved(reason);
  // The reason quotes the name as it is written, with its namespace.
  const written = /'(?:struct |union |enum |class )?(?:::)?(\w+)[^']*'/.exec(reason)?.[1] ?? unknownMacro;
  const named = all.filter((name) => isNamedAlike(name, written) || isNamedAlike(name, unknownMacro));
  const suspects = named.length > 0 ? named : all.filter((name) => !PREFIXED_LIBRARY.test(name));
  const clauses = suspects
    .slice(0, MOST_LISTED)
    .map((name) => (ambiguousHeaders.includes(name) ? `several files could be ${name}` : `${name} was not found`));
  if (suspects.length > MOST_LISTED) clauses.push(`${suspects.length - MOST_LISTED} more headers are missing`);
  const absent = suspects.filter((name) => !ambiguousHeaders.includes(name));
  return new Unresolved(clauses.length > 0 ? `${reason} (${clauses.join("; ")})` : reason, unknownMacro, absent);
}

/** As `SDL_Rect` and `SDL2/SDL.h` are, or `cv` and `opencv2/core.hpp`. */
function isNamedAlike(header: string, name: string): boolean {
  const lower = name.toLowerCase().replace(/^_+/, "");
  const firstWord = /^_*([A-Z](?=[A-Z][a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+)/.exec(name)?.[1]?.toLowerCase() ?? "";
  const parts = header
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split("/");
  return parts.some((part) => {
    const stem = part.replace(/^lib|\d+$/g, "");
    const isPrefix =
      stem.length >= 2 && stem !== "sys" && lower.replaceAll("_", "").startsWith(stem.replaceAll("_", ""));
    return isPrefix || (Object.hasOwn(PREFIXES, firstWord) && stem.startsWith(PREFIXES[firstWord] as string));
  });
}
