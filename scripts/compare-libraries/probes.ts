// What is asked about each built-in library: its real headers, the settings to try, and instances of its templates.
import { apple } from "../../server/src/targets/libraries/apple";
import { cLibraries } from "../../server/src/targets/libraries/c-library";
import { cppLibraries } from "../../server/src/targets/libraries/cpp/standard";
import { cudaStructs } from "../../server/src/targets/libraries/cuda";
import { eigen } from "../../server/src/targets/libraries/eigen";
import { glm } from "../../server/src/targets/libraries/glm";
import { opengl, vulkan, vulkanHpp } from "../../server/src/targets/libraries/graphics";
import { linuxKernel, unixKernel } from "../../server/src/targets/libraries/kernels";
import { type Library, words } from "../../server/src/targets/libraries/library";
import { declarationsOf, LIBRARIES } from "../../server/src/targets/libraries/registry";
import { sockets } from "../../server/src/targets/libraries/sockets";
import { comPointers, win32 } from "../../server/src/targets/libraries/windows";

export interface Suite {
  readonly name: string;
  readonly libraries: readonly Library[];
  readonly isCpp: boolean;
  /** The targets that have its libraries, if not all do. */
  readonly targets?: RegExp;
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

const C_HEADERS = "stdio.h stdarg.h time.h wchar.h signal.h setjmp.h locale.h sys/types.h sys/stat.h";
const UNIX_HEADERS = `${C_HEADERS} pthread.h semaphore.h dirent.h termios.h regex.h glob.h poll.h fcntl.h getopt.h netdb.h
  aio.h iconv.h pwd.h sched.h spawn.h utime.h sys/statvfs.h
  sys/time.h sys/times.h sys/resource.h sys/utsname.h sys/ioctl.h sys/socket.h sys/un.h netinet/in.h net/if.h`;
const LINUX_HEADERS = `${UNIX_HEADERS} sys/timeb.h threads.h sys/epoll.h sys/inotify.h net/ethernet.h linux/types.h linux/time_types.h
  linux/input.h netinet/ip.h netinet/tcp.h netinet/udp.h netinet/ip_icmp.h linux/netlink.h linux/if_packet.h linux/can.h
  sys/signalfd.h linux/aio_abi.h linux/filter.h linux/io_uring.h linux/joystick.h linux/videodev2.h`;
const APPLE_HEADERS = `${UNIX_HEADERS} mach/mach.h mach/mach_time.h os/lock.h dispatch/dispatch.h sys/event.h xlocale.h`;
const WINDOWS_HEADERS = `${C_HEADERS} sys/timeb.h winsock2.h ws2tcpip.h afunix.h windows.h wincrypt.h d3d11.h d3d12.h`;

function systemHeaders(target: string): string {
  if (target.endsWith("linux")) return LINUX_HEADERS;
  if (target.endsWith("macos")) return APPLE_HEADERS;
  return target.endsWith("mingw") ? `${WINDOWS_HEADERS} pthread.h semaphore.h` : WINDOWS_HEADERS;
}

const CPP_HEADERS = `any array atomic bitset chrono complex condition_variable csetjmp csignal cstdarg cstdio ctime cwchar deque
  filesystem forward_list fstream functional future list map memory mutex optional queue random regex set shared_mutex
  span sstream stack stdexcept string system_error thread tuple typeindex unordered_map unordered_set valarray variant vector`;

const CPP_PRELUDE = `using namespace std;
struct Order { bool operator()(int, int) const; };
struct Hasher { size_t operator()(int) const; };
struct Closer { void operator()(void *) const; };
struct Counter { char count; void operator()(void *) const; };
struct alignas(32) Wide { char tag; };
struct Padded { Padded(); double number; char tag; };`;

const withIterators = (type: string): string =>
  `${type}; ${type}::iterator; ${type}::const_iterator; ${type}::size_type;`;

const CPP_INSTANCES = `${["vector", "list", "deque", "set", "multiset", "unordered_set", "unordered_multiset"].map((name) => withIterators(`${name}<int>`)).join("")}
  ${["map", "multimap", "unordered_map", "unordered_multimap"].map((name) => withIterators(`${name}<string, Wide>`)).join("")}
  vector<int>::reverse_iterator; deque<int>::const_reverse_iterator; map<int, int>::reverse_iterator; list<int>::reverse_iterator;
  string::reverse_iterator; unique_ptr<FILE, decltype(&fclose)>; string::iterator; forward_list<int>; forward_list<int>::iterator; vector<bool>; vector<Wide>; list<Wide>; deque<Wide>;
  vector<function<void()>>; set<int, Order>; set<int, greater<>>; map<int, int, Order>; unordered_map<int, int, Hasher, Order>;
  queue<int>; stack<int, vector<int>>; priority_queue<int>; priority_queue<int, deque<int>, bool (*)(int, int)>;
  tuple<int>; tuple<char, double, short>; tuple<short, char, double, char, int>; tuple<char, Padded>; tuple<Padded, char>;
  tuple<string, Wide, int &>; tuple<char, char, Wide>; tuple<char, tuple<char, int>>; variant<char>; variant<int, double>; variant<monostate, string, Wide>;
  variant<char, array<short, 3>>; optional<string>; optional<Padded>; optional<char>; pair<string, char>; function<int(int)>;
  unique_ptr<int>; unique_ptr<int[]>; unique_ptr<int, Closer>; unique_ptr<int, Counter>; unique_ptr<int, void (*)(int *)>;
  unique_ptr<int, function<void(int *)>>; shared_ptr<int>; weak_ptr<int>; enable_shared_from_this<Order>; initializer_list<int>;
  string_view; atomic<int>; atomic<long long>; atomic<bool>; bitset<9>; bitset<70>; complex<double>; array<char, 3>;
  future<int>; future<void>; shared_future<int &>; promise<int>; promise<void>; unique_lock<mutex>; shared_lock<shared_mutex>;
  lock_guard<mutex>; thread::id; uniform_int_distribution<>; uniform_int_distribution<long long>; uniform_real_distribution<float>;
  normal_distribution<>; normal_distribution<float>; valarray<int>; span<int>; span<int, 3>;
  exponential_distribution<float>; packaged_task<int()>; iterator<forward_iterator_tag, int>; atomic_uchar; atomic_uintptr_t; less<int>; hash<int>; chrono::seconds; chrono::duration<float>;
  chrono::steady_clock::time_point; chrono::system_clock::time_point; chrono::system_clock::duration;
  chrono::time_point<chrono::high_resolution_clock, chrono::duration<float>>`;

export const SUITES: readonly Suite[] = [
  {
    name: "system",
    libraries: [...cLibraries, unixKernel, linuxKernel, apple, sockets, win32],
    isCpp: false,
    defines: "_GNU_SOURCE",
    headers: systemHeaders,
    variants: [
      [/^(i386|armhf)-linux|mingw/, "-D_FILE_OFFSET_BITS=64"],
      [/^x86_64-(windows|mingw)/, "-DUNICODE"],
      [/^x86_64-windows/, "-D_MBCS"],
      [/^(i386|armhf)-linux/, "-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64"],
    ],
  },
  {
    name: "standard",
    libraries: cppLibraries,
    isCpp: true,
    headers: () => CPP_HEADERS,
    variants: [
      [/^(x86_64|aarch64)-linux/, "-stdlib=libc++"],
      [/^x86_64-linux/, "-D_GLIBCXX_USE_CXX11_ABI=0"],
      [/^x86_64-linux/, "-D_GLIBCXX_DEBUG"],
      [/windows/, "-D_DEBUG"],
    ],
    prelude: CPP_PRELUDE,
    instances: CPP_INSTANCES,
  },
  {
    name: "com",
    libraries: [comPointers],
    targets: /windows|mingw/,
    isCpp: true,
    headers: () => "wrl/client.h",
    prelude: `struct Object : IUnknown {
      HRESULT __stdcall QueryInterface(const IID &, void **); ULONG __stdcall AddRef(); ULONG __stdcall Release(); char tag;
    };`,
    instances: "Object; Microsoft::WRL::ComPtr<IUnknown>",
  },
  { name: "cuda", libraries: [cudaStructs], targets: /64/, isCpp: true, headers: () => "cuda_runtime_api.h cuda.h" },
  {
    name: "eigen",
    libraries: [eigen],
    isCpp: true,
    headers: () => "Eigen/Geometry",
    variants: ["-mavx", "-mavx512f -mfma", "-DEIGEN_DONT_ALIGN", "-DEIGEN_MAX_ALIGN_BYTES=0"].map((flags) => [
      /^x86_64-linux/,
      flags,
    ]),
    instances: `Eigen::Matrix<float, 3, 4, Eigen::RowMajor>; Eigen::Matrix<float, 4, 4, Eigen::DontAlign>; Eigen::Vector<short, 8>;
      Eigen::Matrix<char, Eigen::Dynamic, 3>; Eigen::Quaternion<double, Eigen::DontAlign>; std::vector<int, Eigen::aligned_allocator<int>>`,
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
