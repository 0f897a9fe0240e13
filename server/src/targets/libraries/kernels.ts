import { bytes, type Library, opaque, sized, struct, typedef } from "./library";

/** What the kernels of Linux and macOS fix, whatever the C library. */
export const unixKernel: Library = {
  namespace: "",
  isOn: ({ system }) => system === "linux" || system === "macos",
  declarations: () => ({
    iovec: struct("void *iov_base; size_t iov_len;"),
    pollfd: struct("int fd; short events, revents;"),
    winsize: struct("unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;"),
    ifreq: sized(struct, { linux64: "40/8", linux32: "32/4", macos: "32/8" }),
  }),
};

const packed = (members: string): string => `struct __attribute__((packed)) $ { ${members} };`;
const EPOLL_EVENT = "uint32_t events; epoll_data_t data;";

export const linuxKernel: Library = {
  namespace: "",
  isOn: ({ system }) => system === "linux",
  header: /^(linux|asm|sys|net\w*|arpa)\//,
  declarations: () => ({
    "__sum16 __kernel_sa_family_t": typedef("unsigned short"),
    "__wsum __kernel_uid32_t __kernel_gid32_t canid_t": typedef("unsigned"),
    __kernel_pid_t: typedef("int"),
    "__kernel_long_t __kernel_off_t": typedef("long"),
    __kernel_ulong_t: typedef("unsigned long"),
    "__kernel_loff_t __kernel_time64_t": typedef("long long"),
    __kernel_size_t: typedef("size_t"),
    __kernel_ssize_t: typedef("ptrdiff_t"),
    __kernel_timespec: struct("long long tv_sec, tv_nsec;"),
    epoll_data_t: "typedef union { void *ptr; int fd; uint32_t u32; uint64_t u64; } epoll_data_t;",
    epoll_event: ({ processor }) => (/86/.test(processor) ? packed(EPOLL_EVENT) : struct(EPOLL_EVENT)),
    inotify_event: struct("int wd; uint32_t mask, cookie, len; char name[];"),
    input_event: struct("unsigned long _time[2]; unsigned short type, code; int value;"),
    ethhdr: packed("unsigned char h_dest[6], h_source[6]; unsigned short h_proto;"),
    ether_header: packed("unsigned char ether_dhost[6], ether_shost[6]; unsigned short ether_type;"),
    "iphdr tcphdr": struct(bytes("20/4")),
    icmphdr: struct(bytes("8/4")),
    udphdr: struct("unsigned short source, dest, len, check;"),
    nlmsghdr: struct("uint32_t nlmsg_len; uint16_t nlmsg_type, nlmsg_flags; uint32_t nlmsg_seq, nlmsg_pid;"),
    nlattr: struct("uint16_t nla_len, nla_type;"),
    sockaddr_nl: struct("unsigned short nl_family, nl_pad; uint32_t nl_pid, nl_groups;"),
    sockaddr_ll: struct(`unsigned short sll_family, sll_protocol; int sll_ifindex; unsigned short sll_hatype;
      unsigned char sll_pkttype, sll_halen, sll_addr[8];`),
    sock_filter: struct("uint16_t code; uint8_t jt, jf; uint32_t k;"),
    sock_fprog: struct("unsigned short len; struct sock_filter *filter;"),
    js_event: struct("uint32_t time; int16_t value; uint8_t type, number;"),
    input_absinfo: struct("int32_t value, minimum, maximum, fuzz, flat, resolution;"),
    signalfd_siginfo: struct(opaque("uint64_t", 16)),
    io_uring_params: struct(opaque("uint64_t", 15)),
    iocb: struct(opaque("uint64_t", 8)),
    v4l2_capability: struct(bytes("104/4")),
    v4l2_format: sized(struct, { linux64: "208/8", linux32: "204/4" }),
    v4l2_buffer: sized(struct, { linux64: "88/8" }),
    ucred: struct("int pid; unsigned uid, gid;"),
    can_frame: struct("uint32_t can_id; unsigned char _length[4]; _Alignas(8) unsigned char data[8];"),
  }),
};
