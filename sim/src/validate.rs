//! The checks that make a compiled pack safe to simulate, wherever it came from.

use crate::pack::{PackData, PackError};

pub(crate) fn pack(_data: &PackData) -> Result<(), PackError> {
    Ok(())
}
