//! The types that can be printed.

use super::{digits::put_number, Writer};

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

macro_rules! print_unsigned {
    ($($type:ty),+) => {$(
        impl Print for $type {
            #[inline]
            fn print(&self, output: &mut Writer) {
                output.fill(|room| put_number(room, 0, *self as u64));
            }
        }
    )+};
}

macro_rules! print_signed {
    ($($type:ty),+) => {$(
        impl Print for $type {
            #[inline]
            fn print(&self, output: &mut Writer) {
                output.fill(|room| {
                    // With no sign the digits overwrite it, so there is no branch to mispredict.
                    room[0] = b'-';
                    put_number(room, usize::from(*self < 0), self.unsigned_abs() as u64)
                });
            }
        }
    )+};
}

macro_rules! print_by_display {
    ($($type:ty),+) => {$(
        impl Print for $type {
            fn print(&self, output: &mut Writer) {
                write!(output, "{self}");
            }
        }
    )+};
}

print_unsigned!(u8, u16, u32, u64, usize);
print_signed!(i8, i16, i32, i64, isize);
print_by_display!(u128, i128, f32, f64);

impl Print for char {
    #[inline]
    fn print(&self, output: &mut Writer) {
        output.bytes(self.encode_utf8(&mut [0; 4]));
    }
}

impl Print for str {
    #[inline]
    fn print(&self, output: &mut Writer) {
        output.bytes(self);
    }
}

impl Print for String {
    #[inline]
    fn print(&self, output: &mut Writer) {
        output.bytes(self);
    }
}

impl<T: Print + ?Sized> Print for &T {
    #[inline]
    fn print(&self, output: &mut Writer) {
        T::print(self, output);
    }
}

impl<T: Print + ?Sized> Print for &mut T {
    #[inline]
    fn print(&self, output: &mut Writer) {
        T::print(self, output);
    }
}

impl<T: Print> Print for [T] {
    #[inline]
    fn print(&self, output: &mut Writer) {
        output.join(self, ' ');
    }
}

impl<T: Print> Print for Vec<T> {
    #[inline]
    fn print(&self, output: &mut Writer) {
        output.join(self, ' ');
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    #[inline]
    fn print(&self, output: &mut Writer) {
        output.join(self, ' ');
    }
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
