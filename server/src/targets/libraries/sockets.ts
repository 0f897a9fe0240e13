import { hasUsualLibraries, type Library, opaque, per, type Spelling, struct, typedef } from "./library";

/** Addresses of sockets, which each system fixes whatever its C library. */

/** Apple's addresses start with their length, and leave one byte for the family. */
const address = (prefix: string, members: string): Spelling =>
  per({
    macos: struct(`unsigned char ${prefix}_len, ${prefix}_family; ${members}`),
    any: struct(`unsigned short ${prefix}_family; ${members}`),
  });

const storage = (unit: string): Spelling =>
  address("ss", `char _padding[sizeof(${unit}) - 2]; ${opaque(unit, `128 / sizeof(${unit}) - 1`)}`);

const addressInfo = (length: string, pointers: string): string =>
  struct(`int ai_flags, ai_family, ai_socktype, ai_protocol; ${length} ai_addrlen; void ${pointers}, *ai_next;`);

const onWindows = (type: string): Spelling => per({ windows: typedef(type) });

export const sockets: Library = {
  namespace: "",
  isOn: hasUsualLibraries,
  declarations: () => ({
    socklen_t: per({ windows: typedef("int"), any: typedef("unsigned") }),
    sa_family_t: per({ linux: typedef("unsigned short"), macos: typedef("unsigned char") }),
    in_port_t: per({ windows: undefined, any: typedef("unsigned short") }),
    in_addr_t: per({ windows: undefined, any: typedef("unsigned") }),
    in_addr: per({ windows: struct("union { unsigned long S_addr; } S_un;"), any: struct("unsigned s_addr;") }),
    in6_addr: per({ windows: struct(opaque("short", 8)), any: struct(opaque("int", 4)) }),
    sockaddr: address("sa", "char sa_data[14];"),
    sockaddr_in: address("sin", "unsigned short sin_port; struct in_addr sin_addr; char sin_zero[8];"),
    sockaddr_in6: address(
      "sin6",
      "unsigned short sin6_port; unsigned sin6_flowinfo; struct in6_addr sin6_addr; unsigned sin6_scope_id;",
    ),
    sockaddr_un: per({ macos: address("sun", "char sun_path[104];"), any: address("sun", "char sun_path[108];") }),
    sockaddr_storage: per({ linux: storage("long"), any: storage("long long") }),
    ip_mreq: struct("struct in_addr imr_multiaddr, imr_interface;"),
    ipv6_mreq: struct("struct in6_addr ipv6mr_multiaddr; unsigned ipv6mr_interface;"),
    linger: per({ windows: struct("unsigned short l_onoff, l_linger;"), any: struct("int l_onoff, l_linger;") }),
    addrinfo: per({
      linux: addressInfo("unsigned", "*ai_addr, *ai_canonname"),
      macos: addressInfo("unsigned", "*ai_canonname, *ai_addr"),
      windows: addressInfo("size_t", "*ai_canonname, *ai_addr"),
    }),
    WSAPOLLFD: per({ windows: "typedef struct { SOCKET fd; short events, revents; } $;" }),
    SOCKET: onWindows("uintptr_t"),
    ADDRESS_FAMILY: onWindows("unsigned short"),
    IN_ADDR: onWindows("struct in_addr"),
    IN6_ADDR: onWindows("struct in6_addr"),
    SOCKADDR: onWindows("struct sockaddr"),
    SOCKADDR_IN: onWindows("struct sockaddr_in"),
    SOCKADDR_IN6: onWindows("struct sockaddr_in6"),
    SOCKADDR_STORAGE: onWindows("struct sockaddr_storage"),
  }),
};
