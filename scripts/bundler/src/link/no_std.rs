//! A bundle always has std. So where a `no_std` library gives floats or slices a method that std
//! has too, std's would win.
//!
//! ```text
//! impl Root for f64 { fn sqrt(self) .. }
//! x.sqrt()          =>   refused
//! Root::sqrt(x)     =>   Root::sqrt(x)
//! ```

use crate::resolve::Node;
use crate::syntax::{inner_attributes, ItemKind, Tokens};
use crate::{CrateId, Graph, NodeId, Refusal, Subset};

/// The methods of floats that `core` lacks, and those of slices that `alloc` adds.
const FLOAT_METHODS: &str = "floor ceil round round_ties_even trunc fract mul_add div_euclid \
    rem_euclid powi powf sqrt exp exp2 ln log log2 log10 cbrt hypot sin cos tan asin acos atan \
    atan2 sin_cos exp_m1 ln_1p sinh cosh tanh asinh acosh atanh abs signum copysign";
const SLICE_METHODS: &str =
    "sort sort_by sort_by_key sort_by_cached_key to_vec repeat concat join \
    replace replacen to_lowercase to_uppercase to_ascii_lowercase to_ascii_uppercase";

pub fn check(graph: &Graph, krate: CrateId, used: &Subset) -> Result<(), Refusal> {
    let root = &graph[krate.root()];
    let is_linked =
        |name| root.bindings(name).iter().any(|&id| graph[id].kind == ItemKind::ExternCrate);
    if is_linked("std") || !inner_attributes(root.tokens).any(|attribute| attribute.has("no_std")) {
        return Ok(());
    }
    let ids = graph.select(&|id| used.nodes[id] && graph[id].krate == krate);
    let nodes: Vec<&Node> = ids.iter().map(|&id| &graph[id]).collect();
    let is_implemented_for = |types: [&str; 2]| {
        nodes.iter().filter_map(|node| node.impl_header()).any(|header| {
            let name = header.type_head().last().map_or("", |last| last.text);
            types.contains(&name) || header.has_parameter(name)
        })
    };
    let mut methods = Vec::new();
    if is_implemented_for(["f32", "f64"]) {
        methods.extend(FLOAT_METHODS.split(' '));
    }
    if is_implemented_for(["[", "str"]) && !is_linked("alloc") {
        methods.extend(SLICE_METHODS.split(' '));
    }
    for call in nodes.iter().flat_map(|node| &node.mentions) {
        let is_trait = |&id: &NodeId| graph[id].kind == ItemKind::Trait;
        let is_by_scope = call.needs.iter().any(is_trait) && !call.targets.iter().any(is_trait);
        if let Some(name) = call.member().filter(|name| is_by_scope && methods.contains(name)) {
            let cause =
                format!("a bundle has std, whose `{name}` may win here; write `Trait::{name}(..)`");
            return Err(graph.refuse(krate, call.first().origin, &cause));
        }
    }
    Ok(())
}
