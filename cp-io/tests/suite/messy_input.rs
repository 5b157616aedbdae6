//! Files as people save them, streams that stall or fail, and the errors that they give.

use std::io::{ErrorKind, Read};

use cp_io::Reader;

use super::streams::{every_cut, FailsOnce, Silence};

fn first_error(mut input: Reader) -> String {
    input.read_vec::<u32>(usize::MAX).unwrap_err().to_string()
}

#[test]
fn the_way_a_file_is_saved_changes_no_token() {
    for text in [
        "1 2\nabc\n",
        "1 2\nabc",
        "1\r\n2\r\nabc\r\n",
        "1 \n2\t\tabc  \n",
        "\n\n 1\r2\n\nabc\n\n",
        "\u{FEFF}1 2 abc",
        "1 2 abc\x1A",
        "1 2 abc\r\n\x1A",
        "1 2 abc\r\n\x1A\r\n",
    ] {
        for mut input in every_cut(text.as_bytes()) {
            assert_eq!(input.read::<(u8, u8, String)>().unwrap(), (1, 2, "abc".into()));
            assert!(input.at_end(), "{text:?}");
        }
    }
}

#[test]
fn the_way_a_file_is_saved_changes_no_line() {
    for text in ["ab\n\n c\n", "\u{FEFF}ab\r\n\r\n c", "ab\r\n\r\n c\r\n\x1A"] {
        for mut input in every_cut(text.as_bytes()) {
            let lines: Vec<String> = std::iter::from_fn(|| input.line().ok()).collect();
            assert_eq!(lines, ["ab", "", " c"]);
        }
    }
}

#[test]
fn a_ctrl_z_or_part_of_a_byte_order_mark_elsewhere_is_data() {
    for text in [&b"1\x1A2"[..], b"\xEF\xBB", b"\xEF\xBB1"] {
        for mut input in every_cut(text) {
            assert_eq!(input.word().unwrap(), text);
        }
    }
}

#[test]
fn utf_16_is_named_with_or_without_a_byte_order_mark() {
    for text in ["\u{FEFF}1 2\r\n", "1 2\r\n", "\nabc"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
            for mut input in every_cut(&bytes) {
                assert!(!input.at_end());
                let error = input.word().unwrap_err().to_string();
                assert!(error.ends_with("the input is UTF-16; save it as UTF-8"), "{error}");
            }
        }
    }
}

#[test]
fn nothing_waits_on_a_pipe_that_is_left_open() {
    let mut input = Reader::new(b"1\n5\n".chain(&b"a b\n"[..]).chain(Silence));
    assert_eq!(input.read::<u8>().unwrap(), 1);
    assert!(!input.at_end());
    assert_eq!(input.read::<u8>().unwrap(), 5);
    assert_eq!(input.line().unwrap(), "a b");
    assert_eq!(Reader::new(b"\n".chain(Silence)).line().unwrap(), "");
}

#[test]
fn errors_give_the_place_what_was_expected_and_what_was_found() {
    let long = "9".repeat(100);
    let clipped = format!("1, column 1: expected u32, found \"{}\"... (100 bytes)", &long[..48]);
    for (text, expected) in [
        (&b"1\n2\n4294967296"[..], r#"3, column 1: expected u32, found "4294967296""#),
        (b"\xEF\xBB\xBF1 12x\n", r#"1, column 3: expected u32, found "12x""#),
        (b"\x1B[2J\"", r#"1, column 1: expected u32, found "\u{1b}[2J\"""#),
        (b" 1\xFF", r#"1, column 2: expected u32, found "1\xff""#),
        (b"3\n1 2\n", "3, column 1: expected u32, found the end of the input"),
        (b"", "1, column 1: expected u32, found the end of the input"),
        (long.as_bytes(), &clipped),
    ] {
        for input in every_cut(text) {
            assert_eq!(first_error(input), format!("input line {expected}"));
        }
    }
}

#[test]
fn a_line_must_be_utf_8() {
    let error = Reader::new(&b"caf\xE9\n"[..]).line().unwrap_err().to_string();
    assert_eq!(error, r#"input line 1, column 1: expected a line of UTF-8, found "caf\xe9""#);
}

#[test]
fn the_solutions_own_error_stays_on_one_line() {
    let error = Reader::new(Silence).error("a\nb");
    assert_eq!(error.to_string(), r"input line 1, column 1: a\nb");
}

#[test]
fn a_failed_read_is_no_end_of_input_and_an_interrupted_one_is_retried() {
    let stream = |kind| b"12".chain(FailsOnce(Some(kind))).chain(&b"3"[..]);
    assert_eq!(Reader::new(stream(ErrorKind::Interrupted)).read::<u8>().unwrap(), 123);
    let error = first_error(Reader::new(stream(ErrorKind::Other)));
    assert_eq!(error, "input line 1, column 1: cannot read: unplugged");
}

#[test]
fn an_error_far_into_the_input_keeps_its_place() {
    for (filler, place) in [
        ("12 345\r\n", "40001, column 1"),
        ("7 ", "1, column 80001"),
        ("\n", "40001, column 1"),
        ("    ", "1, column 160001"),
    ] {
        let text = filler.repeat(40_000) + "x" + &" 1".repeat(100);
        let expected = format!("input line {place}: expected u32, found \"x\"");
        assert_eq!(first_error(Reader::new(text.as_bytes())), expected);
    }
}

#[test]
fn a_stream_that_fails_after_many_tokens_gives_none_of_them_again() {
    let calls: [fn(&mut Reader) -> bool; 3] =
        [|input| input.word().is_ok(), |input| input.line().is_ok(), |input| input.at_end()];
    for count in 992..1008 {
        for call in calls {
            let text = "1234567 ".repeat(count);
            let mut input = Reader::new(text.as_bytes().chain(FailsOnce(Some(ErrorKind::Other))));
            assert_eq!(input.read_vec::<u32>(count).unwrap(), vec![1_234_567; count]);
            assert!(!call(&mut input));
            let place = format!("line 1, column {}", text.len() + 1);
            assert_eq!(first_error(input), format!("input {place}: cannot read: unplugged"));
        }
    }
}

#[test]
fn a_token_may_be_far_longer_than_the_buffer() {
    let mut input = Reader::new(std::io::repeat(b'a').take(1_000_000).chain(&b" 5"[..]));
    assert_eq!(input.read::<(String, u8)>().unwrap(), ("a".repeat(1_000_000), 5));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release to scan 256 MiB quickly")]
fn a_token_or_line_may_reach_the_limit_but_not_pass_it() {
    let endless = || std::io::repeat(b'a');
    assert_eq!(Reader::new(endless().take(256 << 20)).word().unwrap().len(), 256 << 20);
    let expected = "input line 1, column 1: a token or line is over 256 MiB";
    assert_eq!(first_error(Reader::new(endless())), expected);
    assert_eq!(Reader::new(endless()).line().unwrap_err().to_string(), expected);
}
