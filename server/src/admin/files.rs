//! The files of a generated level, as a request carries them. They stay in memory, and their paths
//! never reach the disk.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::Pin;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use multer::Multipart;

use super::error::ApiError;

/// The largest body, in bytes.
const MAX_BODY: usize = 64 << 20;
const MAX_FILES: usize = 256;
const MAX_PATH_BYTES: usize = 255;
/// The path of a body that is one file.
const LONE_FILE: &str = "level.kdl";

/// Reads the parts of a `multipart/form-data` body, or any other body as one KDL file.
pub(super) async fn read(request: Request) -> Result<Vec<(String, Bytes)>, ApiError> {
    let form = request.headers().get(header::CONTENT_TYPE).and_then(|form| form.to_str().ok());
    let form = form.unwrap_or_default().to_owned();
    let is = |start: &str| form.to_ascii_lowercase().starts_with(start);
    let mut body = request.into_body();
    let files = if is("multipart/") {
        read_parts(&mut body, &form).await
    } else if is("application/json") {
        let rule = "send the files as multipart/form-data, or the text of one KDL file as the body";
        Err(ApiError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, rule))
    } else {
        read_whole(&mut body).await.map(|text| vec![(LONE_FILE.to_owned(), text)])
    };
    discard(body).await;
    files
}

/// Reads what is left of a body, up to the limit. Many clients see no answer until they have sent
/// all of their request.
pub(super) async fn discard(mut body: Body) {
    let mut read = 0;
    while read <= MAX_BODY
        && let Some(Ok(bytes)) = next_bytes(&mut body).await
    {
        read += bytes.len();
    }
}

async fn next_bytes(body: &mut Body) -> Option<Result<Bytes, axum::Error>> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await?;
    Some(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

async fn read_whole(body: &mut Body) -> Result<Bytes, ApiError> {
    let mut whole = Vec::new();
    while let Some(bytes) = next_bytes(body).await {
        let bytes = bytes.map_err(|error| bad(format!("the body cannot be read: {error}")))?;
        if whole.len() + bytes.len() > MAX_BODY {
            let rule = format!("a level's files may total at most {} MiB", MAX_BODY >> 20);
            return Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, rule));
        }
        whole.extend_from_slice(&bytes);
    }
    Ok(whole.into())
}

async fn read_parts(body: &mut Body, form: &str) -> Result<Vec<(String, Bytes)>, ApiError> {
    let malformed = |error| bad(format!("the body is not multipart/form-data: {error}"));
    let boundary = multer::parse_boundary(form).map_err(malformed)?;
    let whole = Body::from(read_whole(body).await?).into_data_stream();
    let mut parts = Multipart::new(whole, boundary);
    let mut files = BTreeMap::new();
    while let Some(part) = parts.next_field().await.map_err(malformed)? {
        let path = part.file_name().or(part.name()).unwrap_or_default().replace('\\', "/");
        let path = path.trim_start_matches("./").to_owned();
        if !(1..=MAX_PATH_BYTES).contains(&path.len()) {
            return Err(bad(format!("each part needs a filename of 1 to {MAX_PATH_BYTES} bytes")));
        } else if files.contains_key(&path) {
            return Err(bad(format!("two parts have the filename {path:?}")));
        } else if files.len() == MAX_FILES {
            return Err(bad(format!("a level may have at most {MAX_FILES} files")));
        }
        files.insert(path, part.bytes().await.map_err(malformed)?);
    }
    Ok(files.into_iter().collect())
}

fn bad(sentence: String) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, sentence)
}
