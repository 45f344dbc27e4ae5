//! Why the studio would not do something, in words for the designer.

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
