//! `index`, `read_with` and `parse`.

use std::str::FromStr;

use cp_io::Reader;

use super::streams::{every_cut, Silence};

#[test]
fn an_index_is_one_less_than_its_number() {
    let text = format!("1 2 +3 004 {}\n", usize::MAX);
    for mut input in every_cut(text.as_bytes()) {
        assert_eq!(input.read_with(5, Reader::index).unwrap(), [0, 1, 2, 3, usize::MAX - 1]);
    }
}

#[test]
fn an_index_below_one_is_an_error_with_its_place() {
    for token in ["0", "00", "-1", "-0", "x", "18446744073709551616"] {
        let text = format!("1\n2 {token} 3\n");
        let expected = format!("input line 2, column 3: expected an index from 1, found {token:?}");
        for mut input in every_cut(text.as_bytes()) {
            assert_eq!(input.read_with(4, Reader::index).unwrap_err().to_string(), expected);
        }
    }
}

#[test]
fn read_with_calls_its_closure_as_often_as_asked() {
    assert_eq!(Reader::new(Silence).read_with(0, Reader::index).unwrap(), []);
    let mut input = Reader::new("1 2 3 4 5 6 7".as_bytes());
    let mut width = 0;
    let triangle = input.read_with(3, |input| {
        width += 1;
        input.read_vec::<u8>(width)
    });
    assert_eq!(triangle.unwrap(), [vec![1], vec![2, 3], vec![4, 5, 6]]);
    assert_eq!(input.read::<u8>().unwrap(), 7);
}

#[test]
fn a_false_count_is_only_an_error() {
    let error = Reader::new("1 2".as_bytes()).read_with(usize::MAX, Reader::index).unwrap_err();
    let expected = "input line 1, column 4: expected an index from 1, found the end of the input";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn parse_takes_a_type_that_knows_nothing_of_this_crate() {
    struct Bits(u8);

    impl FromStr for Bits {
        type Err = ();

        fn from_str(text: &str) -> Result<Self, ()> {
            u8::from_str_radix(text, 2).map(Self).map_err(drop)
        }
    }

    for mut input in every_cut(b"101 true\n maybe") {
        assert_eq!(input.parse::<Bits>().unwrap().0, 5);
        assert!(input.parse::<bool>().unwrap());
        let error = input.parse::<bool>().unwrap_err().to_string();
        assert_eq!(error, r#"input line 2, column 2: expected bool, found "maybe""#);
    }
}
