//! The writer against `Display`.

use cp_io::Writer;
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
