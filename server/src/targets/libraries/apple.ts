import { bytes, HANDLE, type Library, struct, typedef } from "./library";

/** Mach, kqueue, and Apple's locks and queues. */
export const apple: Library = {
  namespace: "",
  isOn: ({ system }) => system === "macos",
  declarations: () => ({
    "natural_t mach_port_t semaphore_t task_t thread_act_t": typedef("unsigned"),
    kern_return_t: typedef("int"),
    mach_timebase_info_data_t: "typedef struct { uint32_t numer, denom; } $;",
    os_unfair_lock: "typedef struct { uint32_t _state; } $;",
    "dispatch_queue_t dispatch_semaphore_t dispatch_group_t dispatch_source_t": HANDLE,
    dispatch_once_t: typedef("long"),
    kevent: struct(bytes("32/4")),
  }),
};
