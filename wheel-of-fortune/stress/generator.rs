//! Prints the record of a real wheel, half the time with one letter changed. Random letters would
//! make nearly every answer `!`. SIZE bounds the number of spins, and of wedges.

use cp_rng::Rng;

fn main() {
    let (mut rng, size) = Rng::from_args();
    print!("{}", generate(&mut rng, size));
}

pub fn generate(rng: &mut Rng, size: usize) -> String {
    let mut alphabet: Vec<char> = ('A'..='Z').collect();
    rng.shuffle(&mut alphabet);
    let wedges = rng.range(2..=(size + 1).min(25));
    let most_steps = *rng.pick(&[2 * wedges, 100]);

    let mut pointer = 0;
    let mut spins = Vec::new();
    for _ in 0..rng.range(1..=size.min(100)) {
        let steps = rng.range(1..=most_steps);
        pointer = (pointer + wedges - steps % wedges) % wedges;
        spins.push((steps, alphabet[pointer]));
    }
    if rng.one_in(2) {
        let changed = rng.range(0..=spins.len() - 1);
        spins[changed].1 = *rng.pick(&alphabet[..=wedges]);
    }

    let lines: Vec<String> =
        spins.iter().map(|(steps, letter)| format!("{steps} {letter}")).collect();
    format!("{wedges} {}\n{}\n", spins.len(), lines.join("\n"))
}
