//! A seeded random source: one seed gives the same values on every machine and compiler.
//!
//! ```
//! let mut rng = cp_rng::Rng::new(7);
//! assert!((1..=6).contains(&rng.range(1..=6)));
//! ```

use bounds::Bounds;

/// The SplitMix64 generator. It is not for secrets.
pub struct Rng {
    state: u64,
}

impl Rng {
    /// Starts the sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// Reads the `SEED SIZE` arguments that `cargo stress` gives a generator, and returns the
    /// source with the size. Other arguments end the process with exit code 2.
    pub fn from_args() -> (Self, usize) {
        let numbers: Vec<Option<u64>> =
            std::env::args_os().skip(1).map(|argument| argument.to_str()?.parse().ok()).collect();
        let [Some(seed), Some(size @ 1..)] = numbers[..] else {
            eprintln!("error: a generator takes two whole numbers: SEED, and SIZE from 1 up");
            std::process::exit(2);
        };
        (Self::new(seed), size as usize)
    }

    /// The next 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ (bits >> 31)
    }

    /// A number in `range`, as in `0..n` or `1..=n`, whose type is that of its bounds.
    ///
    /// # Panics
    /// If the range is empty or holds more than 2^64 numbers.
    pub fn range<T>(&mut self, range: impl Bounds<T>) -> T
    where
        T: TryInto<i128> + TryFrom<i128>,
    {
        let (low, end, excluded) = range.into_parts();
        let draw = || {
            let (low, end): (i128, i128) = (low.try_into().ok()?, end.try_into().ok()?);
            let high = end.checked_sub(excluded)?;
            let count = u128::from(u64::try_from(high.checked_sub(low)?).ok()?) + 1;
            let offset = (u128::from(self.bits()) * count) >> 64;
            T::try_from(low + offset as i128).ok()
        };
        draw().expect("a range must hold from 1 to 2^64 numbers")
    }

    /// True once in `times` calls, on average.
    pub fn one_in(&mut self, times: u64) -> bool {
        self.range(1..=times) == 1
    }

    /// One of `items`, which must not be empty.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.range(0..items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.range(0..=last));
        }
    }
}

/// Private, so that no other type can be a range.
mod bounds {
    use std::ops::{Range, RangeInclusive};

    pub trait Bounds<T> {
        /// The start, the end, and how many numbers at the end are left out.
        fn into_parts(self) -> (T, T, i128);
    }

    impl<T> Bounds<T> for Range<T> {
        fn into_parts(self) -> (T, T, i128) {
            (self.start, self.end, 1)
        }
    }

    impl<T> Bounds<T> for RangeInclusive<T> {
        fn into_parts(self) -> (T, T, i128) {
            let (start, end) = self.into_inner();
            (start, end, 0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rng;
    use std::collections::BTreeSet;

    #[test]
    fn follows_the_published_splitmix64_sequence() {
        let mut rng = Rng::new(1_234_567);
        assert_eq!(rng.bits(), 6_457_827_717_110_365_317);
        assert_eq!(rng.bits(), 3_203_168_211_198_807_973);
    }

    #[test]
    fn a_range_gives_all_its_numbers_and_no_other() {
        let mut rng = Rng::new(0);
        let seen: BTreeSet<i8> = (0..200).map(|_| rng.range(-2..=2)).collect();
        assert_eq!(seen, (-2..=2).collect());
        assert_eq!(Rng::new(1).range(0..=u64::MAX), Rng::new(1).bits());
    }

    /// The first published value is 0.35008 of 2^64.
    #[test]
    fn both_kinds_of_range_scale_the_bits() {
        let rng = || Rng::new(1_234_567);
        assert_eq!([rng().range(0..1000), rng().range::<u16>(0..=999)], [350, 350]);
        assert_eq!(rng().range(-5..-4), -5);
        assert_eq!(*rng().pick(&['a', 'b', 'c']), 'b');
    }

    #[test]
    #[should_panic(expected = "a range must hold from 1")]
    fn an_empty_range_is_refused() {
        Rng::new(0).range(0..0_usize);
    }

    #[test]
    fn a_shuffle_reaches_every_order() {
        let mut rng = Rng::new(0);
        let mut orders = BTreeSet::new();
        for _ in 0..200 {
            let mut items = [1, 2, 3];
            rng.shuffle(&mut items);
            orders.insert(items);
        }
        assert_eq!(orders.len(), 6);
    }
}
