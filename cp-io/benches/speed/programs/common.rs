fn digest(word: &[u8]) -> u64 {
    word.len() as u64 + u64::from(word[word.len() - 1])
}

/// Numbers of every length and either sign, in no order that a branch predictor could learn.
fn scrambled(index: u64) -> i64 {
    let bits = index.wrapping_mul(index).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits as i64 >> (bits >> 32 & 63)
}
