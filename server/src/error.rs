//! Why a server does not start, or does not do as it is asked.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use aggro_room::command::CommandError;
use aggro_room::feed::CursorExpired;
use aggro_sim::pack::UnknownName;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("{0}")]
    Config(String),
    #[error("cannot listen on {address}: {}; choose another with --{flag}", explain(cause))]
    Listen { flag: &'static str, address: SocketAddr, cause: io::Error },
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => "that port is already in use".to_owned(),
        io::ErrorKind::AddrNotAvailable => "this machine has no such address".to_owned(),
        _ => cause.to_string(),
    }
}

impl StartError {
    pub(crate) fn file(path: &Path, problem: impl std::fmt::Display) -> StartError {
        StartError::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoomError {
    #[error("there is no room {0:?}")]
    NotFound(String),
    #[error("the room {0:?} already exists")]
    Exists(String),
    #[error(
        "a room's name has 1 to 64 bytes of letters, digits, `-`, `_` and `.`, and no `.` first"
    )]
    BadName,
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("the server is full: it takes {0} rooms")]
    TooMany(u32),
    #[error("the server is shutting down, and opens no new rooms")]
    Draining,
    #[error(transparent)]
    Expired(#[from] CursorExpired),
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error("the server holds no pack with the hash {0:?}; upload or compile it again")]
    NoPack(String),
    #[error(
        "the server is full: the packs of runs may take {0} MiB (`max_pack_mb`); \
         one is let go once its rooms have ended and its wait is over, or it is deleted"
    )]
    PacksFull(u32),
    #[error("the room is on another server, whose admin API is at {admin}")]
    Elsewhere { server: String, admin: String, certificate: String },
    #[error("the room is between two servers, or its store does not answer; ask again")]
    Unsettled,
    #[error("the command has run, but is not saved yet; repeat it with the same key until it is")]
    Unsaved,
    #[error("{0}")]
    BadKey(&'static str),
}
