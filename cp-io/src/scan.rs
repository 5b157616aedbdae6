//! The types that can be read.

use super::batch::{narrow, Batch};
use super::{buffer::run_length, Reader, Result};

/// A type that [`Reader::read`] can read.
///
/// One token makes an integer, a float, a `char`, a `String`, or its bytes or characters as a
/// `Vec<u8>` or `Vec<char>`. Arrays, and tuples of up to eight, read their parts in order.
///
/// ```
/// use cp_io::{Reader, Result, Scan};
///
/// struct Point(i64, i64);
///
/// impl Scan for Point {
///     fn scan(input: &mut Reader) -> Result<Self> {
///         Ok(Point(input.read()?, input.read()?))
///     }
/// }
///
/// let points: Vec<Point> = Reader::new("1 2\n3 4".as_bytes()).read_vec(2)?;
/// assert_eq!(points[1].0, 3);
/// # Ok::<(), cp_io::Error>(())
/// ```
pub trait Scan: Sized {
    /// Reads one value.
    fn scan(input: &mut Reader) -> Result<Self>;

    /// Lets `read_vec` take values that are already converted, until it has `goal` of them. No
    /// other crate can name `Batch`, so none can call or replace this.
    #[doc(hidden)]
    #[inline(always)]
    fn scan_ready(_batch: &mut Batch, _values: &mut Vec<Self>, _goal: usize) {}
}

macro_rules! scan_integers {
    ($($type:ty),+ => $convert:ident, $quick:ident) => {$(
        impl Scan for $type {
            #[inline(always)]
            fn scan(input: &mut Reader) -> Result<Self> {
                input.cursor.value(stringify!($type), Batch::$convert, Batch::$quick)
            }

            #[inline]
            fn scan_ready(batch: &mut Batch, values: &mut Vec<Self>, goal: usize) {
                let run = take_run::<Self>(batch, goal - values.len());
                values.extend(run.iter().map(|&value| value as Self));
            }
        }
    )+};
}

scan_integers!(u8, u16, u32, u128, usize => convert_integers, integer);
scan_integers!(i8, i16, i32, i64, i128, isize => convert_integers, integer);
scan_integers!(u64 => convert_naturals, natural);

/// Takes up to `most` converted integers, as far as they fit a `T`.
#[inline]
fn take_run<T: TryFrom<i64>>(batch: &mut Batch, most: usize) -> &[i64] {
    let ready = batch.integers.values.get(batch.next..).unwrap_or_default();
    let length = run_length(&ready[..ready.len().min(most)], |value| narrow::<T>(value).is_none());
    batch.next += length;
    &ready[..length]
}

impl Scan for f64 {
    #[inline(always)]
    fn scan(input: &mut Reader) -> Result<Self> {
        input.cursor.value("f64", Batch::convert_decimals, Batch::double)
    }
}

impl Scan for f32 {
    #[inline(always)]
    fn scan(input: &mut Reader) -> Result<Self> {
        input.cursor.value("f32", Batch::convert_decimals, Batch::single)
    }
}

impl Scan for char {
    #[inline(always)]
    fn scan(input: &mut Reader) -> Result<Self> {
        input.cursor.value("char", |_| {}, Batch::ascii)
    }
}

impl Scan for String {
    fn scan(input: &mut Reader) -> Result<Self> {
        input.parse_as("String")
    }
}

impl Scan for Vec<u8> {
    fn scan(input: &mut Reader) -> Result<Self> {
        input.word().map(<[u8]>::to_vec)
    }
}

impl Scan for Vec<char> {
    fn scan(input: &mut Reader) -> Result<Self> {
        Ok(String::scan(input)?.chars().collect())
    }
}

impl<T: Scan, const N: usize> Scan for [T; N] {
    fn scan(input: &mut Reader) -> Result<Self> {
        let mut values = [(); N].map(|()| None);
        for value in &mut values {
            *value = Some(input.read()?);
        }
        Ok(values.map(Option::unwrap))
    }
}

macro_rules! scan_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Scan, $($rest: Scan),*> Scan for ($first, $($rest),*) {
            #[inline(always)]
            fn scan(input: &mut Reader) -> Result<Self> {
                Ok((input.read()?, $(input.read::<$rest>()?),*))
            }
        }
        scan_tuples!($($rest)*);
    };
}

scan_tuples!(A B C D E F G H);
