//! The types that can be printed.

use crate::writer::SLACK;
use crate::Writer;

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

macro_rules! print_as {
    ($($type:ty),+ => |$value:ident, $output:ident| $body:expr) => {$(
        impl Print for $type {
            #[inline(always)]
            fn print(&self, $output: &mut Writer) {
                let $value = self;
                $body
            }
        }
    )+};
}

print_as!(u8, u16, u32, u64, usize => |value, output| integer(output, false, *value as _));
print_as!(i8, i16, i32, i64, isize => |value, output| {
    integer(output, *value < 0, value.unsigned_abs() as _)
});
print_as!(u128, i128, f32, f64 => |value, output| write!(output, "{value}"));
print_as!(char => |value, output| output.append(|room| value.encode_utf8(room).len()));
print_as!(str, String => |value, output| output.bytes(value));

const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

#[inline(always)]
fn integer(output: &mut Writer, negative: bool, magnitude: u64) {
    output.append(|room| {
        room[0] = b'-';
        let start = usize::from(negative);
        if magnitude < EIGHT_DIGITS {
            return put_head(room, start, magnitude);
        }
        let upper = magnitude / EIGHT_DIGITS;
        let end = if upper < EIGHT_DIGITS {
            put_head(room, start, upper)
        } else {
            let end = put_head(room, start, upper / EIGHT_DIGITS);
            put(room, end, digits(upper % EIGHT_DIGITS))
        };
        put(room, end, digits(magnitude % EIGHT_DIGITS))
    });
}

/// Writes eight digits at `start`, and returns where they end.
#[inline(always)]
fn put(room: &mut [u8; SLACK], start: usize, digits: u64) -> usize {
    room[start..start + 8].copy_from_slice(&(digits | ZEROS).to_le_bytes());
    start + 8
}

/// Writes a value below 10^8 without its leading zeros, and returns where it ends.
#[inline(always)]
fn put_head(room: &mut [u8; SLACK], start: usize, value: u64) -> usize {
    let digits = digits(value);
    // The added bit keeps the last digit, so that zero is printed.
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    put(room, start, digits >> (8 * zeros)) - zeros
}

/// The eight digits of a value below 10^8, one a byte, the first in the lowest.
#[inline(always)]
fn digits(value: u64) -> u64 {
    // Each step halves all groups at once, dividing by a multiplication and a shift.
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (twos - tens * 10) << 8
}

impl<T: Print + ?Sized> Print for &T {
    #[inline(always)]
    fn print(&self, output: &mut Writer) {
        T::print(self, output);
    }
}

impl<T: Print + ?Sized> Print for &mut T {
    fn print(&self, output: &mut Writer) {
        T::print(self, output);
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, output: &mut Writer) {
        output.join(self, ' ');
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    fn print(&self, output: &mut Writer) {
        output.join(self, ' ');
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, output: &mut Writer) {
        output.join(self, ' ');
    }
}

macro_rules! print_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Print, $($rest: Print),*> Print for ($first, $($rest),*) {
            #[inline]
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
