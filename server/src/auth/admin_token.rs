//! The bearer token of the admin API.

use super::files::{read, secret, write_new};
use crate::config::Config;
use crate::error::StartError;

const MIN_ADMIN_TOKEN: usize = 16;

/// The hash of the token that the admin API needs, if it needs one.
pub(super) fn admin_token(config: &Config) -> Result<Option<blake3::Hash>, StartError> {
    let path = match &config.admin_token_file {
        Some(path) => path.clone(),
        None if config.admin.ip().is_loopback() => return Ok(None),
        None => {
            let path = config.state_dir.join("admin-token");
            if !path.exists() {
                write_new(&path, &secret(), false)?;
                tracing::info!("the admin API needs the bearer token in {}", path.display());
            }
            path
        }
    };
    let bytes = read(&path)?;
    let token = bytes.trim_ascii();
    if token.len() < MIN_ADMIN_TOKEN || !token.iter().all(u8::is_ascii_graphic) {
        let rule = format!("an admin token is {MIN_ADMIN_TOKEN} or more visible ASCII characters");
        return Err(StartError::file(&path, rule));
    }
    Ok(Some(blake3::hash(token)))
}
