//! The stored tests and the generator must each catch the usual wrong solutions.

use std::fs;

use cp_rng::Rng;

use super::{answer, generator, reference};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    AllowsALetterTwice,
    OverwritesAWedge,
    OverwritesAfterWholeTurns,
    TurnsTheOtherWay,
    TakesUnknownForALetter,
    AddsTheSizeOnlyOnce,
    ReadsOneDigitOfSteps,
    HasRoomFor25Spins,
    SkipsTheFirstSpin,
    SkipsTheLastSpin,
    TrustsTheLastSpin,
    PrintsFromTheSecondWedge,
    OmitsTheLastWedge,
    MissesARepeatOnTheFirstWedge,
    MissesARepeatOnTheLastWedge,
    MissesARepeatOf(char),
}
use Mistake::*;

const MISTAKES: [Mistake; 17] = [
    AllowsALetterTwice,
    OverwritesAWedge,
    OverwritesAfterWholeTurns,
    TurnsTheOtherWay,
    TakesUnknownForALetter,
    AddsTheSizeOnlyOnce,
    ReadsOneDigitOfSteps,
    HasRoomFor25Spins,
    SkipsTheFirstSpin,
    SkipsTheLastSpin,
    TrustsTheLastSpin,
    PrintsFromTheSecondWedge,
    OmitsTheLastWedge,
    MissesARepeatOnTheFirstWedge,
    MissesARepeatOnTheLastWedge,
    MissesARepeatOf('A'),
    MissesARepeatOf('Z'),
];

/// `None` stands for a crash.
fn answer_with(mistake: Option<Mistake>, input: &str) -> Option<String> {
    let makes = |this| mistake == Some(this);
    let (size, mut spins) = reference::parse(input);
    spins.truncate(if makes(HasRoomFor25Spins) { 25 } else { usize::MAX });
    spins.truncate(spins.len() - usize::from(makes(SkipsTheLastSpin)));

    let mut wheel = vec!['?'; size];
    let mut pointer = 0;
    let first = usize::from(makes(SkipsTheFirstSpin));
    for (index, &(mut steps, letter)) in spins.iter().enumerate().skip(first) {
        while makes(ReadsOneDigitOfSteps) && steps > 9 {
            steps /= 10;
        }
        if makes(AddsTheSizeOnlyOnce) && steps > (pointer + size) as u64 {
            return None;
        }
        let steps = (steps % size as u64) as usize;
        pointer = (pointer + if makes(TurnsTheOtherWay) { steps } else { size - steps }) % size;
        let overwrites = makes(OverwritesAWedge)
            || makes(OverwritesAfterWholeTurns) && steps == 0
            || makes(TrustsTheLastSpin) && index + 1 == spins.len();
        if !overwrites && !['?', letter].contains(&wheel[pointer]) {
            return Some("!\n".into());
        }
        wheel[pointer] = letter;
    }

    wheel.rotate_left((pointer + usize::from(makes(PrintsFromTheSecondWedge))) % size);
    let checked = usize::from(makes(MissesARepeatOnTheFirstWedge))
        ..size - usize::from(makes(MissesARepeatOnTheLastWedge));
    let is_repeated = |letter| wheel[checked.clone()].iter().filter(|&&w| w == letter).count() > 1;
    let mut letters = ('A'..='Z').chain(makes(TakesUnknownForALetter).then_some('?'));
    if !makes(AllowsALetterTwice)
        && letters.any(|letter| !makes(MissesARepeatOf(letter)) && is_repeated(letter))
    {
        return Some("!\n".into());
    }
    wheel.truncate(size - usize::from(makes(OmitsTheLastWedge)));
    Some(wheel.into_iter().chain(['\n']).collect())
}

fn uncaught_by(inputs: Vec<String>) -> Vec<Mistake> {
    let mut uncaught = MISTAKES.to_vec();
    for input in inputs {
        let expected = Some(reference::answer(&input));
        assert_eq!(answer(&input).ok(), expected, "{input}");
        assert_eq!(answer_with(None, &input), expected, "{input}");
        uncaught.retain(|&mistake| answer_with(Some(mistake), &input) == expected);
    }
    uncaught
}

#[test]
fn the_stored_tests_catch_every_mistake() {
    let mut inputs = Vec::new();
    for entry in fs::read_dir("../judge-data/wheel-of-fortune").unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("in".as_ref()) {
            let input = fs::read_to_string(&path).unwrap();
            let stored = fs::read_to_string(path.with_extension("out")).unwrap();
            assert_eq!(stored, reference::answer(&input), "{path:?}");
            inputs.push(input);
        }
    }
    assert_eq!(uncaught_by(inputs), []);
}

#[test]
fn the_default_runs_of_cargo_stress_catch_every_mistake() {
    let generate = |run| generator::generate(&mut Rng::new(run), 1 + run as usize / 10);
    assert_eq!(uncaught_by((0..1000).map(generate).collect()), []);
}
