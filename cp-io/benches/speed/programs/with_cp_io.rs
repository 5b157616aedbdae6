//! Each workload as a contestant would solve it with `cp-io`.

use cp_io::{Fixed, Reader, Result, Scan, Writer};

fn main() {
    let task = std::env::args().nth(1).unwrap_or_default();
    cp_io::run(|input, output| solve(&task, input, output));
}

fn solve(task: &str, input: &mut Reader, output: &mut Writer) -> Result {
    let count: usize = input.read()?;
    let (workload, way) = task.split_once('/').unwrap_or((task, ""));
    let total = match workload {
        "large" | "small" | "any-length" | "crlf" => sum::<u32>(input, count, way, u64::from)?,
        "read-vec" => sum::<u32>(input, count, "read_vec", u64::from)?,
        "mixed" => sum::<i64>(input, count, way, |value| value as u64)?,
        "floats" => sum(input, count, way, f64::to_bits)?,
        "singles" => sum(input, count, way, |value: f32| value.to_bits().into())?,
        "hashes" => sum(input, count, way, |value: u64| value)?,
        "alternating" => alternating(input, count)?,
        "sparse" => sparse(input, count)?,
        "grid" => sum(input, count, "read_vec", |row: Vec<u8>| digest(&row))?,
        "words" if !way.is_empty() => sum(input, count, way, |word: Vec<u8>| digest(&word))?,
        "words" => words(input, count)?,
        "pairs" if !way.is_empty() => sum(input, count, way, |(a, b): (u64, u64)| a + b)?,
        "pairs" => return pairs(input, count, output),
        "long-string" => {
            let text = "a".repeat(count);
            output.line(&text);
            writeln!(output, "{text}");
            return Ok(());
        }
        "fixed" => {
            (0..count as u64).for_each(|index| output.line(Fixed(scrambled_float(index), 9)));
            return Ok(());
        }
        _ => {
            (0..count as u64).for_each(|index| output.line(scrambled(index)));
            return Ok(());
        }
    };
    output.line(total);
    Ok(())
}

fn sum<T: Scan>(
    input: &mut Reader,
    count: usize,
    way: &str,
    key: impl Fn(T) -> u64,
) -> Result<u64> {
    let values = match way {
        "read_vec" => input.read_vec(count)?,
        "push" => pushed(input, count)?,
        _ => return running_sum(input, count, key),
    };
    Ok(values.into_iter().map(key).fold(0, u64::wrapping_add))
}

#[inline(never)]
fn running_sum<T: Scan>(input: &mut Reader, count: usize, key: impl Fn(T) -> u64) -> Result<u64> {
    let mut total: u64 = 0;
    for _ in 0..count {
        total = total.wrapping_add(key(input.read()?));
    }
    Ok(total)
}

#[inline(never)]
fn pushed<T: Scan>(input: &mut Reader, count: usize) -> Result<Vec<T>> {
    let mut values = Vec::with_capacity(count);
    for _ in 0..count {
        values.push(input.read()?);
    }
    Ok(values)
}

#[inline(never)]
fn words(input: &mut Reader, count: usize) -> Result<u64> {
    let mut total = 0;
    for _ in 0..count {
        total += digest(input.word()?);
    }
    Ok(total)
}

#[inline(never)]
fn alternating(input: &mut Reader, count: usize) -> Result<u64> {
    let mut total: u64 = 0;
    for _ in 0..count {
        total = total.wrapping_add(command_digest(digest(input.word()?), input.read()?));
    }
    Ok(total)
}

#[inline(never)]
fn sparse(input: &mut Reader, count: usize) -> Result<u64> {
    let mut total = 0;
    for _ in 0..count {
        total += input.read::<u64>()? + words(input, 19)?;
    }
    Ok(total)
}

#[inline(never)]
fn pairs(input: &mut Reader, count: usize, output: &mut Writer) -> Result {
    for _ in 0..count {
        let (a, b): (u64, u64) = input.read()?;
        output.line(a + b);
    }
    Ok(())
}

include!("common.rs");
