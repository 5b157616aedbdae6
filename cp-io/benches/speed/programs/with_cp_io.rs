//! Each workload as a contestant would solve it with `cp-io`.

use cp_io::{Fixed, Reader, Result, Scan, Writer};

fn main() {
    let task = std::env::args().nth(1).unwrap_or_default();
    cp_io::run(|input, output| solve(&task, input, output));
}

fn solve(task: &str, input: &mut Reader, output: &mut Writer) -> Result {
    let count: usize = input.read()?;
    let total = match task {
        "large" | "small" | "any-length" | "crlf" => sum::<u32>(input, count, u64::from)?,
        "read-vec" => input.read_vec::<u32>(count)?.into_iter().map(u64::from).sum(),
        "mixed" => sum::<i64>(input, count, |value| value as u64)?,
        "floats" => sum(input, count, f64::to_bits)?,
        "singles" => sum(input, count, |value: f32| value.to_bits().into())?,
        "hashes" => sum(input, count, |value: u64| value)?,
        "alternating" => alternating(input, count)?,
        "sparse" => sparse(input, count)?,
        "grid" => input.read_vec::<Vec<u8>>(count)?.iter().map(|row| digest(row)).sum(),
        "words" => words(input, count)?,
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

#[inline(never)]
fn sum<T: Scan>(input: &mut Reader, count: usize, key: impl Fn(T) -> u64) -> Result<u64> {
    let mut total: u64 = 0;
    for _ in 0..count {
        total = total.wrapping_add(key(input.read()?));
    }
    Ok(total)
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
