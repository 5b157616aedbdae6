//! The writer against `Display`.

use cp_io::{Fixed, Writer};
use cp_rng::Rng;

fn printed(print: impl FnOnce(&mut Writer)) -> String {
    let mut text = Vec::new();
    let mut output = Writer::new(&mut text);
    print(&mut output);
    output.finish().unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn numbers_look_as_with_display() {
    let mut rng = Rng::new(5);
    let powers = (0..128).map(|bits| 1 << bits).chain((0..39).map(|zeros| 10u128.pow(zeros)));
    let mut values: Vec<u128> =
        powers.flat_map(|power| [power - 1, power, power + 1, power.wrapping_neg()]).collect();
    values.extend((0..10_000).map(|group| group * 10_001));
    values.extend((0..5000).map(|_| u128::from(rng.bits() >> rng.range(0..=63))));
    macro_rules! check {
        ($($type:ty),*) => {$(
            let cast = || values.iter().map(|&value| value as $type);
            let expected: Vec<String> = cast().map(|value| value.to_string()).collect();
            let actual = printed(|output| output.join(cast(), '\n'));
            assert_eq!(actual.lines().collect::<Vec<_>>(), expected);
        )*};
    }
    check!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize, f32, f64);
    assert_eq!(printed(|output| output.print(u128::MAX)), u128::MAX.to_string());
}

#[test]
fn fixed_looks_as_with_a_precision() {
    let mut rng = Rng::new(9);
    let mut values = vec![0.0, 5e-324, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NAN];
    let powers = (-22..=22).map(|exponent| 10f64.powi(exponent));
    for edge in powers.flat_map(|power| [power, power / 2.0, 1.0 - power, 9.0 + power / 2.0]) {
        values.extend(
            [-1, 0, 1].map(|step| edge.to_bits().wrapping_add_signed(step)).map(f64::from_bits),
        );
    }
    for _ in 0..600 {
        // An odd number over 2^n is a tie at n - 1 places.
        values.push(f64::from(rng.range(0..=5000)) / f64::from(1 << rng.range(1..=20)));
        values.push(rng.bits() as f64 * 2f64.powi(rng.range(-150..=0)));
    }
    for value in values.into_iter().flat_map(|value| [value, -value]) {
        let expected: Vec<String> = (0..=20).map(|places| format!("{value:.places$}")).collect();
        let actual =
            printed(|output| output.join((0..=20).map(|places| Fixed(value, places)), ' '));
        assert_eq!(actual, expected.join(" "));
    }
}

#[test]
fn join_line_ends_the_line_even_with_no_items() {
    let text = printed(|output| {
        output.join_line([1, 2, 3], ", ");
        output.join_line(0..0, ' ');
    });
    assert_eq!(text, "1, 2, 3\n\n");
}

#[test]
fn a_long_piece_goes_to_the_stream_at_once() {
    let (long, mut text) = ("a".repeat(1 << 20), Vec::new());
    let mut output = Writer::new(&mut text);
    output.print(&long);
    write!(output, "{long}");
    std::mem::forget(output);
    assert!(text == long.repeat(2).as_bytes());
}

#[test]
fn a_failed_write_of_a_long_piece_is_reported() {
    let mut full = [0; 4];
    let mut output = Writer::new(&mut full[..]);
    output.print("a".repeat(1 << 20));
    assert!(output.finish().is_err());
}

#[test]
fn compound_values_are_joined_by_spaces() {
    let text = printed(|output| {
        output.line((0, 'é', "two", String::from("3"), &mut -4.5));
        output.line(vec![[1, 2], [3, 4]]);
        output.line(&[7u8; 0][..]);
    });
    assert_eq!(text, "0 é two 3 -4.5\n1 2 3 4\n\n");
}

#[test]
fn pieces_of_any_size_stay_in_order() {
    let mut rng = Rng::new(6);
    let mut expected = String::new();
    let actual = printed(|output| {
        for index in 0..300 {
            let piece = "x".repeat(rng.range(0..=140_000) >> rng.range(0..=12));
            output.bytes(&piece);
            output.print(i64::MIN + index);
            writeln!(output, "{index:>5}");
            expected += &format!("{piece}{}{index:>5}\n", i64::MIN + index);
        }
    });
    assert!(actual == expected);
}

#[test]
fn flushing_twice_repeats_nothing() {
    let text = printed(|output| {
        output.line(1);
        output.flush();
        output.flush();
        output.line(2);
    });
    assert_eq!(text, "1\n2\n");
}

#[test]
fn an_early_failed_write_is_still_reported_at_the_end() {
    let mut full = [0; 4];
    let mut output = Writer::new(&mut full[..]);
    output.join(0..100_000, ' ');
    output.flush();
    let error = output.finish().unwrap_err().to_string();
    assert!(error.starts_with("cannot write the output: "), "{error}");
}
