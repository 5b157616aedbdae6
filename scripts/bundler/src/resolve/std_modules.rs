//! The modules in std. A glob that imports one hides a dependency of the same name.
//!
//! ```text
//! use std::f64::*;
//! consts::PI          =>   std::f64::consts::PI, even beside a crate called `consts`
//! ```

use super::Graph;
use crate::NodeId;

/// Some modules, and those in each of them.
const MODULES: [(&str, &str); 8] = [
    (
        "std",
        "alloc any arch array ascii backtrace borrow boxed cell char clone cmp collections convert \
         default env error f32 f64 ffi fmt fs future hash hint i128 i16 i32 i64 i8 intrinsics io \
         isize iter marker mem net num ops option os panic path pin prelude primitive process ptr \
         rc result slice str string sync task thread time u128 u16 u32 u64 u8 usize vec",
    ),
    ("collections", "binary_heap btree_map btree_set hash_map hash_set linked_list vec_deque"),
    ("env f32 f64", "consts"),
    ("ffi", "c_str os_str"),
    ("io", "prelude"),
    ("sync", "atomic mpsc"),
    ("arch", "aarch64 x86 x86_64"),
    ("os", "fd linux raw unix windows"),
];

impl Graph<'_> {
    /// Whether a glob imports a module of std called `name`. `None` if that is not known.
    pub fn std_glob_has(&self, glob: NodeId, name: &str) -> Option<bool> {
        if self[glob].glob_source != Some(self.std()) {
            return None;
        }
        let has = |words: &str, word: &str| words.split(' ').any(|each| each == word);
        let is_in =
            |module| MODULES.iter().any(|(outer, inner)| has(outer, module) && has(inner, name));
        match self[glob].mentions[0].path[..] {
            _ if !MODULES.iter().any(|(_, inner)| has(inner, name)) => Some(false),
            ["std"] | ["", "std"] => Some(is_in("std")),
            ["std" | "core", module] | ["", "std" | "core", module] => Some(is_in(module)),
            // The variants of an enum, or std's prelude for `Read` and `Write`.
            [.., last] if last.starts_with(char::is_uppercase) || last == "prelude" => Some(false),
            _ => None,
        }
    }
}
