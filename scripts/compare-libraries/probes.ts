// What is asked about each built-in library: its real headers, the settings to try, and instances of its templates.
import { glm } from "../../server/src/targets/libraries/glm";
import { opengl, vulkan, vulkanHpp } from "../../server/src/targets/libraries/graphics";
import { type Library, words } from "../../server/src/targets/libraries/library";
import { declarationsOf, LIBRARIES } from "../../server/src/targets/libraries/registry";
import { sockets } from "../../server/src/targets/libraries/sockets";

export interface Suite {
  readonly name: string;
  readonly libraries: readonly Library[];
  readonly isCpp: boolean;
  /** Macros that the real headers need, and that change no type. */
  readonly defines?: string;
  readonly headers: (target: string) => string;
  /** Further flags to try, each on the targets that match. */
  readonly variants?: readonly (readonly [targets: RegExp, flags: string])[];
  /** Declarations that the instances need. */
  readonly prelude?: string;
  /** Types beside the libraries' plain names, apart by semicolons. */
  readonly instances?: string;
}

const isWindows = (target: string): boolean => /windows|mingw/.test(target);

export const SUITES: readonly Suite[] = [
  {
    name: "system",
    libraries: [sockets],
    isCpp: false,
    headers: (target) =>
      isWindows(target) ? "winsock2.h ws2tcpip.h afunix.h" : "sys/socket.h sys/un.h netinet/in.h netdb.h",
  },
  {
    name: "graphics",
    libraries: [vulkan, opengl],
    isCpp: false,
    defines: "GLEW_NO_GLU",
    headers: () => "vulkan/vulkan.h GL/glew.h",
  },
  { name: "vulkan-hpp", libraries: [vulkanHpp], isCpp: true, headers: () => "vulkan/vulkan.hpp" },
  {
    name: "glm",
    libraries: [glm],
    isCpp: true,
    defines: "GLM_FORCE_ALIGNED_GENTYPES",
    headers: () => "glm/glm.hpp glm/ext.hpp",
    variants: [
      [/^x86_64/, "-DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES"],
      [/64-(linux|macos|windows)/, "-DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES -DGLM_FORCE_INTRINSICS"],
      [/^aarch64-(linux|macos)/, "-DGLM_FORCE_INTRINSICS -DGLM_FORCE_CTOR_INIT"],
    ],
    instances: `glm::vec<3, short>; glm::vec<3, float, glm::lowp>; glm::mat<2, 3, int>; glm::qua<float>; glm::tquat<double>;
      glm::tvec2<double>; glm::tvec3<float>; glm::tvec4<char>`,
  },
];

/** The names to ask about, each as C or C++ may spell it. A spelling that means nothing to structlens is not compared. */
export function typesOf({ libraries, isCpp, instances = "" }: Suite): string[] {
  const names = libraries.flatMap((library) =>
    [...declarationsOf(library).keys()]
      .filter((each) => !/^_[A-Z][a-z]/.test(each))
      .map((each) => library.namespace + each),
  );
  const spellings = isCpp ? names : names.flatMap((each) => [each, `struct ${each}`]);
  return [...spellings, ...instances.split(";").flatMap((each) => words(each).join(" ") || [])];
}

const unchecked = LIBRARIES.filter((library) => !SUITES.some(({ libraries }) => libraries.includes(library)));
if (unchecked.length > 0) throw new Error(`${unchecked.length} of the libraries are in no suite`);
