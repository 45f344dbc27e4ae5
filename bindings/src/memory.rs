//! Every read and write of the caller's memory. Its structs may be of an older or a newer version
//! than ours, and need not be aligned. Each function relies on the contract in the crate's root.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use aggro_sdk::{BodyId, EnemyId, PlayerId};

use crate::AGGRO_MAX_NAME;
use crate::display::{AggroBody, AggroRole, AggroVec3};
use crate::status::{AggroStatus, Answer, Fault};

/// No version of a struct will be larger, so a larger size is a mistake.
const MAX_SIZE: usize = 4096;

/// A struct that later versions may lengthen.
pub(crate) trait Versioned: Copy {
    /// The struct's size in the first version of the ABI that had it.
    const FIRST_SIZE: usize;
}

/// A struct that the caller passes in.
///
/// # Safety
/// Any bytes are a valid value.
pub(crate) unsafe trait Given: Versioned {}

pub(crate) fn null(what: &str) -> Fault {
    AggroStatus::BadArgument.because(format!("`{what}` is null"))
}

pub(crate) fn too_new(what: &str) -> Fault {
    let message = format!("`{what}` sets a field that this library is too old to know");
    AggroStatus::Unsupported.because(message)
}

fn check_size<T: Versioned>(size: usize, what: &str) -> Result<(), Fault> {
    const { assert!(T::FIRST_SIZE <= size_of::<T>()) };
    if (T::FIRST_SIZE..=MAX_SIZE).contains(&size) {
        return Ok(());
    }
    let ours = size_of::<T>();
    Err(AggroStatus::BadArgument.because(format!("the size of `{what}` is {ours}, not {size}")))
}

/// Reads the caller's struct. Fields that its version lacks become zero, and fields that ours lacks
/// must be zero.
pub(crate) unsafe fn read<T: Given>(from: *const T, size: usize, what: &str) -> Result<T, Fault> {
    check_size::<T>(size, what)?;
    // SAFETY: the caller keeps the crate's contract for its pointers.
    let bytes = unsafe { bytes(from.cast(), size, what)? };
    let (known, newer) = bytes.split_at(size.min(size_of::<T>()));
    if newer.iter().any(|byte| *byte != 0) {
        return Err(too_new(what));
    }
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: `known` is no longer than a `T`, for which any bytes will do.
    unsafe {
        value.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len());
        Ok(value.assume_init())
    }
}

pub(crate) unsafe fn bytes<'a>(
    from: *const u8,
    size: usize,
    what: &str,
) -> Result<&'a [u8], Fault> {
    if from.is_null() {
        return Err(null(what));
    }
    // SAFETY: the caller keeps the crate's contract for its pointers.
    Ok(unsafe { std::slice::from_raw_parts(from, size) })
}

/// Reads a body that may be left out.
pub(crate) unsafe fn body(from: *const AggroBody) -> Result<Option<BodyId>, Fault> {
    if from.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller keeps the crate's contract. The role is read as a number, since it may be any.
    match unsafe { from.cast::<[u32; 2]>().read_unaligned() } {
        [role, id] if role == AggroRole::Player as u32 => Ok(Some(BodyId::Player(PlayerId(id)))),
        [role, id] if role == AggroRole::Enemy as u32 => Ok(Some(BodyId::Enemy(EnemyId(id)))),
        _ => Err(AggroStatus::BadArgument.because("`body` is neither a player nor an enemy")),
    }
}

/// Reads a point that may be left out.
pub(crate) unsafe fn point(from: *const AggroVec3) -> Result<Option<[f32; 3]>, Fault> {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    let point: Option<[f32; 3]> =
        (!from.is_null()).then(|| unsafe { from.read_unaligned() }.into());
    check_finite(&point.unwrap_or_default(), "point")?;
    Ok(point)
}

pub(crate) fn check_finite(numbers: &[f32], what: &str) -> Result<(), Fault> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(AggroStatus::BadArgument.because(format!("`{what}` holds {number}"))),
        None => Ok(()),
    }
}

/// Reads a string. An empty one counts as none, since an engine's unset text field gives that.
pub(crate) unsafe fn text(from: *const c_char, what: &str) -> Result<Option<String>, Fault> {
    if from.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller keeps the crate's contract for its pointers.
    let text = unsafe { CStr::from_ptr(from) }.to_str();
    let text =
        text.map_err(|_| AggroStatus::BadArgument.because(format!("`{what}` is not UTF-8")))?;
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

pub(crate) unsafe fn needed_text(from: *const c_char, what: &str) -> Result<String, Fault> {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    let text = unsafe { text(from, what)? };
    text.ok_or_else(|| AggroStatus::BadArgument.because(format!("`{what}` is null or empty")))
}

/// A name as a C string, cut between two characters if it is too long.
pub(crate) fn name(text: &str) -> [c_char; AGGRO_MAX_NAME] {
    let text = &text.as_bytes()[..text.floor_char_boundary(AGGRO_MAX_NAME - 1)];
    std::array::from_fn(|at| text.get(at).map_or(0, |byte| *byte as c_char))
}

/// Where a result goes. It is checked before the call changes anything.
pub(crate) struct Out<T> {
    at: *mut T,
    size: usize,
    capacity: usize,
}

impl<T: Copy> Out<T> {
    /// A place for values of a type that never grows.
    pub unsafe fn fixed(at: *mut T, capacity: usize, what: &str) -> Result<Out<T>, Fault> {
        if at.is_null() && capacity > 0 {
            return Err(null(what));
        }
        Ok(Out { at, size: size_of::<T>(), capacity })
    }

    pub unsafe fn sized(at: *mut T, size: usize, capacity: usize, what: &str) -> Result<Self, Fault>
    where
        T: Versioned,
    {
        if capacity > 0 {
            check_size::<T>(size, what)?;
        }
        // SAFETY: the caller keeps the crate's contract for its pointers.
        Ok(Out { size, ..unsafe { Out::fixed(at, capacity, what)? } })
    }

    /// Writes as many values as fit, with zero in the fields that we lack, and counts them all.
    pub fn fill(&self, values: impl IntoIterator<Item = T>) -> usize {
        let (known, mut count) = (self.size.min(size_of::<T>()), 0);
        for value in values {
            if count < self.capacity {
                // SAFETY: whoever made this vouched for `capacity` places of `size` bytes.
                unsafe {
                    let to = self.at.cast::<u8>().add(count * self.size);
                    to.copy_from_nonoverlapping((&raw const value).cast(), known);
                    to.add(known).write_bytes(0, self.size - known);
                }
            }
            count += 1;
        }
        count
    }

    pub fn give(&self, value: Option<T>) -> Answer {
        Ok(AggroStatus::ok_if(self.fill(value) > 0))
    }
}
