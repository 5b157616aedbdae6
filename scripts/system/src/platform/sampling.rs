//! Looks at a running process, on Linux and macOS.

use std::ffi::c_int;
use std::time::Duration;

use crate::process::Usage;

mod c {
    use std::ffi::c_int;

    extern "C" {
        #[cfg(target_os = "linux")]
        pub fn sysconf(name: c_int) -> std::ffi::c_long;
        #[cfg(target_os = "macos")]
        pub fn proc_pid_rusage(pid: c_int, flavor: c_int, info: *mut [u64; 12]) -> c_int;
        #[cfg(target_os = "macos")]
        pub fn mach_timebase_info(ratio: *mut [u32; 2]) -> c_int;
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

#[cfg(target_os = "macos")]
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

/// None on macOS.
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

/// The hard limit on a process's CPU time, on Linux.
pub fn cpu_seconds_allowed(pid: c_int) -> Option<u64> {
    let limits = std::fs::read_to_string(format!("/proc/{pid}/limits")).ok()?;
    limits.split_once("Max cpu time")?.1.split_whitespace().nth(1)?.parse().ok()
}
