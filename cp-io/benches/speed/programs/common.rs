fn digest(word: &[u8]) -> u64 {
    word.len() as u64 + u64::from(word[word.len() - 1])
}

/// Numbers of every length and either sign, in no order that a branch predictor could learn.
fn scrambled(index: u64) -> i64 {
    let bits = index.wrapping_mul(index).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits as i64 >> (bits >> 32 & 63)
}

/// Floats of either sign, below a million.
fn scrambled_float(index: u64) -> f64 {
    index.wrapping_mul(index).wrapping_mul(0x9E37_79B9_7F4A_7C15) as i64 as f64 / 1e13
}

fn command_digest(name: u64, (index, change, weight): (usize, i64, f64)) -> u64 {
    (name + index as u64).wrapping_add(change as u64) ^ weight.to_bits()
}
