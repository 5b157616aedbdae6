//! Cargo's graph of packages: which of them one file cannot hold, and how the solution got there.

use cp_toolchain::Unit;

use crate::error::{Cause, Fault, Refusal, Remedy};
use crate::syntax::{keep, Origin};

/// The solution's place among the units.
pub const SOLUTION: usize = 0;

pub fn goes_into_bundle(unit: &Unit) -> bool {
    !unit.is_provided && !is_obstacle(unit)
}

pub fn is_obstacle(unit: &Unit) -> bool {
    !unit.is_provided && (unit.is_proc_macro || unit.has_build_script)
}

pub fn manifest(unit: &Unit) -> Origin {
    Origin { file: keep(unit.manifest.display().to_string()), line: 0 }
}

/// The refusal of the crate at `index`, with the shortest chain of dependencies that leads to it.
pub fn refusal(units: &[Unit], index: usize, (place, cause): Fault) -> Refusal {
    let dependencies = |user: usize| units[user].dependencies.iter().map(|each| each.1).collect();
    let chain = shortest_way(SOLUTION, &dependencies, &|reached| reached == index);
    Refusal { chain: packages(units, &chain.unwrap_or(vec![index])), place, cause }
}

/// The refusal of the procedural macro, or the crate with a build script, that ends `chain`.
pub fn refuse_obstacle(units: &[Unit], chain: &[usize]) -> Refusal {
    let obstacle = &units[chain[chain.len() - 1]];
    let from_registry = chain.iter().find(|&&link| units[link].is_from_registry);
    let features = chain.windows(2).find_map(|pair| {
        let (user, used) = (&units[pair[0]], &units[pair[1]]);
        let (_, features) =
            user.enabling_features.iter().find(|(each, _)| *each == used.package)?;
        Some((user.package.clone(), features.clone()))
    });
    let providable = from_registry.or(chain.get(1)).map(|&link| units[link].package.clone());
    let remedy = Box::new(Remedy { can_edit: !obstacle.is_from_registry, features, providable });
    let cause = if obstacle.is_proc_macro {
        Cause::ProceduralMacro(remedy)
    } else {
        Cause::BuildScript(remedy)
    };
    Refusal { chain: packages(units, chain), place: manifest(obstacle), cause }
}

fn packages(units: &[Unit], chain: &[usize]) -> Vec<String> {
    chain.iter().map(|&link| units[link].package.clone()).collect()
}

/// From `start` to the nearest crate that is a goal, with both ends.
pub fn shortest_way(
    start: usize,
    next: &dyn Fn(usize) -> Vec<usize>,
    is_goal: &dyn Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    let mut ways = vec![vec![start]];
    let mut seen = vec![start];
    let mut index = 0;
    while !is_goal(*seen.get(index)?) {
        for reached in next(seen[index]) {
            if !seen.contains(&reached) {
                seen.push(reached);
                ways.push([&ways[index][..], &[reached]].concat());
            }
        }
        index += 1;
    }
    Some(ways.swap_remove(index))
}
