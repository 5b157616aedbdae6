//! Each kernel that this processor can run, against `split` and `str::parse`. The suite shows that
//! results are right; these also show that ordinary numbers are not left to `str::parse`.

use std::str::FromStr;

use cp_rng::Rng;

use super::{portable, UNKNOWN, UNKNOWN_NATURAL};
use crate::tokens::{Tokens, BLOCK, MOST_TOKENS};

struct Kernel {
    name: &'static str,
    find: fn(&mut Tokens),
    integers: fn(&Tokens, &mut [i64]),
    naturals: fn(&Tokens, &mut [u64]),
    decimals: fn(&Tokens, &mut [f64]),
    count: fn(&[u8], u8, u8) -> usize,
}

const PORTABLE: Kernel = Kernel {
    name: "portable",
    find: portable::find,
    integers: portable::integers,
    naturals: portable::naturals,
    decimals: portable::decimals,
    count: portable::count,
};

#[cfg(target_arch = "x86_64")]
fn kernels() -> Vec<Kernel> {
    use super::avx2::{self, Avx2};
    fn cpu() -> Avx2 {
        Avx2::detect().unwrap()
    }
    let avx2 = Kernel {
        name: "AVX2",
        find: |tokens| cpu().enter(|| avx2::find(cpu(), tokens)),
        integers: |tokens, values| cpu().enter(|| avx2::integers(cpu(), tokens, values)),
        naturals: |tokens, values| cpu().enter(|| avx2::naturals(cpu(), tokens, values)),
        decimals: |tokens, values| cpu().enter(|| avx2::decimals(cpu(), tokens, values)),
        count: |text, mask, bits| cpu().enter(|| avx2::count(cpu(), text, mask, bits)),
    };
    match Avx2::detect() {
        Some(_) => vec![PORTABLE, avx2],
        None => vec![PORTABLE],
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn kernels() -> Vec<Kernel> {
    vec![PORTABLE]
}

/// A text whose tokens share a longest length and a set of oddities, as each mix has its own loop.
fn random_text(rng: &mut Rng) -> Vec<u8> {
    let longest = *rng.pick(&[1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 18, 19, 20, 23, 24, 25, 300]);
    let digits = *rng.pick(&[&b"0123456789"[..], b"0123456789", b"0001", b"9"]);
    let gaps = *rng.pick(&[&[" ", "\n"][..], &[" "], &[" ", "\r\n", "\t", "\x0C", "   "]]);
    let [has_signs, has_points, has_junk] = [2, 2, 4].map(|times| rng.one_in(times));
    let length = *rng.pick(&[5, 70, 700, BLOCK + 50]);
    let mut text = Vec::new();
    while text.len() < length {
        let mut token: Vec<u8> = (0..rng.range(1..=longest)).map(|_| *rng.pick(digits)).collect();
        let last = token.len() - 1;
        if has_points && !rng.one_in(4) {
            token[rng.range(0..=last)] = b'.';
        }
        if has_signs && rng.one_in(2) {
            token[0] = b'-';
        }
        if has_junk && rng.one_in(5) {
            let any = rng.range(0..=u8::MAX);
            token[rng.range(0..=last)] = *rng.pick(&[any, any, b'-', b'.', b'/', b':']);
        }
        if !token.iter().any(u8::is_ascii_whitespace) {
            text.extend(token);
            text.extend(rng.pick(gaps).bytes());
        }
    }
    text.truncate(rng.range(length - 3..=length));
    text
}

/// Calls `check` with the tokens of many texts. One `Tokens` serves for all, so leftovers would show.
fn for_each_batch(mut check: impl FnMut(&Kernel, &Tokens, &[u8])) {
    for kernel in kernels() {
        let (mut rng, mut tokens) = (Rng::new(7), Tokens::default());
        for _ in 0..1500 {
            let text = random_text(&mut rng);
            tokens.set_text(&text);
            (kernel.find)(&mut tokens);
            check(&kernel, &tokens, &text[..text.len().min(BLOCK)]);
        }
    }
}

/// A value must be `str::parse`'s, and only a token that is not ordinary may have none.
fn assert_converted<T: FromStr + ToString>(
    kernel: &Kernel,
    token: &[u8],
    actual: Option<T>,
    is_ordinary: impl Fn(&str, &T) -> bool,
) {
    let text = String::from_utf8_lossy(token);
    let expected = text.parse::<T>().ok();
    if actual.is_some() || expected.as_ref().is_some_and(|value| is_ordinary(&text, value)) {
        let [actual, expected] = [actual, expected].map(|value| Some(value?.to_string()));
        assert_eq!(actual, expected, "{} on {text}", kernel.name);
    }
}

#[test]
fn each_token_that_whitespace_ends_is_found() {
    for_each_batch(|kernel, tokens, text| {
        let mut expected: Vec<&[u8]> = text.split(u8::is_ascii_whitespace).collect();
        expected.pop();
        expected.retain(|token| !token.is_empty());
        let actual: Vec<&[u8]> =
            (0..tokens.count).map(|token| tokens.get(token).unwrap()).collect();
        assert_eq!(actual, expected, "{}", kernel.name);
    });
}

#[test]
fn integers_are_exact_and_ordinary_ones_are_known() {
    let mut values = [0; MOST_TOKENS];
    for_each_batch(|kernel, tokens, _| {
        (kernel.integers)(tokens, &mut values);
        for (token, &value) in values[..tokens.count].iter().enumerate() {
            let known = if value == UNKNOWN { None } else { Some(value) };
            assert_converted(kernel, tokens.get(token).unwrap(), known, |text, &value| {
                text == value.to_string()
            });
            // An unsigned type would take "-0" for zero.
            assert!(value != 0 || tokens.get(token).unwrap()[0] != b'-', "{}", kernel.name);
        }
    });
}

#[test]
fn naturals_are_exact_and_ordinary_ones_are_known() {
    let mut values = [0; MOST_TOKENS];
    for_each_batch(|kernel, tokens, _| {
        (kernel.naturals)(tokens, &mut values);
        for (token, &value) in values[..tokens.count].iter().enumerate() {
            let known = if value == UNKNOWN_NATURAL { None } else { Some(value) };
            assert_converted(kernel, tokens.get(token).unwrap(), known, |text, &value| {
                text == value.to_string()
            });
        }
    });
}

#[test]
fn decimals_are_exact_and_ordinary_ones_are_known() {
    let mut values = [0.0; MOST_TOKENS];
    for_each_batch(|kernel, tokens, _| {
        (kernel.decimals)(tokens, &mut values);
        for (token, &value) in values[..tokens.count].iter().enumerate() {
            let known = if value.is_nan() { None } else { Some(value) };
            assert_converted(kernel, tokens.get(token).unwrap(), known, |text, _| {
                let has_whole_part = !text.trim_start_matches('-').starts_with('.');
                let digits = text.bytes().filter(u8::is_ascii_digit).count();
                digits <= 15
                    && text.len() <= 16
                    && has_whole_part
                    && !text.contains(['e', 'E', '+'])
            });
        }
    });
}

#[test]
fn counts_are_right_however_many_bytes_match() {
    let mut rng = Rng::new(8);
    for length in [0, 1, 31, 32, 33, 127, 128, 129, 8159, 8160, 8161, 40_000] {
        for alphabet in [&b"\n"[..], b"\na\x80\xBF\xC3"] {
            let text: Vec<u8> = (0..length).map(|_| *rng.pick(alphabet)).collect();
            for (mask, bits) in [(0xFF, b'\n'), (0xC0, 0x80)] {
                let expected = text.iter().filter(|&&byte| byte & mask == bits).count();
                for kernel in kernels() {
                    assert_eq!((kernel.count)(&text, mask, bits), expected, "{}", kernel.name);
                }
            }
        }
    }
}
