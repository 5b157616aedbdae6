//! The same few operations for each kind of system.

// The numbers of calls, limits and flags differ even between Linux's processors.
#[cfg(not(any(
    windows,
    target_os = "macos",
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))
)))]
compile_error!("cp-scripts supports only Windows, macOS, and Linux on x86-64 or aarch64");

#[cfg(unix)]
mod posix;
#[cfg(unix)]
mod sampling;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
