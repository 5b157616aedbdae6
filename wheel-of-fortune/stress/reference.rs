//! Turns the wheel itself, one wedge at a time, and looks for repeated letters only at the end.

use std::io;

fn main() -> io::Result<()> {
    print!("{}", answer(&io::read_to_string(io::stdin())?));
    Ok(())
}

/// The number of wedges, and each spin's steps and letter.
pub fn parse(input: &str) -> (usize, Vec<(u64, char)>) {
    let tokens: Vec<&str> = input.split_whitespace().collect();
    let spin = |pair: &[&str]| (pair[0].parse().unwrap(), pair[1].parse().unwrap());
    (tokens[0].parse().unwrap(), tokens[2..].chunks(2).map(spin).collect())
}

pub fn answer(input: &str) -> String {
    let (size, spins) = parse(input);
    let mut wheel = vec!['?'; size];
    for (steps, letter) in spins {
        for _ in 0..steps % size as u64 {
            wheel.rotate_right(1);
        }
        if wheel[0] != '?' && wheel[0] != letter {
            return "!\n".into();
        }
        wheel[0] = letter;
    }
    if ('A'..='Z').any(|letter| wheel.iter().filter(|&&wedge| wedge == letter).count() > 1) {
        return "!\n".into();
    }
    wheel.into_iter().chain(['\n']).collect()
}
