//! How much memory jobs may use.

use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

/// A number of bytes, written as `512MiB`, `2G` or `1000000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

impl FromStr for ByteSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a size such as 512MiB or 2GB";
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0).ok_or(EXPECTED)?;
        let unit = unit.to_ascii_lowercase();
        let unit = unit.strip_suffix('b').unwrap_or(&unit);
        let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000f64), |prefix| (prefix, 1024.0));
        let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix).ok_or(EXPECTED)?;
        Ok(Self(((number * base.powi(power as i32)) as u64).min(i64::MAX as u64)))
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        indicatif::HumanBytes(self.0).fmt(out)
    }
}

/// Four fifths of the memory that uploads leave, and at most three quarters of all. The rest is
/// for the cache and small jobs.
pub fn default_job_memory(uploads: ByteSize) -> ByteSize {
    let all = memory_limit();
    ByteSize((all.saturating_sub(uploads.0) / 5 * 4).clamp(all / 8, all / 4 * 3))
}

/// A quarter of the memory. A small container gives up to seven sixteenths, so that ten million
/// edges pass from 2 GiB up.
pub fn default_upload_memory() -> ByteSize {
    const TEN_MILLION_EDGES: u64 = 896 << 20;
    let all = memory_limit();
    ByteSize(TEN_MILLION_EDGES.clamp(all / 4, all / 16 * 7))
}

/// The container's or machine's memory.
fn memory_limit() -> u64 {
    /// For systems with no `/proc`.
    const ASSUMED: u64 = 8 << 30;
    container_limits().into_iter().chain(physical_memory()).min().unwrap_or(ASSUMED)
}

fn physical_memory() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = info.split_once("MemTotal:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

/// The limits of this process's control group and of those above it, in either version.
fn container_limits() -> Vec<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut limits = Vec::new();
    for (controller, mount, file) in [
        ("", "/sys/fs/cgroup", "memory.max"),
        ("", "/sys/fs/cgroup", "memory.high"),
        ("memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
    ] {
        // A line is `NUMBER:CONTROLLERS:/GROUP`, and version 2 names no controller.
        let mut lines = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/"));
        let group = lines
            .find(|(names, _)| names.split(',').any(|name| name == controller))
            .map_or("", |found| found.1);
        let limit = |group| fs::read_to_string(Path::new(mount).join(group).join(file)).ok();
        limits.extend(
            Path::new(group).ancestors().filter_map(|group| limit(group)?.trim().parse::<u64>().ok()),
        );
    }
    limits
}

/// glibc keeps what each thread frees for that thread, so work done in turn would add up.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and may be made from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// [`return_freed_memory`] does not reach the end of a thread's heap, and glibc lets what it keeps
/// there grow with the largest block ever freed, up to 64 MiB for each thread. Call this before any
/// thread starts.
pub fn limit_kept_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the calls take no pointer.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

#[cfg(test)]
mod tests {
    use super::ByteSize;

    #[test]
    fn sizes_parse_in_decimal_and_binary_units() {
        for (text, bytes) in [("17", 17), ("2kB", 2000), ("1.5 GiB", 3 << 29), ("512Mi", 512 << 20)] {
            assert_eq!(text.parse(), Ok(ByteSize(bytes)));
        }
        for text in ["", "GB", "-1", "3 parsecs"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }
}
