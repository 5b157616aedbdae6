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

macro_rules! print_integers {
    ($($type:ty),+) => {$(
        impl Print for $type {
            #[inline]
            fn print(&self, output: &mut Writer) {
                match self.abs_diff(0).try_into() {
                    Ok(size) => output.fill(move |room| put_number(room, self.lt(&0), size)),
                    Err(_) => output.bytes(self.to_string()),
                }
            }
        }
    )+};
}

print_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl Print for f32 {
    fn print(&self, output: &mut Writer) {
        write!(output, "{self}");
    }
}

impl Print for f64 {
    fn print(&self, output: &mut Writer) {
        write!(output, "{self}");
    }
}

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

/// Each of these prints as what it points to. The brackets hold the impl's parameters.
macro_rules! print_pointers {
    ($([$($parameters:tt)*] $type:ty),+) => {$(
        impl<$($parameters)*> Print for $type {
            #[inline]
            fn print(&self, output: &mut Writer) {
                (**self).print(output);
            }
        }
    )+};
}

print_pointers!([] String, [T: Print] Vec<T>, [T: Print + ?Sized] &T, [T: Print + ?Sized] &mut T);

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
