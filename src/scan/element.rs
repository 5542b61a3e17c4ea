//! The types that can be summed.

use bytemuck::Pod;

/// `u32` and `i32`, whose sums wrap, and `f32`.
pub trait Element: Summable {}

impl Element for u32 {}
impl Element for i32 {}
impl Element for f32 {}

/// Not exported, which keeps [`Element`] closed.
pub trait Summable: Pod + Send + Sync {
    const IS_FLOAT: bool;
    /// What the CPU back end adds in.
    type Sum: Copy + Default + Send + Sync;

    fn widen(self) -> Self::Sum;
    fn narrow(sum: Self::Sum) -> Self;
    fn add(a: Self::Sum, b: Self::Sum) -> Self::Sum;
}

macro_rules! summable {
    ($element:ty, $sum:ty, $add:path, is_float: $is_float:literal) => {
        impl Summable for $element {
            const IS_FLOAT: bool = $is_float;
            type Sum = $sum;

            #[inline]
            fn widen(self) -> $sum {
                self.into()
            }

            #[inline]
            fn narrow(sum: $sum) -> Self {
                sum as Self
            }

            #[inline]
            fn add(a: $sum, b: $sum) -> $sum {
                $add(a, b)
            }
        }
    };
}

summable!(u32, u32, u32::wrapping_add, is_float: false);
summable!(i32, i32, i32::wrapping_add, is_float: false);
summable!(f32, f64, std::ops::Add::add, is_float: true);
