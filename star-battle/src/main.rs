//! Star Battle Puzzle, NTUCPC Online Judge 867: <https://oj.ntucpc.org/problems/867>
//!
//! Is a 9 by 9 grid of stars a solution of its board? Count the stars of each row, column and
//! region. Two stars touch exactly when some 2 by 2 block holds both. O(cells).

use cp_io::{Reader, Result, Writer};

const SIZE: usize = 9;
const STARS_EACH: usize = 2;
const STAR: u8 = b'*';

type Grid = [[u8; SIZE]; SIZE];

fn main() {
    cp_io::run(solve);
}

fn solve(input: &mut Reader, output: &mut Writer) -> Result<()> {
    let regions = read_grid(input, b"123456789", "a region from 1 to 9")?;
    let marks = read_grid(input, b"*.", "`*` or `.`")?;
    let valid = has_two_stars_in_each(&marks, |row, _| row)
        && has_two_stars_in_each(&marks, |_, column| column)
        && has_two_stars_in_each(&marks, |row, column| usize::from(regions[row][column] - b'1'))
        && !has_touching_stars(&marks);
    output.line(if valid { "Valid" } else { "Invalid" });
    Ok(())
}

fn read_grid(input: &mut Reader, alphabet: &[u8], expected: &str) -> Result<Grid> {
    let mut grid = [[0; SIZE]; SIZE];
    for row in &mut grid {
        let text: String = input.read()?;
        let is_foreign = |&cell: &char| !cell.is_ascii() || !alphabet.contains(&(cell as u8));
        if let Some(cell) = text.chars().find(is_foreign) {
            return Err(input.error(format!("expected {expected} in this row, found {cell:?}")));
        }
        if text.len() != SIZE {
            return Err(input.error(format!("expected {SIZE} cells, found {}", text.len())));
        }
        row.copy_from_slice(text.as_bytes());
    }
    Ok(grid)
}

fn has_two_stars_in_each(marks: &Grid, group_of: impl Fn(usize, usize) -> usize) -> bool {
    let mut stars = [0; SIZE];
    for (row, cells) in marks.iter().enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            stars[group_of(row, column)] += usize::from(cell == STAR);
        }
    }
    stars == [STARS_EACH; SIZE]
}

fn has_touching_stars(marks: &Grid) -> bool {
    marks.windows(2).any(|rows| {
        (0..SIZE - 1).any(|left| {
            let block = rows.iter().flat_map(|row| &row[left..left + 2]);
            block.filter(|&&cell| cell == STAR).count() > 1
        })
    })
}

#[cfg(test)]
mod tests;
