//! What is known of the online judges. `docs/platforms.md` says how each fact is known.

use cp_compare::Split;

pub struct Site {
    pub name: &'static str,
    /// Their subdomains count too.
    hosts: &'static [&'static str],
    /// The middle number of its compiler's version: 89 for Rust 1.89.
    pub rust: Option<u32>,
    /// Those that it offers. Empty if that is not known.
    pub editions: &'static [u16],
    pub source_bytes: u64,
    /// `None` if only the memory limit bounds it.
    pub stack_mib: Option<u64>,
    pub output_mib: u64,
    pub memory: Memory,
    pub allows_threads: bool,
    pub split: Split,
    pub ignore_case: bool,
}

/// What counts against the memory limit.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Resident,
    /// All that is allocated, touched or not, but for threads' stacks.
    Committed,
    /// All that is mapped, with this much to spare.
    AddressSpace {
        spare_mib: u64,
    },
}

/// For a problem of no known site, and for all that is not known of a site.
pub const DEFAULT: Site = Site {
    name: "",
    hosts: &[],
    rust: None,
    editions: &[],
    source_bytes: 65_535,
    stack_mib: None,
    output_mib: 64,
    memory: Memory::Resident,
    allows_threads: true,
    split: Split::Lines,
    ignore_case: false,
};

pub const SITES: &[Site] = &[
    Site { name: "atcoder", hosts: &["atcoder.jp"], rust: Some(89), editions: &[2024], ..DEFAULT },
    Site { name: "codechef", hosts: &["codechef.com"], source_bytes: 50_000, ..DEFAULT },
    Site {
        name: "codeforces",
        hosts: &["codeforces.com", "codeforc.es"],
        rust: Some(89),
        editions: &[2021, 2024],
        stack_mib: Some(256),
        memory: Memory::Committed,
        ..DEFAULT
    },
    Site {
        name: "dmoj",
        hosts: &["dmoj.ca"],
        editions: &[2021],
        source_bytes: 65_536,
        memory: Memory::AddressSpace { spare_mib: 64 },
        allows_threads: false,
        split: Split::TokensInLines,
        ..DEFAULT
    },
    Site {
        name: "kattis",
        hosts: &["kattis.com"],
        editions: &[2021],
        source_bytes: 128 << 10,
        output_mib: 8,
        memory: Memory::AddressSpace { spare_mib: 0 },
        split: Split::Tokens,
        ignore_case: true,
        ..DEFAULT
    },
    Site {
        name: "luogu",
        hosts: &["luogu.com.cn", "luogu.com"],
        rust: Some(88),
        editions: &[2024],
        ..DEFAULT
    },
    Site {
        name: "ntucpc",
        hosts: &["oj.ntucpc.org"],
        rust: Some(75),
        editions: &[2021],
        source_bytes: 5_000_000,
        allows_threads: false,
        ..DEFAULT
    },
    Site {
        name: "yosupo",
        hosts: &["judge.yosupo.jp"],
        rust: Some(94),
        editions: &[2024],
        source_bytes: 1 << 20,
        ..DEFAULT
    },
];

impl Site {
    pub fn named(name: &str) -> Option<&'static Self> {
        SITES.iter().find(|site| site.name == name)
    }

    pub fn of_url(url: &str) -> Option<&'static Self> {
        let host = format!(".{}", cp_companion::host_of(url));
        SITES.iter().find(|site| site.hosts.iter().any(|own| host.ends_with(&format!(".{own}"))))
    }

    /// A package's `own` edition if the site offers that, else the nearest that it does.
    pub fn edition_for(&self, own: u16) -> u16 {
        self.editions.iter().copied().min_by_key(|offered| offered.abs_diff(own)).unwrap_or(own)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_site_is_known_by_its_host_and_by_nothing_else() {
        for (url, name) in [
            ("https://m1.codeforces.com/contest/1/problem/A", Some("codeforces")),
            ("HTTP://Codeforc.es:443?x", Some("codeforces")),
            (" open.kattis.com/problems/ads ", Some("kattis")),
            ("https://www.luogu.com.cn/problem/P1001", Some("luogu")),
            ("https://notatcoder.jp/atcoder.jp", None),
            ("https://atcoder.jp.example.org", None),
            ("https://atcoder.jp@example.org", None),
        ] {
            assert_eq!(super::Site::of_url(url).map(|site| site.name), name, "{url}");
        }
    }
}
