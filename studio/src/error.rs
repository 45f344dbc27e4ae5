//! Why the studio would not do something, in words for the designer.

use std::io::{Error, ErrorKind};

/// Why a request was refused. A refused request has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StudioError(pub(crate) String);

pub(crate) type Answer<T> = Result<T, StudioError>;

pub(crate) fn refuse<T>(why: impl Into<String>) -> Answer<T> {
    Err(StudioError(why.into()))
}

/// Turns any error into a refusal, for `map_err`.
pub(crate) fn because(error: impl ToString) -> StudioError {
    StudioError(error.to_string())
}

/// `text` with each error of the operating system in it put in a designer's words. Such errors
/// arrive inside the messages of the checker and of other crates, so they are found by their text.
pub(crate) fn in_plain_words(text: &str) -> String {
    let code = |rest: &str| rest.split_once(')')?.0.parse().ok();
    let errors = text.split("(os error ").skip(1).filter_map(code).map(Error::from_raw_os_error);
    errors.fold(text.to_owned(), |text, error| text.replace(&error.to_string(), &plainly(&error)))
}

fn plainly(error: &Error) -> String {
    let words = match error.kind() {
        ErrorKind::NotFound => "it is not there",
        ErrorKind::PermissionDenied => "you do not have permission",
        ErrorKind::AlreadyExists => "something of that name is already there",
        ErrorKind::NotADirectory => "a file stands where its folder should be",
        ErrorKind::IsADirectory => "it is a folder",
        ErrorKind::InvalidFilename => "this system does not allow that name",
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full",
        ErrorKind::ResourceBusy => "another program is using it",
        ErrorKind::ConnectionRefused => "nothing is listening there",
        ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => "the connection was cut",
        ErrorKind::TimedOut => "it took too long",
        _ => {
            let said = error.to_string();
            return said.split(" (os error").next().unwrap_or_default().to_lowercase();
        }
    };
    words.to_owned()
}
