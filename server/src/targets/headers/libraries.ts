import { EIGEN_HEADER, GLM_HEADER } from "../libraries/settings";
import { direct3dHeaderLike } from "./direct3d";

/** Headers of common libraries. Those whose types are in `libraries/` give only their namespaces and macros. */

const glib = `
#include <stddef.h>
#include <stdint.h>
#define G_BEGIN_DECLS
#define G_END_DECLS
#define G_STATIC_ASSERT(condition) _Static_assert(condition, "")
typedef char gchar;
typedef unsigned char guchar;
typedef short gshort;
typedef unsigned short gushort;
typedef int gint, gboolean;
typedef unsigned guint;
typedef long glong;
typedef unsigned long gulong;
typedef float gfloat;
typedef double gdouble;
typedef size_t gsize;
typedef ptrdiff_t gssize;
typedef void *gpointer, *gconstpointer;
${[8, 16, 32, 64].map((bits) => `typedef int${bits}_t gint${bits};\ntypedef uint${bits}_t guint${bits};`).join("\n")}
`;

const eigen = `
#include <bits/stdc++.h>
#define EIGEN_MAKE_ALIGNED_OPERATOR_NEW
#define EIGEN_MAKE_ALIGNED_OPERATOR_NEW_IF(condition)
#define EIGEN_DEVICE_FUNC
#define EIGEN_STRONG_INLINE inline
${[8, 16, 32, 64].map((bytes) => `#define EIGEN_ALIGN${bytes} alignas(${bytes})`).join("\n")}
namespace Eigen {}
`;

export const libraryHeaders: Readonly<Record<string, string>> = {
  "glm/glm.hpp": "namespace glm {}\n",
  "Eigen/Core": eigen,
  "wrl.h": "#include <wrl/client.h>\n",
  "wrl/client.h": "#include <windows.h>\nnamespace Microsoft { namespace WRL {} }\n",
  "vulkan/vulkan.hpp": "#include <vulkan/vulkan.h>\nnamespace vk {}\n",
  "vulkan/vulkan_raii.hpp": "#include <vulkan/vulkan.hpp>\n",
  "glib.h": glib,
  "glib-object.h": "#include <glib.h>\n",
};

/** For the libraries that have too many headers to list, and that projects often include by a relative path. */
export function libraryHeaderLike(name: string): string | undefined {
  if (EIGEN_HEADER.test(name)) return "#include <Eigen/Core>\n";
  return GLM_HEADER.test(name) ? "#include <glm/glm.hpp>\n" : direct3dHeaderLike(name);
}
