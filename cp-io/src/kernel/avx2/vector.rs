//! Safe vectors of 32 bytes. Only an [`Avx2`] can make a [`Vector`], and only a processor with AVX2
//! gives an `Avx2`. So whoever holds either may use the instructions.

use std::arch::x86_64::*;
use std::mem::{size_of, transmute};
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

pub const BYTES: usize = 32;
/// Times a `u16`, this is that number in all four places of a lane.
pub const EACH_U16: u64 = u64::MAX / 0xFFFF;

/// Proof that the processor has AVX2 and POPCNT.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// Operators work on four lanes of 64 bits. A shift by 64 or more gives zero.
#[derive(Clone, Copy)]
pub struct Vector(__m256i);

/// Scalars that have no padding, and that any bits make.
pub trait Scalar {}
impl Scalar for u8 {}
impl Scalar for u16 {}
impl Scalar for u32 {}
impl Scalar for u64 {}
impl Scalar for i64 {}
impl Scalar for f64 {}

/// A vector, or a `u64` that stands for itself in each lane.
pub trait Operand {
    fn raw(self) -> __m256i;
}

impl Operand for Vector {
    #[inline(always)]
    fn raw(self) -> __m256i {
        self.0
    }
}

impl Operand for u64 {
    #[inline(always)]
    fn raw(self) -> __m256i {
        // SAFETY: any 32 bytes make a vector, and this needs no instruction.
        unsafe { transmute::<[u64; 4], __m256i>([self; 4]) }
    }
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            Some(Self(()))
        } else {
            None
        }
    }

    /// Calls `work` in a function that the compiler may fill with these instructions.
    pub fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,popcnt")]
        unsafe fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves the features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    pub fn each(self, lane: u64) -> Vector {
        Vector(lane.raw())
    }

    /// The first 32 bytes of `numbers`.
    #[inline(always)]
    pub fn load<T: Scalar>(self, numbers: &[T]) -> Vector {
        let source = numbers[..BYTES / size_of::<T>()].as_ptr();
        // SAFETY: `self` proves AVX2, and the slice has 32 bytes.
        Vector(unsafe { _mm256_loadu_si256(source.cast()) })
    }

    /// The first 16 bytes of each.
    #[inline(always)]
    pub fn load_halves(self, low: &[u8], high: &[u8]) -> Vector {
        // SAFETY: `self` proves AVX2, and each slice has 16 bytes.
        Vector(unsafe {
            _mm256_loadu2_m128i(high[..16].as_ptr().cast(), low[..16].as_ptr().cast())
        })
    }

    /// The first four numbers, one a lane.
    #[inline(always)]
    pub fn load_widened(self, numbers: &[u16]) -> Vector {
        // SAFETY: `self` proves AVX2, and the slice has 8 bytes.
        Vector(unsafe { _mm256_cvtepu16_epi64(_mm_loadl_epi64(numbers[..4].as_ptr().cast())) })
    }
}

macro_rules! operators {
    ($($trait:ident::$name:ident = $intrinsic:ident,)+) => {$(
        impl<T: Operand> $trait<T> for Vector {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: T) -> Self {
                // SAFETY: `self` proves AVX2.
                Self(unsafe { $intrinsic(self.0, other.raw()) })
            }
        }
    )+};
}

operators! {
    Add::add = _mm256_add_epi64,
    Sub::sub = _mm256_sub_epi64,
    BitAnd::bitand = _mm256_and_si256,
    BitOr::bitor = _mm256_or_si256,
    BitXor::bitxor = _mm256_xor_si256,
    Shl::shl = _mm256_sllv_epi64,
    Shr::shr = _mm256_srlv_epi64,
}

macro_rules! methods {
    ($($name:ident = $intrinsic:ident,)+) => {$(
        #[inline(always)]
        pub fn $name(self, other: impl Operand) -> Self {
            // SAFETY: `self` proves AVX2.
            Self(unsafe { $intrinsic(self.0, other.raw()) })
        }
    )+};
}

impl Vector {
    methods! {
        // Comparisons give all ones or zero. `exceeds` takes its lanes as signed.
        equals = _mm256_cmpeq_epi64,
        exceeds = _mm256_cmpgt_epi64,
        equals_u8 = _mm256_cmpeq_epi8,
        // `other & !self`.
        clears = _mm256_andnot_si256,
        add_u8 = _mm256_add_epi8,
        sub_u8 = _mm256_sub_epi8,
        max_u8 = _mm256_max_epu8,
        add_u16 = _mm256_add_epi16,
        saturating_sub_u8 = _mm256_subs_epu8,
        saturating_sub_u16 = _mm256_subs_epu16,
        // The product of the low 32 bits of each lane.
        mul_low_u32 = _mm256_mul_epu32,
        // Each two neighbours, times their weights in `other`, add up to one number twice as wide.
        weigh_u8 = _mm256_maddubs_epi16,
        weigh_u16 = _mm256_madd_epi16,
        // The sum of each lane's differences from the bytes of `other`.
        distance_u8 = _mm256_sad_epu8,

        // These treat each half of 16 bytes on its own.
        // The bytes at the places that `other` lists, modulo 16; zero for a place from 128 up.
        pick_u8 = _mm256_shuffle_epi8,
        // The numbers of `self` and then those of `other`, each at half its width.
        narrow_i16 = _mm256_packs_epi16,
        narrow_u32 = _mm256_packus_epi32,
        // The first lanes of `self` and of `other`, or their second lanes.
        first_lanes = _mm256_unpacklo_epi64,
        second_lanes = _mm256_unpackhi_epi64,
    }

    // Only decimals need these, so other bundles can leave them out.
    methods! {
        exceeds_i8 = _mm256_cmpgt_epi8,
        // The numbers at the places that `other` lists, each taken modulo 8.
        pick_u32 = _mm256_permutevar8x32_epi32,
    }

    /// The top bit of each byte.
    #[inline(always)]
    pub fn top_bits(self) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(self.0) as u32 }
    }

    /// The bytes of `set` where this has its top bit, and of `clear` elsewhere.
    #[inline(always)]
    pub fn select(self, set: impl Operand, clear: impl Operand) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_blendv_epi8(clear.raw(), set.raw(), self.0) })
    }

    #[inline(always)]
    pub fn add_f64(self, other: impl Operand) -> Self {
        // SAFETY: `self` proves AVX2.
        Self::from_floats(unsafe { _mm256_add_pd(floats(self), floats(other)) })
    }

    #[inline(always)]
    pub fn mul_f64(self, other: impl Operand) -> Self {
        // SAFETY: `self` proves AVX2.
        Self::from_floats(unsafe { _mm256_mul_pd(floats(self), floats(other)) })
    }

    #[inline(always)]
    pub fn div_f64(self, other: impl Operand) -> Self {
        // SAFETY: `self` proves AVX2.
        Self::from_floats(unsafe { _mm256_div_pd(floats(self), floats(other)) })
    }

    #[inline(always)]
    fn from_floats(floats: __m256d) -> Self {
        // SAFETY: any 32 bytes make a vector.
        Self(unsafe { transmute::<__m256d, __m256i>(floats) })
    }

    #[inline(always)]
    pub fn store<T: Scalar>(self, numbers: &mut [T]) {
        let target = numbers[..BYTES / size_of::<T>()].as_mut_ptr();
        // SAFETY: `self` proves AVX2, the slice has 32 bytes, and any bits make a `Scalar`.
        unsafe { _mm256_storeu_si256(target.cast(), self.0) }
    }

    /// Stores the bytes of one half that `places` picks, as `pick_u8` does.
    #[inline(always)]
    pub fn store_picked<const HALF: i32>(self, places: &[[u8; 2]; 8], numbers: &mut [u16]) {
        // SAFETY: `self` proves AVX2, and `places` and the slice have 16 bytes each.
        unsafe {
            let places = _mm_loadu_si128(places.as_ptr().cast());
            let half = _mm256_extracti128_si256::<HALF>(self.0);
            _mm_storeu_si128(numbers[..8].as_mut_ptr().cast(), _mm_shuffle_epi8(half, places));
        }
    }
}

#[inline(always)]
fn floats(operand: impl Operand) -> __m256d {
    // SAFETY: any 32 bytes make four floats.
    unsafe { transmute::<__m256i, __m256d>(operand.raw()) }
}
