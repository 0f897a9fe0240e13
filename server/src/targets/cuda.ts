import { cpuTargets } from "./cpu";
import { extent, flags, type Target } from "./target";

/** A device pass takes its types and its predefined macros from its host's compiler. */
function under(hostName: string, macros: Target["macros"]): Target {
  const host = cpuTargets.find(({ name }) => name === hostName) as Target;
  return { ...host, side: "device", macros: { ...host.macros, ...macros } };
}

/** What nvcc 13 compiles for when no architecture is named. */
const CUDA_MACROS = { __CUDA_ARCH__: "750" };

const amd = under("x86_64-linux", flags("__HIP_DEVICE_COMPILE__ __AMDGCN__ __AMDGPU__ __AMD__"));

export const hipTarget: Target = {
  ...amd,
  name: "hip",
  description: "HIP device pass (AMD) under 64-bit x86 Linux",
  dialect: "hip",
  compilers: ["clang"],
  scalars: { ...amd.scalars, "long double": extent(8) },
  longDoubleDigits: 53,
};

export const cudaTargets: readonly Target[] = [
  {
    ...under("x86_64-linux", CUDA_MACROS),
    name: "cuda-linux",
    description: "CUDA device pass under 64-bit x86 Linux",
    dialect: "cuda",
    alignedMembersEscapePack: true,
  },
  {
    ...under("x86_64-windows", CUDA_MACROS),
    name: "cuda-windows",
    description: "CUDA device pass under 64-bit x86 Windows (MSVC)",
    dialect: "cuda",
  },
  hipTarget,
];

/** The host whose compiler a device pass runs beside. */
export function ownHostOf(device: Target): Target | undefined {
  return cpuTargets.find(({ name }) => name === `x86_64-${device.system}`);
}
