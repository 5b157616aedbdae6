//! The types that can be read.

use super::{token::*, Reader, Result};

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
}

macro_rules! scan_token {
    ($($type:ty),+ => $quick:ident) => {$(
        impl Scan for $type {
            #[inline(always)]
            fn scan(input: &mut Reader) -> Result<Self> {
                input.parse(stringify!($type), $quick)
            }
        }
    )+};
}

scan_token!(u8, u16, u32, u64, u128, usize => unsigned);
scan_token!(i8, i16, i32, i64, i128, isize => signed);
scan_token!(f64 => decimal);
scan_token!(f32, String => never);
scan_token!(char => ascii);

fn never<T>(_: Token) -> Option<T> {
    None
}

#[inline]
fn ascii(token: Token) -> Option<char> {
    (token.length == 1 && token.first < 128).then_some(token.first.into())
}

#[inline(always)]
fn unsigned<T: TryFrom<u64>>(token: Token) -> Option<T> {
    token.number(std::mem::size_of::<T>() > 4)?.try_into().ok()
}

#[inline(always)]
fn signed<T: TryFrom<i64>>(mut token: Token) -> Option<T> {
    let negative = token.strip_minus()?;
    let value = i64::try_from(token.number(std::mem::size_of::<T>() > 4)?).ok()?;
    T::try_from(if negative { -value } else { value }).ok()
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
