//! Safe wrappers for the calls of Linux and macOS that std does not offer.

use std::ffi::{c_int, c_long, c_ulong};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{ChildStdin, ExitStatus};
use std::time::Duration;

use crate::process::Usage;

pub const IS_LINUX: bool = cfg!(target_os = "linux");

pub const SIGHUP: c_int = 1;
pub const SIGINT: c_int = 2;
pub const SIGQUIT: c_int = 3;
pub const SIGILL: c_int = 4;
pub const SIGABRT: c_int = 6;
pub const SIGFPE: c_int = 8;
pub const SIGKILL: c_int = 9;
pub const SIGSEGV: c_int = 11;
pub const SIGTERM: c_int = 15;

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

mod c {
    use super::*;

    extern "C" {
        pub fn getrlimit(resource: c_int, limits: *mut [c_ulong; 2]) -> c_int;
        pub fn setrlimit(resource: c_int, limits: *const [c_ulong; 2]) -> c_int;
        pub fn kill(pid: c_int, signal: c_int) -> c_int;
        pub fn signal(signal: c_int, handler: usize) -> usize;
        pub fn flock(fd: c_int, operation: c_int) -> c_int;
        pub fn fcntl(fd: c_int, command: c_int, ...) -> c_int;
        pub fn waitid(kind: c_int, id: u32, info: *mut [u64; 16], options: c_int) -> c_int;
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
        #[cfg(target_os = "macos")]
        pub fn mach_timebase_info(ratio: *mut [u32; 2]) -> c_int;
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

/// Takes the lock on `file` unless another has it. A file system without locks never says so.
pub fn is_locked_elsewhere(file: &File) -> bool {
    const EXCLUSIVE: c_int = 2;
    const NO_WAITING: c_int = 4;
    // SAFETY: the call takes no pointer.
    let failed = unsafe { c::flock(file.as_raw_fd(), EXCLUSIVE | NO_WAITING) } != 0;
    failed && io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock
}

/// On Linux, gives a pipe the 1 MiB that judges give it.
pub fn widen_pipe(pipe: &ChildStdin) {
    const SET_PIPE_SIZE: c_int = 1031;
    const BYTES: c_int = 1 << 20;
    if IS_LINUX {
        // SAFETY: this command takes one number and no pointer.
        unsafe { c::fcntl(pipe.as_raw_fd(), SET_PIPE_SIZE, BYTES) };
    }
}

#[derive(Clone, Copy)]
pub enum Patience {
    Wait = 0,
    None = 1,
}

/// Whether a child has ended. It is left to be reaped.
pub fn has_ended(pid: c_int, patience: Patience) -> bool {
    const BY_PID: c_int = 1;
    const EXITED: c_int = 4;
    const NO_REAPING: c_int = if IS_LINUX { 0x0100_0000 } else { 0x20 };
    let options = EXITED | NO_REAPING | patience as c_int;
    let mut info = [0; 16];
    // SAFETY: `info` is as large and as aligned as `siginfo_t`.
    while unsafe { c::waitid(BY_PID, pid as u32, &mut info, options) } != 0 {
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return true;
        }
    }
    // It starts with the signal's number, which stays zero while the child runs.
    info[0] != 0
}

/// Waits for a child to end, and collects it.
pub fn reap(pid: c_int) -> io::Result<(ExitStatus, Usage)> {
    let (mut status, mut usage) = (0, ResourceUsage::default());
    // SAFETY: both pointers are to live values, and `usage` has the layout of `struct rusage`.
    if unsafe { c::wait4(pid, &mut status, 0, &mut usage) } == -1 {
        return Err(io::Error::last_os_error());
    }
    let duration =
        |time: &TimeValue| Duration::new(time.seconds as u64, 1000 * time.microseconds as u32);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let usage = Usage {
        cpu: usage.times.iter().map(duration).sum(),
        memory: unit * usage.max_resident as u64,
    };
    Ok((ExitStatus::from_raw(status), usage))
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

#[cfg(target_os = "linux")]
enum Setting {
    TicksPerSecond = 2,
    PageSize = 30,
}

#[cfg(target_os = "linux")]
fn setting(name: Setting) -> u64 {
    // SAFETY: the call takes no pointer.
    unsafe { c::sysconf(name as c_int) as u64 }
}

/// The resident memory of this process that no file backs.
#[cfg(target_os = "linux")]
pub fn own_private_memory() -> Option<u64> {
    let sizes = std::fs::read_to_string("/proc/self/statm").ok()?;
    let mut pages = sizes.split(' ').skip(1).map(str::parse::<u64>);
    let (resident, shared) = (pages.next()?.ok()?, pages.next()?.ok()?);
    Some(resident.saturating_sub(shared) * setting(Setting::PageSize))
}

#[cfg(not(target_os = "linux"))]
pub fn own_private_memory() -> Option<u64> {
    None
}

/// What a process has used so far, and whether it is running or waiting for a core or a disk.
/// Its descendants' work counts as its own, since it may be only a script that starts another.
#[cfg(target_os = "linux")]
pub fn sample(pid: c_int) -> Option<(Usage, bool)> {
    let (mut usage, mut is_runnable) = sample_alone(pid)?;
    let mut descendants = children_of_main_thread(pid);
    while let Some(descendant) = descendants.pop() {
        let (its_usage, it_is_runnable) = sample_alone(descendant).unwrap_or_default();
        usage.cpu += its_usage.cpu;
        is_runnable |= it_is_runnable;
        descendants.extend(children_of_main_thread(descendant));
    }
    Some((usage, is_runnable))
}

#[cfg(target_os = "linux")]
fn sample_alone(pid: c_int) -> Option<(Usage, bool)> {
    // Fields by their numbers in proc(5). The times include those of the reaped children.
    const STATE: usize = 3;
    const TIMES: [usize; 4] = [14, 15, 16, 17];
    const RESIDENT_PAGES: usize = 24;
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The name before them may hold spaces.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - STATE)?.parse::<u64>().ok();
    let ticks = TIMES.into_iter().map(field).sum::<Option<u64>>()?;
    let cpu = Duration::from_millis(1000 * ticks / setting(Setting::TicksPerSecond));
    let memory = field(RESIDENT_PAGES)? * setting(Setting::PageSize);
    Some((Usage { cpu, memory }, matches!(fields[0], "R" | "D")))
}

/// None on other systems than Linux.
pub fn children_of_main_thread(pid: c_int) -> Vec<c_int> {
    let list = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
    list.unwrap_or_default().split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// What a process has used so far. Whether it wants to run is not known.
#[cfg(target_os = "macos")]
pub fn sample(pid: c_int) -> Option<(Usage, bool)> {
    const USER_TIME: usize = 2;
    const SYSTEM_TIME: usize = 3;
    const RESIDENT_SIZE: usize = 8;
    let mut info = [0; 12];
    // SAFETY: `info` has the size and alignment of `struct rusage_info_v0`, which flavor 0 fills.
    if unsafe { c::proc_pid_rusage(pid, 0, &mut info) } != 0 {
        return None;
    }
    let mut nanoseconds_per_tick = [1; 2];
    // SAFETY: the array has the layout of `struct mach_timebase_info`.
    unsafe { c::mach_timebase_info(&mut nanoseconds_per_tick) };
    let [numerator, denominator] = nanoseconds_per_tick.map(u64::from);
    let cpu = Duration::from_nanos((info[USER_TIME] + info[SYSTEM_TIME]) * numerator / denominator);
    Some((Usage { cpu, memory: info[RESIDENT_SIZE] }, false))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn sample(_: c_int) -> Option<(Usage, bool)> {
    None
}
