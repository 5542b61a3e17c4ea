//! What can be wrong with a tensor.

use std::ffi::c_void;

use super::Dtype;

/// What is wrong with a tensor, or with an operation on it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TensorError {
    /// Its shape does not suit the operation.
    #[error("the shape must be {needed}, not {found:?}")]
    #[non_exhaustive]
    WrongShape {
        /// What would do.
        needed: String,
        /// The shape that it has.
        found: Vec<usize>,
    },

    /// Its element type does not suit the operation.
    #[error("the elements must be {needed}, not {found}")]
    #[non_exhaustive]
    WrongDtype {
        /// What would do.
        needed: &'static str,
        /// The type that it has.
        found: Dtype,
    },

    /// It has no such axis.
    #[error("there is no axis {axis} in {rank} dimensions")]
    #[non_exhaustive]
    NoSuchAxis {
        /// The axis that was asked for.
        axis: usize,
        /// How many it has.
        rank: usize,
    },

    /// A caller's memory cannot be used, for this reason.
    #[error("unsuitable memory: {0}")]
    UnsuitableMemory(&'static str),
}

impl TensorError {
    pub(crate) fn wrong_shape(needed: impl Into<String>, found: &[usize]) -> crate::Error {
        Self::WrongShape { needed: needed.into(), found: found.into() }.into()
    }

    pub(super) fn check_pointer(pointer: *mut c_void, dtype: Dtype) -> Result<(), Self> {
        match pointer.addr() {
            0 => Err(Self::UnsuitableMemory("the pointer is null")),
            address if address.is_multiple_of(dtype.bytes()) => Ok(()),
            _ => {
                Err(Self::UnsuitableMemory("the pointer is not aligned to the size of an element"))
            }
        }
    }
}
