//! The yardstick: `read_to_string`, `split_ascii_whitespace`, `parse` and `BufWriter`.

use std::io::{self, BufWriter, Write};
use std::str::FromStr;

fn main() -> io::Result<()> {
    let workload = std::env::args().nth(1).unwrap_or_default();
    let text = io::read_to_string(io::stdin())?;
    let mut tokens = text.split_ascii_whitespace();
    let mut output = BufWriter::new(io::stdout().lock());
    let count: usize = parse(tokens.next().unwrap());
    let total = match &workload[..] {
        "large" | "small" | "any-length" | "crlf" => {
            sum(tokens, |token| parse::<u32>(token).into())
        }
        "read-vec" => tokens.map(parse).collect::<Vec<u32>>().into_iter().map(u64::from).sum(),
        "mixed" => sum(tokens, |token| parse::<i64>(token) as u64),
        "floats" => sum(tokens, |token| parse::<f64>(token).to_bits()),
        "singles" => sum(tokens, |token| parse::<f32>(token).to_bits().into()),
        "hashes" => sum(tokens, parse),
        "alternating" => alternating(tokens, count),
        "sparse" => sparse(tokens, count),
        "grid" => tokens.map(Vec::from).collect::<Vec<_>>().iter().map(|row| digest(row)).sum(),
        "words" => sum(tokens, |token| digest(token.as_bytes())),
        "pairs" => {
            while let (Some(a), Some(b)) = (tokens.next(), tokens.next()) {
                writeln!(output, "{}", parse::<u64>(a) + parse::<u64>(b))?;
            }
            return Ok(());
        }
        "fixed" => {
            let mut values = (0..count as u64).map(scrambled_float);
            return values.try_for_each(|value| writeln!(output, "{value:.9}"));
        }
        _ => {
            return (0..count as u64).try_for_each(|index| writeln!(output, "{}", scrambled(index)))
        }
    };
    writeln!(output, "{total}")
}

fn parse<T: FromStr>(token: &str) -> T {
    token.parse().ok().unwrap()
}

#[inline(never)]
fn sum<'a>(tokens: impl Iterator<Item = &'a str>, key: impl Fn(&str) -> u64) -> u64 {
    tokens.map(key).fold(0, u64::wrapping_add)
}

#[inline(never)]
fn alternating<'a>(mut tokens: impl Iterator<Item = &'a str>, count: usize) -> u64 {
    let mut next = || tokens.next().unwrap();
    let mut total: u64 = 0;
    for _ in 0..count {
        let name = digest(next().as_bytes());
        let numbers = (parse(next()), parse(next()), parse(next()));
        total = total.wrapping_add(command_digest(name, numbers));
    }
    total
}

#[inline(never)]
fn sparse<'a>(mut tokens: impl Iterator<Item = &'a str>, count: usize) -> u64 {
    let mut total = 0;
    for _ in 0..count {
        total += parse::<u64>(tokens.next().unwrap());
        total += sum(tokens.by_ref().take(19), |token| digest(token.as_bytes()));
    }
    total
}

include!("common.rs");
