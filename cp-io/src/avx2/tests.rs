//! The vector loops against `split` and `str::parse`. The suite shows that results are right; these
//! also show that ordinary numbers are not left to `str::parse`.

use std::str::FromStr;

use cp_rng::Rng;

use super::{convert_decimals, convert_integers, find_tokens, UNKNOWN, WINDOW};

/// A text whose tokens share a longest length and a set of oddities.
fn random_text(rng: &mut Rng) -> Vec<u8> {
    let longest = *rng.pick(&[1, 3, 7, 8, 9, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 300]);
    let digits = *rng.pick(&[&b"0123456789"[..], b"0123456789", b"0001", b"9"]);
    let gaps = *rng.pick(&[&[" ", "\n"][..], &[" "], &[" ", "\r\n", "\t", "\x0C", "   "]]);
    let [has_signs, has_points, has_junk] = [2, 2, 4].map(|times| rng.one_in(times));
    let length = *rng.pick(&[5, 70, 700, 5000]);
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

/// Calls `check` with the window, the edges and the tokens of many texts, each at some place among
/// the leftovers of the others. On a processor without AVX2 there is nothing to check.
fn for_each_batch(mut check: impl FnMut(&[u8], &[u16], &[&[u8]])) {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    let (mut rng, mut window) = (Rng::new(7), vec![0; WINDOW]);
    for _ in 0..1500 {
        let text = random_text(&mut rng);
        let last_start = usize::from(u16::MAX) - text.len();
        let anywhere = rng.range(0..=last_start);
        let start = *rng.pick(&[0, anywhere, last_start]);
        window[start..][..text.len()].copy_from_slice(&text);
        let mut edges = Vec::new();
        // SAFETY: the processor has AVX2.
        unsafe { find_tokens(&window, start..start + text.len(), &mut edges) };

        let whole_rows = &text[..text.len() / 32 * 32];
        let mut tokens: Vec<&[u8]> = whole_rows.split(u8::is_ascii_whitespace).collect();
        tokens.pop();
        tokens.retain(|token| !token.is_empty());
        if tokens.len() > 4 {
            tokens.truncate(tokens.len() / 4 * 4);
        }
        check(&window, &edges, &tokens);
    }
}

/// A value must be `str::parse`'s, and only a token that is not ordinary may have none.
fn assert_converted<T: FromStr + ToString>(
    token: &[u8],
    actual: Option<T>,
    is_ordinary: impl Fn(&str, &T) -> bool,
) {
    let text = String::from_utf8_lossy(token);
    let expected = text.parse::<T>().ok();
    if actual.is_some() || expected.as_ref().is_some_and(|value| is_ordinary(&text, value)) {
        let [actual, expected] = [actual, expected].map(|value| Some(value?.to_string()));
        assert_eq!(actual, expected, "{text}");
    }
}

#[test]
fn each_token_that_whitespace_ends_is_found() {
    for_each_batch(|window, edges, tokens| {
        let found = edges.chunks(2).map(|span| &window[span[0].into()..span[1].into()]);
        assert_eq!(found.collect::<Vec<_>>(), tokens);
    });
}

#[test]
fn integers_are_exact_and_ordinary_ones_are_known() {
    for_each_batch(|window, edges, tokens| {
        let mut values = Vec::new();
        // SAFETY: `for_each_batch` has seen AVX2.
        unsafe { convert_integers(window, edges, &mut values) };
        assert_eq!(values.len(), tokens.len() / 4 * 4);
        for (token, value) in tokens.iter().zip(values) {
            let known = if value == UNKNOWN { None } else { Some(value) };
            assert_converted(token, known, |text, &value| text == value.to_string());
            // An unsigned type would take "-0" for zero.
            assert!(value != 0 || token[0] != b'-');
        }
    });
}

#[test]
fn decimals_are_exact_and_ordinary_ones_are_known() {
    for_each_batch(|window, edges, tokens| {
        let mut values = Vec::new();
        // SAFETY: `for_each_batch` has seen AVX2.
        unsafe { convert_decimals(window, edges, &mut values) };
        assert_eq!(values.len(), tokens.len() / 4 * 4);
        for (token, value) in tokens.iter().zip(values) {
            let known = if value.is_nan() { None } else { Some(value) };
            assert_converted(token, known, |text, _| {
                let has_whole_part = !text.trim_start_matches('-').starts_with('.');
                let digits = text.bytes().filter(u8::is_ascii_digit).count();
                let is_short = digits <= 15 && text.len() <= 16;
                is_short && has_whole_part && !text.contains(['e', 'E', '+'])
            });
        }
    });
}
