import { type Library, opaque, type Platform, struct, typedef } from "./library";

/** Addresses of sockets, which each system fixes whatever its C library. */

const isApple = ({ target }: Platform): boolean => target.system === "macos";
const isWindows = ({ target }: Platform): boolean => target.system === "windows";
const onUnix = (text: string) => (platform: Platform) => (isWindows(platform) ? undefined : text);
const onWindows = (text: string) => (platform: Platform) => (isWindows(platform) ? text : undefined);

/** Apple's addresses start with their length, and leave one byte for the family. */
const address = (prefix: string, members: string) => (platform: Platform) =>
  struct(
    isApple(platform)
      ? `unsigned char ${prefix}_len, ${prefix}_family; ${members}`
      : `unsigned short ${prefix}_family; ${members}`,
  );

export const sockets: Library = {
  namespace: "",
  isOn: ({ system }) => system === "linux" || system === "macos" || system === "windows",
  declarations: () => ({
    socklen_t: (platform) => typedef(isWindows(platform) ? "int" : "unsigned"),
    sa_family_t: (platform) => onUnix(typedef(isApple(platform) ? "unsigned char" : "unsigned short"))(platform),
    in_port_t: onUnix(typedef("unsigned short")),
    in_addr_t: onUnix(typedef("unsigned")),
    in_addr: (platform) => struct(isWindows(platform) ? "union { unsigned long S_addr; } S_un;" : "unsigned s_addr;"),
    in6_addr: (platform) => struct(isWindows(platform) ? opaque("short", 8) : opaque("int", 4)),
    sockaddr: address("sa", "char sa_data[14];"),
    sockaddr_in: address("sin", "unsigned short sin_port; struct in_addr sin_addr; char sin_zero[8];"),
    sockaddr_in6: address(
      "sin6",
      "unsigned short sin6_port; unsigned sin6_flowinfo; struct in6_addr sin6_addr; unsigned sin6_scope_id;",
    ),
    sockaddr_un: (platform) => address("sun", `char sun_path[${isApple(platform) ? 104 : 108}];`)(platform),
    sockaddr_storage: (platform) => {
      const unit = platform.target.system === "linux" ? "long" : "long long";
      return address(
        "ss",
        `char _padding[sizeof(${unit}) - 2]; ${opaque(unit, `128 / sizeof(${unit}) - 1`)}`,
      )(platform);
    },
    ip_mreq: struct("struct in_addr imr_multiaddr, imr_interface;"),
    ipv6_mreq: struct("struct in6_addr ipv6mr_multiaddr; unsigned ipv6mr_interface;"),
    linger: (platform) => struct(`${isWindows(platform) ? "unsigned short" : "int"} l_onoff, l_linger;`),
    addrinfo: (platform) => {
      const length = isWindows(platform) ? "size_t" : "unsigned";
      const [name, place] = ["char *ai_canonname;", "struct sockaddr *ai_addr;"];
      const pointers = platform.target.system === "linux" ? place + name : name + place;
      return struct(
        `int ai_flags, ai_family, ai_socktype, ai_protocol; ${length} ai_addrlen; ${pointers} struct addrinfo *ai_next;`,
      );
    },
    SOCKET: onWindows(typedef("uintptr_t")),
    ADDRESS_FAMILY: onWindows(typedef("unsigned short")),
    IN_ADDR: onWindows(typedef("struct in_addr")),
    IN6_ADDR: onWindows(typedef("struct in6_addr")),
    SOCKADDR: onWindows(typedef("struct sockaddr")),
    SOCKADDR_IN: onWindows(typedef("struct sockaddr_in")),
    SOCKADDR_IN6: onWindows(typedef("struct sockaddr_in6")),
    SOCKADDR_STORAGE: onWindows(typedef("struct sockaddr_storage")),
  }),
};
