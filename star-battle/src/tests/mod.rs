#[allow(dead_code)] // Its `main` is not called here.
#[path = "../../stress/generator.rs"]
mod generator;
#[allow(dead_code)]
#[path = "../../stress/reference.rs"]
mod reference;
mod wrong_solutions;

use cp_io::{Reader, Writer};
use cp_rng::Rng;

use generator::Cell;

fn answer(input: &str) -> Result<String, String> {
    let mut output = Vec::new();
    let solved = super::solve(&mut Reader::new(input.as_bytes()), &mut Writer::new(&mut output));
    solved.map(|()| String::from_utf8(output).unwrap()).map_err(|error| error.to_string())
}

fn legal_grids() -> Vec<Vec<Cell>> {
    let mut grids = Vec::new();
    generator::search(&mut Vec::new(), &[0, 1, 2, 3, 4, 5, 6, 7, 8], (0, 0), &mut |stars| {
        grids.push(stars.to_vec());
        false
    });
    grids
}

/// The grid with one star removed, added, moved, or trading columns with another.
fn near_misses(rng: &mut Rng, stars: &[Cell]) -> [Vec<Cell>; 4] {
    let (first, second) = (rng.range(0..=17), rng.range(0..=17));
    let cell = (rng.range(0..=8), rng.range(0..=8));
    let mut misses = [(); 4].map(|()| stars.to_vec());
    misses[0].remove(first);
    misses[1].push(cell);
    misses[2][first] = cell;
    (misses[3][first].1, misses[3][second].1) = (stars[second].1, stars[first].1);
    misses
}

#[test]
fn accepts_all_664_legal_grids_and_agrees_with_the_reference_on_their_near_misses() {
    let mut rng = Rng::new(1);
    let grids = legal_grids();
    assert_eq!(grids.len(), 664);
    for stars in grids {
        let board = generator::regions(&mut rng, &stars, [2; 9]);
        assert_eq!(answer(&generator::render(&board, &stars)).unwrap(), "Valid\n");
        for miss in near_misses(&mut rng, &stars) {
            // A board made for the miss keeps the region rule from hiding the others.
            for board in [board, generator::regions(&mut rng, &miss, [2; 9])] {
                let input = generator::render(&board, &miss);
                assert_eq!(answer(&input).unwrap(), reference::answer(&input), "{input}");
            }
        }
    }
}

#[test]
fn a_malformed_row_is_an_error_and_not_invalid() {
    let board = "123456789\n".repeat(9);
    for (input, expected) in [
        ("12345678".into(), "1, column 1: expected 9 cells, found 8"),
        ("123456780".into(), "1, column 1: expected a region from 1 to 9 in this row, found '0'"),
        (board.clone() + "..........", "10, column 1: expected 9 cells, found 10"),
        (board.clone() + "....x....", "10, column 1: expected `*` or `.` in this row, found 'x'"),
        (board.clone() + ".......Ī", "10, column 1: expected `*` or `.` in this row, found 'Ī'"),
        (board, "10, column 1: expected String, found the end of the input"),
    ] {
        assert_eq!(answer(&input).unwrap_err(), format!("input line {expected}"));
    }
}
