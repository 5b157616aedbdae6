//! Safe wrappers for the calls of Linux and macOS that std does not offer.

use std::ffi::{c_int, c_long, c_short, c_ulong};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::Usage;

pub const IS_LINUX: bool = cfg!(target_os = "linux");

pub const SIGHUP: c_int = 1;
pub const SIGINT: c_int = 2;
pub const SIGQUIT: c_int = 3;
pub const SIGKILL: c_int = 9;
pub const SIGSEGV: c_int = 11;
pub const SIGTERM: c_int = 15;
pub const SIGCHLD: c_int = if IS_LINUX { 17 } else { 20 };

#[derive(Clone, Copy)]
pub enum Resource {
    CpuSeconds = 0,
    FileSize = 1,
    Stack = 3,
    CoreSize = 4,
    /// By Linux's number; macOS does not enforce its own.
    AddressSpace = 9,
}

#[repr(C)]
struct PollFd {
    fd: RawFd,
    events: c_short,
    returned: c_short,
}

#[repr(C)]
#[derive(Default)]
struct TimeValue {
    seconds: c_long,
    #[cfg(target_os = "macos")]
    microseconds: c_int,
    #[cfg(not(target_os = "macos"))]
    microseconds: c_long,
}

#[repr(C)]
#[derive(Default)]
struct ResourceUsage {
    times: [TimeValue; 2],
    max_resident: c_long,
    others: [c_long; 13],
}

#[cfg(target_os = "linux")]
type PollCount = c_ulong;
#[cfg(not(target_os = "linux"))]
type PollCount = std::ffi::c_uint;

mod c {
    use super::*;

    extern "C" {
        pub fn getrlimit(resource: c_int, limits: *mut [c_ulong; 2]) -> c_int;
        pub fn setrlimit(resource: c_int, limits: *const [c_ulong; 2]) -> c_int;
        pub fn kill(pid: c_int, signal: c_int) -> c_int;
        pub fn signal(signal: c_int, handler: usize) -> usize;
        pub(super) fn poll(fds: *mut PollFd, count: PollCount, milliseconds: c_int) -> c_int;
        pub(super) fn wait4(
            pid: c_int,
            status: *mut c_int,
            options: c_int,
            usage: *mut ResourceUsage,
        ) -> c_int;
        #[cfg(target_os = "linux")]
        pub fn prctl(option: c_int, ...) -> c_int;
        #[cfg(target_os = "linux")]
        pub fn sysconf(name: c_int) -> c_long;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        pub fn malloc_trim(pad: usize) -> c_int;
        #[cfg(target_os = "macos")]
        pub fn proc_pid_rusage(pid: c_int, flavor: c_int, info: *mut [u64; 12]) -> c_int;
    }
}

/// The most that `set_limit` can grant.
pub fn hard_limit(resource: Resource) -> u64 {
    let mut limits = [c_ulong::MAX; 2];
    // SAFETY: `limits` has the layout of `struct rlimit`.
    unsafe { c::getrlimit(resource as c_int, &mut limits) };
    limits[1] as _
}

/// Safe between `fork` and `exec`.
pub fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let value = wanted.min(hard_limit(resource)) as c_ulong;
    // SAFETY: the array has the layout of `struct rlimit`.
    match unsafe { c::setrlimit(resource as c_int, &[value; 2]) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Kills a process, or with a negative id its group.
pub fn kill(pid: c_int) {
    // SAFETY: the call takes no pointer.
    unsafe { c::kill(pid, SIGKILL) };
}

/// `handler` may only do what is safe in a signal handler. Returns whether it was being ignored.
pub fn handle(signal: c_int, handler: Option<extern "C" fn(c_int)>) -> bool {
    const IGNORE: usize = 1;
    // SAFETY: the handler is `SIG_IGN`, or a function of the right type.
    unsafe { c::signal(signal, handler.map_or(IGNORE, |handler| handler as usize)) == IGNORE }
}

/// Which descriptors can be read without blocking. Negative ones are passed over.
pub fn poll<const N: usize>(fds: [RawFd; N], timeout: Duration) -> [bool; N] {
    const READABLE: c_short = 1;
    let mut fds = fds.map(|fd| PollFd { fd, events: READABLE, returned: 0 });
    // SAFETY: the pointer and the count describe `fds`.
    while unsafe { c::poll(fds.as_mut_ptr(), N as PollCount, timeout.as_millis() as c_int) } < 0 {
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return [false; N];
        }
    }
    fds.map(|fd| fd.returned != 0)
}

/// Collects a child that has ended. With `block`, waits for that.
pub fn reap(pid: c_int, block: bool) -> io::Result<Option<(ExitStatus, Usage)>> {
    const NO_HANG: c_int = 1;
    let (mut status, mut usage) = (0, ResourceUsage::default());
    // SAFETY: both pointers are to live values, and `usage` has the layout of `struct rusage`.
    match unsafe { c::wait4(pid, &mut status, if block { 0 } else { NO_HANG }, &mut usage) } {
        -1 => return Err(io::Error::last_os_error()),
        0 => return Ok(None),
        _ => {}
    }
    let duration =
        |time: &TimeValue| Duration::new(time.seconds as u64, 1000 * time.microseconds as u32);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let usage = Usage {
        cpu: usage.times.iter().map(duration).sum(),
        memory: unit * usage.max_resident as u64,
    };
    Ok(Some((ExitStatus::from_raw(status), usage)))
}

#[derive(Clone, Copy)]
pub enum LinuxOption {
    SignalOnParentsDeath = 1,
    AdoptOrphans = 36,
}

/// Does nothing on other systems. Safe between `fork` and `exec`.
pub fn set_linux_option(_option: LinuxOption, _value: c_int) {
    #[cfg(target_os = "linux")]
    // SAFETY: both options take one number and no pointer.
    unsafe {
        c::prctl(_option as c_int, _value as c_ulong);
    }
}

/// Hands freed memory back, since a child's peak size starts at its parent's size.
pub fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer.
    unsafe {
        c::malloc_trim(0);
    }
}

/// What a running process has used so far.
#[cfg(target_os = "linux")]
pub fn usage_now(pid: c_int) -> Option<Usage> {
    const CLOCK_TICKS: c_int = 2;
    const PAGE_SIZE: c_int = 30;
    // SAFETY: the call takes no pointer.
    let [ticks, page] = [CLOCK_TICKS, PAGE_SIZE].map(|name| unsafe { c::sysconf(name) } as u64);
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // By their numbers in proc(5); the name, which may hold spaces, is the second.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let cpu = Duration::from_millis(1000 * (field(14)? + field(15)?) / ticks);
    Some(Usage { cpu, memory: page * field(24)? })
}

/// Memory only: the CPU limit of the kernel stops a program that runs on.
#[cfg(target_os = "macos")]
pub fn usage_now(pid: c_int) -> Option<Usage> {
    const RESIDENT_SIZE: usize = 8;
    let mut info = [0; 12];
    // SAFETY: `info` has the size and alignment of `struct rusage_info_v0`, which flavor 0 fills.
    let failed = unsafe { c::proc_pid_rusage(pid, 0, &mut info) } != 0;
    (!failed).then_some(Usage { cpu: Duration::ZERO, memory: info[RESIDENT_SIZE] })
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn usage_now(_: c_int) -> Option<Usage> {
    None
}
