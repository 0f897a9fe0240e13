import { Unresolved } from "../model/certainty";
import type { Problem } from "../model/syntax";
import type { Unit } from "../model/unit";
import { isSystemsName } from "../targets/libraries/registry";
import type { Target } from "../targets/target";

/** Which of the headers that are missing may have declared a name. */

const MOST_LISTED = 3;

/** Libraries whose names are not like their headers'. */
const KNOWN_NAMES: readonly (readonly [header: RegExp, names: RegExp])[] = [
  [/^(vulkan\/|volk\.h|vk_)/, /^(Vk|VK_|PFN_vk|vk$|Vma)/],
  [/^(GL|GLES\d?|OpenGL|glad)\//, /^(GL(?!FW)|PFNGL)/],
  [/^opencv/, /^(cv$|Cv|Ipl)/],
  [/Python\.h$/, /^_?Py/],
  [/^zlib\.h$/, /^(z_|Z_|gz|Bytef?$|uInt$|uLongf?$)/],
  [/^openssl\//, /^(SSL|EVP_|X509|BIO|BIGNUM|BN_|RSA|EC_|HMAC|SHA\d*_|MD\d_|AES_|DES_|OSSL_)/],
  [/^g(test|mock)\//, /^testing$/],
  [/^(d3d|dxgi)/, /^I?(D3D|DXGI)/],
  [/^atl/, /^(CCom|CAtl|ATL$)/],
  [/^X11\//, /^(X[A-Z]|(Display|Window|Atom|Cursor|Colormap|Pixmap|GC|KeySym|Time)$)/],
];

/** These declare only names that are like their headers', or that `KNOWN_NAMES` gives. */
const PREFIXED_LIBRARY = /^((GL|GLES\d?|GLFW|GLUT|OpenGL|glad|EGL|KHR|vulkan|SDL\d?|CL|OpenCL|curl)\/|zlib\.h$)/;

/** The problem, with the headers whose absence may explain it. */
export function withMissingHeaders(
  { reason, unknownMacro }: Problem,
  { missingHeaders: all, ambiguousHeaders }: Unit,
  target: Target,
): Unresolved {
  if (unknownMacro === undefined) return new Unresolved(reason);
  // The reason quotes the name as it is written, with its namespace.
  const written = /'(?:struct |union |enum |class )?(?:::)?(\w+)[^']*'/.exec(reason)?.[1] ?? unknownMacro;
  const named = all.filter((name) => isNamedAlike(name, written) || isNamedAlike(name, unknownMacro));
  const others = all.filter((name) =>
    // A project's generated header often makes up for a type that a system lacks.
    isSystemsName(written, target) ? /config/i.test(name) : !PREFIXED_LIBRARY.test(name),
  );
  const suspects = named.length > 0 ? named : others;
  const clauses = suspects
    .slice(0, MOST_LISTED)
    .map((name) => (ambiguousHeaders.includes(name) ? `several files could be ${name}` : `${name} was not found`));
  if (suspects.length > MOST_LISTED) clauses.push(`${suspects.length - MOST_LISTED} more headers are missing`);
  const absent = suspects.filter((name) => !ambiguousHeaders.includes(name));
  return new Unresolved(clauses.length > 0 ? `${reason} (${clauses.join("; ")})` : reason, unknownMacro, absent);
}

/** As `SDL_Rect` and `SDL2/SDL.h` are, or `cv` and `opencv2/core.hpp`. */
function isNamedAlike(header: string, name: string): boolean {
  if (KNOWN_NAMES.some(([headers, names]) => headers.test(header) && names.test(name))) return true;
  const lower = name.toLowerCase().replace(/^_+/, "");
  const parts = header
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split("/");
  return parts.some((part) => {
    const stem = part.replace(/^lib|\d+$/g, "");
    return stem.length >= 2 && stem !== "sys" && lower.replaceAll("_", "").startsWith(stem.replaceAll("_", ""));
  });
}
