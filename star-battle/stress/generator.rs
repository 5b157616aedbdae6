//! Prints a puzzle that is valid or breaks one rule only. A random grid breaks several at once,
//! which hides a missing check. Every puzzle is 9 by 9, so SIZE plays no part.

use cp_rng::Rng;

/// A row and a column.
pub type Cell = (i32, i32);

fn main() {
    print!("{}", generate(&mut Rng::from_args().0));
}

pub fn generate(rng: &mut Rng) -> String {
    let kind = rng.range(0..=11);
    let mut stars = if kind < 6 { grid_with_one_touch(rng) } else { legal_grid(rng) };
    let mut quotas = [2; 9];
    match kind {
        6 => slide_a_star(rng, &mut stars, |(_, column), row| (row, column)),
        7 => slide_a_star(rng, &mut stars, |(row, _), column| (row, column)),
        8 => quotas[..2].copy_from_slice(&[1, 3]),
        9 => {
            stars.remove(rng.range(0..=17));
            quotas[0] = 1;
        }
        _ => {}
    }
    rng.shuffle(&mut quotas);
    render(&regions(rng, &stars, quotas), &stars)
}

pub fn render(regions: &[[u8; 9]; 9], stars: &[Cell]) -> String {
    let mut marks = [[b'.'; 9]; 9];
    for &(row, column) in stars {
        marks[row as usize][column as usize] = b'*';
    }
    regions.iter().chain(&marks).map(|row| row.escape_ascii().to_string() + "\n").collect()
}

fn cells() -> impl Iterator<Item = Cell> {
    (0..81).map(|cell| (cell / 9, cell % 9))
}

fn is_free(stars: &[Cell], (row, column): Cell) -> bool {
    stars.iter().all(|star| (star.0 - row).abs() > 1 || (star.1 - column).abs() > 1)
}

/// Adds free cells from `from` on, until every row and column has two stars. It offers each such
/// grid to `accept`, trying columns in the given order, and stops at the first that is accepted.
pub fn search(
    stars: &mut Vec<Cell>,
    columns: &[i32; 9],
    from: (i32, usize),
    accept: &mut dyn FnMut(&[Cell]) -> bool,
) -> bool {
    let (row, first) = from;
    if row == 9 {
        return accept(stars);
    }
    if stars.iter().filter(|star| star.0 == row).count() == 2 {
        return search(stars, columns, (row + 1, 0), accept);
    }
    for (index, &column) in columns.iter().enumerate().skip(first) {
        if is_free(stars, (row, column)) && stars.iter().filter(|s| s.1 == column).count() < 2 {
            stars.push((row, column));
            if search(stars, columns, (row, index + 1), accept) {
                return true;
            }
            stars.pop();
        }
    }
    false
}

fn complete(rng: &mut Rng, mut stars: Vec<Cell>) -> Option<Vec<Cell>> {
    let mut columns = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    rng.shuffle(&mut columns);
    search(&mut stars, &columns, (0, 0), &mut |_| true).then_some(stars)
}

fn legal_grid(rng: &mut Rng) -> Vec<Cell> {
    loop {
        let planted = (rng.range(0..=8), rng.range(0..=8));
        if let Some(stars) = complete(rng, vec![planted]) {
            return stars;
        }
    }
}

/// The touch is often at an edge, where loops tend to stop short.
fn grid_with_one_touch(rng: &mut Rng) -> Vec<Cell> {
    let place = |rng: &mut Rng, step: i32| {
        let anywhere = rng.range(0..=8 - step);
        *rng.pick(&[0, 8 - step, anywhere, anywhere])
    };
    loop {
        let (down, across) = *rng.pick(&[(0, 1), (1, 0), (1, 1)]);
        let (row, column) = (place(rng, down), place(rng, across));
        let mirror = rng.range(0..=across);
        let pair = vec![(row, column + mirror), (row + down, column + across - mirror)];
        if let Some(stars) = complete(rng, pair) {
            return stars;
        }
    }
}

/// Moves one star along its row or column to a free cell, if any star has such a move.
fn slide_a_star(rng: &mut Rng, stars: &mut Vec<Cell>, slide: fn(Cell, i32) -> Cell) {
    rng.shuffle(stars);
    for _ in 0..stars.len() {
        let star = stars.remove(0);
        let mut targets = (0..9).map(|place| slide(star, place));
        let target = targets.find(|&target| target != star && is_free(stars, target));
        stars.push(target.unwrap_or(star));
        if target.is_some() {
            return;
        }
    }
}

/// Cuts a path through all cells into nine regions, which are therefore connected, with
/// `quotas[region]` stars in each.
pub fn regions(rng: &mut Rng, stars: &[Cell], quotas: [usize; 9]) -> [[u8; 9]; 9] {
    let mut regions = [[0; 9]; 9];
    let (mut region, mut held) = (0, 0);
    for cell in winding_path(rng) {
        let is_star = stars.contains(&cell);
        if region < 8 && held == quotas[region] && (is_star || rng.one_in(3)) {
            (region, held) = (region + 1, 0);
        }
        held += usize::from(is_star);
        regions[cell.0 as usize][cell.1 as usize] = b'1' + region as u8;
    }
    regions
}

/// Starts from a zigzag, and again and again joins one end to a neighbour further along.
fn winding_path(rng: &mut Rng) -> Vec<Cell> {
    let zigzag = |(row, column)| (row, if row % 2 == 0 { column } else { 8 - column });
    let mut path: Vec<Cell> = cells().map(zigzag).collect();
    for _ in 0..100 {
        let step = rng.pick(&[(0, 1), (1, 0), (0, -1), (-1, 0)]);
        let neighbour = (path[0].0 + step.0, path[0].1 + step.1);
        match path.iter().position(|&cell| cell == neighbour) {
            Some(index) => path[..index].reverse(),
            None => path.reverse(),
        }
    }
    path
}
