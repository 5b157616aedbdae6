/* The symbols of Microsoft's C runtime that Rust's std links to, and ucrtbase.dll does not have. */
#include <windows.h>

#define IN_SECTION(name) __attribute__((section(name), used))

BOOL _DllMainCRTStartup(void) { return 1; }
int _fltused;

/* Thread-local storage. The linker sorts sections by name, so these pairs enclose the rest. */
ULONG _tls_index;
IN_SECTION(".tls") char _tls_start = 0;
IN_SECTION(".tls$ZZZ") char _tls_end = 0;
IN_SECTION(".CRT$XLA") const PIMAGE_TLS_CALLBACK __xl_a = 0;
IN_SECTION(".CRT$XLZ") const PIMAGE_TLS_CALLBACK __xl_z = 0;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&_tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&_tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&__xl_a + 1),
};

/* A panic refers to the table of C++'s type_info. The stack probe is MinGW's. */
__asm__(".data\n.globl \"??_7type_info@@6B@\"\n\"??_7type_info@@6B@\": .quad 0\n"
        ".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
