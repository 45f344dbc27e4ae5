//! How a call tells that it failed.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use aggro_sdk::{Error, ErrorKind};

/// A negative status is a failure, which aggro_last_error() puts in words.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggroStatus {
    Ok = 0,
    /// No failure, but nothing to give or do: no event waits, no tick is due, or play has not begun.
    Nothing = 1,
    /// The client is null, closed, or was never opened.
    BadHandle = -1,
    /// A null pointer, a wrong size, text that is not UTF-8, or a number that is not finite.
    BadArgument = -2,
    /// The call needs solo play, or a newer library.
    Unsupported = -3,
    /// A bug in Aggro or in a node. That client can only be closed; others go on.
    Panicked = -4,
    Other = -5,
    /// The address is malformed or has no host, or the server there does not answer.
    Unreachable = -6,
    /// The server's certificate is not trusted, or the one to trust cannot be read.
    Certificate = -7,
    /// The two builds differ in protocol, simulation revision or nodes, or a save is of a later release.
    Incompatible = -8,
    /// The join token is missing or not good.
    Unauthorized = -9,
    /// The room or the server has no place free.
    Full = -10,
    /// A name is wrong or taken, or a command or a message was refused.
    BadRequest = -11,
    /// The server is draining or has shut down, the room cannot take a command just now, or a message
    /// has no room to go to.
    Unavailable = -12,
    /// The room has ended, or no longer keeps this player's place.
    Gone = -13,
    /// The same player has joined from elsewhere.
    Replaced = -14,
    Kicked = -15,
    /// One side sent what the other could not read.
    Protocol = -16,
    /// The pack cannot be loaded.
    Pack = -17,
    /// Messages are over their rate, or too many have yet to reach the room. Try again later.
    Busy = -18,
    /// The bytes are not a save or are damaged, or the fight cannot be saved.
    Save = -19,
}

pub(crate) struct Fault(AggroStatus, String);

pub(crate) type Answer = Result<AggroStatus, Fault>;

impl AggroStatus {
    pub(crate) fn because(self, message: impl ToString) -> Fault {
        Fault(self, message.to_string())
    }

    pub(crate) fn ok_if(is_done: bool) -> AggroStatus {
        if is_done { AggroStatus::Ok } else { AggroStatus::Nothing }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        let status = match error.kind() {
            ErrorKind::Unreachable => AggroStatus::Unreachable,
            ErrorKind::Certificate => AggroStatus::Certificate,
            ErrorKind::Incompatible => AggroStatus::Incompatible,
            ErrorKind::Unauthorized => AggroStatus::Unauthorized,
            ErrorKind::Full => AggroStatus::Full,
            ErrorKind::BadRequest => AggroStatus::BadRequest,
            ErrorKind::Unavailable => AggroStatus::Unavailable,
            ErrorKind::Gone => AggroStatus::Gone,
            ErrorKind::Replaced => AggroStatus::Replaced,
            ErrorKind::Kicked => AggroStatus::Kicked,
            ErrorKind::Protocol => AggroStatus::Protocol,
            ErrorKind::Pack => AggroStatus::Pack,
            ErrorKind::Save => AggroStatus::Save,
            _ => AggroStatus::Other,
        };
        status.because(error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Answer) -> AggroStatus {
    // What a panic leaves half changed is one client, which its poisoned lock puts out of reach.
    let answer = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(AggroStatus::Panicked.because(format!("panicked: {text}")))
    });
    answer.unwrap_or_else(|Fault(status, message)| {
        let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
        // A thread that is ending may have lost its locals already.
        _ = LAST_ERROR.try_with(|last| last.replace(message));
        status
    })
}

/// Why this thread's latest failure came about. It is never null, and lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
