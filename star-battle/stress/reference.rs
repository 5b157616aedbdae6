//! The rules as the statement words them, on a list of stars.

use std::io;

fn main() -> io::Result<()> {
    print!("{}", answer(&io::read_to_string(io::stdin())?));
    Ok(())
}

pub struct Star {
    pub row: i32,
    pub column: i32,
    pub region: i32,
}

pub fn stars(input: &str) -> Vec<Star> {
    let cells: Vec<u8> = input.split_whitespace().flat_map(str::bytes).collect();
    let (regions, marks) = cells.split_at(81);
    let mut stars = Vec::new();
    for (cell, (&region, &mark)) in (0..).zip(regions.iter().zip(marks)) {
        if mark == b'*' {
            stars.push(Star { row: cell / 9, column: cell % 9, region: i32::from(region - b'1') });
        }
    }
    stars
}

pub fn answer(input: &str) -> &'static str {
    let stars = stars(input);
    let count = |wanted: &dyn Fn(&Star) -> bool| stars.iter().filter(|star| wanted(star)).count();
    let two_in_each = (0..9).all(|index| {
        count(&|star| star.row == index) == 2
            && count(&|star| star.column == index) == 2
            && count(&|star| star.region == index) == 2
    });
    let each_is_alone = stars
        .iter()
        .all(|a| count(&|b| (a.row - b.row).abs() <= 1 && (a.column - b.column).abs() <= 1) == 1);
    if two_in_each && each_is_alone {
        "Valid\n"
    } else {
        "Invalid\n"
    }
}
