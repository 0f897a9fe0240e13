import { Unresolved } from "../../model/certainty";
import { bytes, type Declarations, ENUM, HANDLE, type Library, type Platform, sized, typedef } from "./library";

/** Win32, COM and Direct3D, which Microsoft's SDK and MinGW declare alike. */

const WINDOWS_HEADER =
  /^(win(dows|def|base|user|nt|sock2?)|windowsx|wincrypt|ws2tcpip|basetsd|guiddef|minwindef|obj(base|idl)|unknwn|combaseapi|com(def|mctrl)|ole2|atl\w+|afx\w+|shl(obj|wapi)|shellapi|mmsystem|d3d\w*|dxgi\w*|d2d1\w*|dwrite\w*|wrl(\/\w+)?)\.h$/i;

const isOn: Library["isOn"] = ({ system }) => system === "windows";
const record = (members: string): string => `typedef struct { ${members} } $;`;

/** Visual Studio's projects choose a character set without naming its macro, so neither is taken for granted. */
function character({ setting }: Platform): string {
  if (setting("UNICODE") !== undefined) return typedef("WCHAR");
  if (setting("_MBCS") !== undefined) return typedef("char");
  throw new Unresolved("'TCHAR' follows the build's character set; define UNICODE or _MBCS");
}

const scalars = (): Declarations => ({
  "CHAR CCHAR": typedef("char"),
  INT8: typedef("signed char"),
  "BYTE UCHAR BOOLEAN UINT8": typedef("unsigned char"),
  "SHORT INT16 VARIANT_BOOL": typedef("short"),
  "WORD USHORT UINT16 ATOM LANGID WCHAR": typedef("unsigned short"),
  "INT BOOL INT32 LONG32": typedef("int"),
  "UINT UINT32 DWORD32 ULONG32 ALG_ID MMRESULT": typedef("unsigned"),
  "LONG HRESULT NTSTATUS": typedef("long"),
  "DWORD ULONG COLORREF LCID ACCESS_MASK": typedef("unsigned long"),
  "LONGLONG LONG64 INT64": typedef("long long"),
  "ULONGLONG ULONG64 UINT64 DWORD64 DWORDLONG D3D12_GPU_VIRTUAL_ADDRESS": typedef("unsigned long long"),
  FLOAT: typedef("float"),
  DOUBLE: typedef("double"),
  "INT_PTR LONG_PTR SSIZE_T LPARAM LRESULT": typedef("intptr_t"),
  "UINT_PTR ULONG_PTR DWORD_PTR SIZE_T WPARAM HCRYPTPROV HCRYPTHASH HCRYPTKEY": typedef("uintptr_t"),
  "HANDLE PVOID LPVOID HGLOBAL HLOCAL HGDIOBJ": typedef("void *"),
  LPCVOID: typedef("const void *"),
  "LPSTR PSTR PCHAR": typedef("char *"),
  "LPCSTR PCSTR": typedef("const char *"),
  "LPWSTR PWSTR PWCHAR BSTR": typedef("WCHAR *"),
  "LPCWSTR PCWSTR": typedef("const WCHAR *"),
  "LPBYTE PBYTE PUCHAR": typedef("unsigned char *"),
  "LPDWORD PDWORD PULONG": typedef("unsigned long *"),
  TCHAR: character,
  // What these point to follows `UNICODE`.
  "LPTSTR LPCTSTR": HANDLE,
  [`HWND HINSTANCE HMODULE HDC HGLRC HBITMAP HBRUSH HPEN HFONT HICON HCURSOR HMENU HMONITOR HKEY HHOOK HACCEL HRGN HPALETTE
    LPOVERLAPPED LPSECURITY_ATTRIBUTES LPCRITICAL_SECTION PHANDLE FARPROC WNDPROC LPTHREAD_START_ROUTINE`]: HANDLE,
});

const GUID = "typedef struct _GUID { unsigned long Data1; unsigned short Data2, Data3; unsigned char Data4[8]; } GUID;";

const structs = (): Declarations => ({
  "GUID _GUID": GUID,
  "IID CLSID UUID": typedef("GUID"),
  LUID: record("unsigned long LowPart; long HighPart;"),
  LARGE_INTEGER: "typedef union { struct { unsigned long LowPart; long HighPart; }; long long QuadPart; } $;",
  ULARGE_INTEGER: "typedef union { struct { unsigned long LowPart, HighPart; }; unsigned long long QuadPart; } $;",
  FILETIME: record("unsigned long dwLowDateTime, dwHighDateTime;"),
  SYSTEMTIME: record("unsigned short wYear, wMonth, wDayOfWeek, wDay, wHour, wMinute, wSecond, wMilliseconds;"),
  POINT: record("long x, y;"),
  SIZE: record("long cx, cy;"),
  "RECT D3D11_RECT D3D12_RECT": record("long left, top, right, bottom;"),
  COORD: record("short X, Y;"),
  RGBQUAD: record("unsigned char rgbBlue, rgbGreen, rgbRed, rgbReserved;"),
  LIST_ENTRY: record("void *Flink, *Blink;"),
  SECURITY_ATTRIBUTES: record("unsigned long nLength; void *lpSecurityDescriptor; int bInheritHandle;"),
  PROCESS_INFORMATION: record("void *hProcess, *hThread; unsigned long dwProcessId, dwThreadId;"),
  WSABUF: record("unsigned long len; char *buf;"),
  "SRWLOCK CONDITION_VARIABLE INIT_ONCE": record("void *Ptr;"),
  CRITICAL_SECTION: sized(record, { windows64: "40/8", windows32: "24/4" }),
  "OVERLAPPED WSAOVERLAPPED": sized(record, { windows64: "32/8", windows32: "20/4" }),
  WSADATA: sized(record, { windows64: "408/8", windows32: "400/4" }),
  "STARTUPINFO STARTUPINFOA STARTUPINFOW": sized(record, { windows64: "104/8", windows32: "68/4" }),
  MSG: sized(record, { windows64: "48/8", windows32: "28/4" }),
  "WNDCLASSEX WNDCLASSEXA WNDCLASSEXW": sized(record, { windows64: "80/8", windows32: "48/4" }),
  SYSTEM_INFO: sized(record, { windows64: "48/8", windows32: "36/4" }),
  VARIANT: sized(record, { windows64: "24/8", windows32: "16/8" }),
  WIN32_FIND_DATAA: record(bytes("320/4")),
  WIN32_FIND_DATAW: record(bytes("592/4")),
  WAVEFORMATEX: record(bytes("18/1")),
  CONSOLE_SCREEN_BUFFER_INFO: record(bytes("22/2")),
  BY_HANDLE_FILE_INFORMATION: record(bytes("52/4")),
  WINDOWPLACEMENT: record(bytes("44/4")),
  BITMAPINFOHEADER: record(bytes("40/4")),
  PIXELFORMATDESCRIPTOR: record(bytes("40/4")),
  "DXGI_FORMAT D3D_FEATURE_LEVEL D3D_PRIMITIVE_TOPOLOGY D3D12_RESOURCE_STATES D3D12_DESCRIPTOR_HEAP_TYPE D3D12_HEAP_TYPE D3D12_COMMAND_LIST_TYPE":
    ENUM,
  DXGI_SAMPLE_DESC: record("unsigned Count, Quality;"),
  "D3D11_VIEWPORT D3D12_VIEWPORT": record("float TopLeftX, TopLeftY, Width, Height, MinDepth, MaxDepth;"),
  D3D11_TEXTURE2D_DESC: record(bytes("44/4")),
  D3D11_BUFFER_DESC: record(bytes("24/4")),
  D3D12_RESOURCE_DESC: record(bytes("56/8")),
  D3D12_CPU_DESCRIPTOR_HANDLE: record("size_t ptr;"),
  D3D12_GPU_DESCRIPTOR_HANDLE: record("unsigned long long ptr;"),
  D3D12_VERTEX_BUFFER_VIEW: record("unsigned long long BufferLocation; unsigned SizeInBytes, StrideInBytes;"),
  D3D12_DRAW_ARGUMENTS: record(
    "unsigned VertexCountPerInstance, InstanceCount, StartVertexLocation, StartInstanceLocation;",
  ),
  D3D12_DRAW_INDEXED_ARGUMENTS: record(
    "unsigned IndexCountPerInstance, InstanceCount, StartIndexLocation; int BaseVertexLocation; unsigned StartInstanceLocation;",
  ),
  D3D12_DISPATCH_ARGUMENTS: record("unsigned ThreadGroupCountX, ThreadGroupCountY, ThreadGroupCountZ;"),
  D3D12_RAYTRACING_AABB: record("float MinX, MinY, MinZ, MaxX, MaxY, MaxZ;"),
  D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT: "enum { $ = 256 };",
  D3D12_INDEX_BUFFER_VIEW: record("unsigned long long BufferLocation; unsigned SizeInBytes; DXGI_FORMAT Format;"),
  IUnknown: ({ isCpp }) => (isCpp ? "struct $ { virtual unsigned long AddRef() = 0; };" : undefined),
});

export const win32: Library = {
  namespace: "",
  isOn,
  header: WINDOWS_HEADER,
  declarations: () => ({ ...scalars(), ...structs() }),
};

export const comPointers: Library = {
  namespace: "Microsoft::WRL::",
  isOn,
  header: /^wrl(\/\w+)?\.h$/,
  declarations: () => ({ ComPtr: "template <class _Tp> class $ { public: $(); protected: _Tp *ptr_; };" }),
};
