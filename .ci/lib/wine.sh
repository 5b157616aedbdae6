# shellcheck shell=bash
# Makes x86_64-pc-windows-msvc programs link and run on Debian 12, with no file of Microsoft's.
# Sourced after tools.sh.

: "${root:?}" "${tools:?}" "${scratch:?}"
sdk=$tools/wine-sdk
mingw=x86_64-w64-mingw32

export WINEPREFIX=$tools/wine-prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# With explorer.exe, rustc.exe hangs after linking, for as long as the linker's desktop runs.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=d;explorer.exe=d;winedbg.exe=d'

compile_c() {
    "$mingw-gcc" -O2 -Wall -Wextra -Werror "$@"
}

# A stand-in for the Windows SDK: MinGW's import libraries, and the little start-up code std needs.
make_sdk() (
    mkdir -p "$sdk"
    cd "$sdk" || exit
    local name
    for name in kernel32 ntdll userenv ws2_32 dbghelp advapi32 bcrypt; do
        cp "/usr/$mingw/lib/lib$name.a" "$name.lib"
    done
    compile_c -fno-asynchronous-unwind-tables -c "$root"/.ci/wine-sdk/{runtime,start}.c
    "$mingw-ar" x "$("$mingw-gcc" -print-libgcc-file-name)" _chkstk_ms.o

    printf 'LIBRARY ucrtbase.dll\nEXPORTS\n' >ucrt.def
    "$mingw-objdump" -p /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/ucrtbase.dll |
        sed -nE 's/^\t\[ *[0-9]+\] (_?_?[A-Za-z][A-Za-z0-9_]*)$/\1/p' |
        grep -E '^(mem|str|wcs|__CxxFrameHandler3|_CxxThrowException|_hypot|atexit|[a-z0-9]{3,9}$)' \
            >>ucrt.def
    rm -f msvcrt.lib
    "$mingw-dlltool" -d ucrt.def -l msvcrt.lib
    "$mingw-ar" rs msvcrt.lib runtime.o start.o _chkstk_ms.o
)

install_wine() {
    from_debian wine wine64 gcc-mingw-w64-x86-64-win32
    if [[ ! -e $WINEPREFIX/installed ]]; then
        rm -rf "$WINEPREFIX"
        mkdir -p "$WINEPREFIX"
        wine wineboot --init
        wine winecfg -v win10
        wineserver --wait
        touch "$WINEPREFIX/installed"
    fi
    make_sdk
    compile_c -shared "$root/.ci/wine-sdk/prng.c" \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

    # One server for the whole run: a program that starts while the last one is leaving can fail.
    wineserver --kill || true
    wineserver --wait
    wineserver --persistent
    trap 'wineserver --kill; rm -rf "$scratch"' EXIT
    # Wine's services start with the first program, and would hold its pipes open.
    wine cmd /c exit </dev/null >/dev/null 2>&1
}
