//! The types that can be printed.

use super::{token::EIGHT_DIGITS, Writer};

/// A type that [`Writer::print`] can print.
///
/// Numbers, `char` and strings look as with `Display`. Slices, arrays, `Vec`s and tuples of up to
/// eight are joined by spaces. Other `Display` types go through `write!`.
///
/// ```
/// use cp_io::{Print, Writer};
///
/// struct Fraction(i64, i64);
///
/// impl Print for Fraction {
///     fn print(&self, output: &mut Writer) {
///         output.join([self.0, self.1], '/');
///     }
/// }
///
/// let mut text = Vec::new();
/// Writer::new(&mut text).line([Fraction(1, 2), Fraction(-3, 4)]);
/// assert_eq!(text, b"1/2 -3/4\n");
/// ```
pub trait Print {
    /// Prints the value, with no newline.
    fn print(&self, output: &mut Writer);
}

// Each type follows its impl's generic parameters, in brackets.
// `$print` is no `expr`, since edition 2024 reads those differently and a bundle may be either.
macro_rules! print_as {
    ($([$($generics:tt)*] $type:ty),+ => $print:tt) => {$(
        impl<$($generics)*> Print for $type {
            #[inline]
            fn print(&self, output: &mut Writer) {
                ($print as fn(&Self, &mut Writer))(self, output);
            }
        }
    )+};
}

print_as!([] u8, [] u16, [] u32, [] u64, [] usize => (|&value, output| {
    digits(output.room(), value as _)
}));
print_as!([] i8, [] i16, [] i32, [] i64, [] isize => (|&value, output| {
    let room = output.room();
    put(room, b'-'.into(), usize::from(value < 0));
    digits(room, value.unsigned_abs() as _);
}));
print_as!([] u128, [] i128, [] f32, [] f64 => (|value, output| write!(output, "{value}")));
print_as!([] char => (|value, output| output.bytes(value.encode_utf8(&mut [0; 4]))));
print_as!([] str, [] String => (|text, output| output.bytes(text)));
print_as!([T: Print + ?Sized] &T, [T: Print + ?Sized] &mut T => (|value, output| {
    T::print(value, output)
}));
print_as!([T: Print] [T], [T: Print] Vec<T>, [T: Print, const N: usize] [T; N] => (|items, output| {
    output.join(items, " ")
}));

/// A value's first group of digits, and then the full groups of eight that follow it.
fn digits(room: &mut Vec<u8>, value: u64) {
    let upper = value / EIGHT_DIGITS;
    if upper == 0 {
        return head(room, value);
    } else if upper < EIGHT_DIGITS {
        head(room, upper);
    } else {
        head(room, upper / EIGHT_DIGITS);
        put(room, eight(upper % EIGHT_DIGITS), 8);
    }
    put(room, eight(value % EIGHT_DIGITS), 8);
}

fn head(room: &mut Vec<u8>, value: u64) {
    let digits = eight(value);
    // The added bit keeps the last digit, so that zero is printed.
    let zeros = (digits & 0x0F0F_0F0F_0F0F_0F0F | 1 << 56).trailing_zeros() as usize / 8;
    put(room, digits >> (8 * zeros), 8 - zeros);
}

/// Appends all eight bytes and keeps `length` of them, which is quicker than a copy of any length.
fn put(room: &mut Vec<u8>, bytes: u64, length: usize) {
    let end = room.len() + length;
    room.extend(bytes.to_le_bytes());
    room.truncate(end);
}

/// The eight ASCII digits of a value below 10^8, one a byte, the first in the lowest.
fn eight(value: u64) -> u64 {
    static FOURS: [u32; 10_000] = {
        let (mut fours, mut value) = ([0x3030_3030; 10_000], 1);
        while value < 10_000 {
            fours[value] = fours[value / 10] >> 8 | (48 + value as u32 % 10) << 24;
            value += 1;
        }
        fours
    };
    let value = value as usize;
    u64::from(FOURS[value / 10_000]) | u64::from(FOURS[value % 10_000]) << 32
}

macro_rules! print_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Print, $($rest: Print),*> Print for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn print(&self, output: &mut Writer) {
                let ($first, $($rest),*) = self;
                output.print($first);
                $(output.print(' '); output.print($rest);)*
            }
        }
        print_tuples!($($rest)*);
    };
}

print_tuples!(A B C D E F G H);
