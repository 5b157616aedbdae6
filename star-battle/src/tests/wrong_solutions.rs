//! The stored tests and the generator must each catch the usual wrong solutions.

use std::fs;

use cp_rng::Rng;

use super::reference::{self, Star};
use super::{answer, generator};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    IgnoresRows,
    IgnoresColumns,
    IgnoresRegions,
    AllowsFewerThanTwo,
    /// A touch whose second star is so many rows down and columns to the right.
    MissesDirection(i32, i32),
    MissesTouchesInRow(i32),
    MissesTouchesInColumn(i32),
    /// Cells this far apart in reading order are taken to touch, also past a row's end.
    WrapsAroundRows(i32),
}
use Mistake::*;

const MISTAKES: [Mistake; 15] = [
    IgnoresRows,
    IgnoresColumns,
    IgnoresRegions,
    AllowsFewerThanTwo,
    MissesDirection(0, 1),
    MissesDirection(1, 0),
    MissesDirection(1, 1),
    MissesDirection(1, -1),
    MissesTouchesInRow(0),
    MissesTouchesInRow(8),
    MissesTouchesInColumn(0),
    MissesTouchesInColumn(8),
    WrapsAroundRows(1),
    WrapsAroundRows(8),
    WrapsAroundRows(10),
];

fn answer_with(mistake: Option<Mistake>, input: &str) -> &'static str {
    let makes = |this| mistake == Some(this);
    let stars = reference::stars(input);
    let counts_fit = |group_of: fn(&Star) -> i32| {
        let count = |group| stars.iter().filter(|star| group_of(star) == group).count();
        (0..9).map(count).all(|count| count == 2 || count < 2 && makes(AllowsFewerThanTwo))
    };
    let touch = |a: &Star, b: &Star| {
        let (down, right) = (b.row - a.row, b.column - a.column);
        let missed = makes(MissesDirection(down, right))
            || down == 0 && makes(MissesTouchesInRow(a.row))
            || right == 0 && makes(MissesTouchesInColumn(a.column));
        down <= 1 && right.abs() <= 1 && !missed || makes(WrapsAroundRows(9 * down + right))
    };
    let valid = (makes(IgnoresRows) || counts_fit(|star| star.row))
        && (makes(IgnoresColumns) || counts_fit(|star| star.column))
        && (makes(IgnoresRegions) || counts_fit(|star| star.region))
        && !(0..stars.len()).any(|b| (0..b).any(|a| touch(&stars[a], &stars[b])));
    ["Invalid\n", "Valid\n"][usize::from(valid)]
}

fn assert_catches_every_mistake(cases: impl Iterator<Item = (String, String)>) {
    let mut uncaught = MISTAKES.to_vec();
    for (input, expected) in cases {
        assert_eq!(answer(&input).unwrap(), expected, "{input}");
        assert_eq!(reference::answer(&input), expected, "{input}");
        assert_eq!(answer_with(None, &input), expected, "{input}");
        uncaught.retain(|&mistake| answer_with(Some(mistake), &input) == expected);
    }
    assert_eq!(uncaught, []);
}

#[test]
fn the_stored_tests_catch_every_mistake() {
    let folder = fs::read_dir("../judge-data/star-battle").unwrap();
    let inputs = folder.map(|entry| entry.unwrap().path());
    let read = |path| fs::read_to_string(path).unwrap();
    assert_catches_every_mistake(
        inputs
            .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
            .map(|path| (read(path.clone()), read(path.with_extension("out")))),
    );
}

#[test]
fn the_first_runs_of_cargo_stress_catch_every_mistake() {
    let inputs = (0..200).map(|seed| generator::generate(&mut Rng::new(seed)));
    assert_catches_every_mistake(inputs.map(|input| {
        let expected = reference::answer(&input).to_owned();
        (input, expected)
    }));
}
