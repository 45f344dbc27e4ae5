//! An exact square root that needs no division for lengths up to 16 m.

/// Half the root of `(256 + index) << 54`, which covers every number whose top two bits are not both zero.
static ROOTS: [u32; 769] = {
    let mut table = [0; 769];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((256 + index as u64) << 52).isqrt() as u32;
        index += 1;
    }
    table
};

/// The square root, rounded down, as [`u64::isqrt`] gives it.
#[inline]
pub(crate) fn isqrt(square: u64) -> u64 {
    if square == 0 {
        return 0;
    }
    let shift = square.leading_zeros() & !1;
    let (index, share) =
        (((square << shift) >> 54) as usize - 256, (square << shift) >> 34 & 0xf_ffff);
    let (low, high) = (u64::from(ROOTS[index]), u64::from(ROOTS[index + 1]));
    // A chord lies under the curve, here by about one part in two million.
    let guess = ((low + (((high - low) * share) >> 20)) << 1) >> (shift / 2);
    if square < 1 << 40 {
        return guess + u64::from((guess + 1) * (guess + 1) <= square);
    }
    let root = ((guess + square / guess) / 2).min(u32::MAX.into());
    root - u64::from(root * root > square)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_exact_on_both_sides_of_a_square() {
        let large = (1 << 21..1 << 32).step_by(4099).chain([u64::from(u32::MAX)]);
        for root in (1..1 << 21).chain(large) {
            let square = root * root;
            let near = [square - 1, square, square + root, square + 2 * root];
            assert_eq!(near.map(isqrt), [root - 1, root, root, root]);
        }
    }
}
