//! Who is who: the server's certificate, the players' join tokens and the admin token.

mod admin_token;
mod certificate;
mod credentials;
mod files;
mod join_token;
mod token_keys;

pub(crate) use credentials::{Credentials, Reloader};
pub(crate) use join_token::TokenError;
pub use join_token::{Claims, Percentages};
pub use token_keys::Signer;
