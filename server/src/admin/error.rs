//! Every error of the admin API is `{"error": "a sentence"}`, sometimes with more keys.

use aggro_room::command::Refusal;
use axum::Json;
use axum::extract::rejection::{BytesRejection, PathRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::error::RoomError;

pub(super) struct ApiError(StatusCode, Value);

impl ApiError {
    pub fn new(status: StatusCode, error: impl ToString) -> ApiError {
        ApiError(status, json!({ "error": error.to_string() }))
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> ApiError {
        self.1[key] = value.into();
        self
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}

impl From<RoomError> for ApiError {
    fn from(error: RoomError) -> ApiError {
        let status = match &error {
            RoomError::NotFound(_) | RoomError::NoPack(_) => StatusCode::NOT_FOUND,
            RoomError::Exists(_) => StatusCode::CONFLICT,
            RoomError::BadName | RoomError::Unknown(_) | RoomError::BadKey(_) => {
                StatusCode::BAD_REQUEST
            }
            RoomError::Unsettled | RoomError::Unsaved => StatusCode::SERVICE_UNAVAILABLE,
            RoomError::Elsewhere { server, admin, certificate } => {
                return ApiError::new(StatusCode::MISDIRECTED_REQUEST, &error)
                    .with("server", server.as_str())
                    .with("admin", admin.as_str())
                    .with("certificate", certificate.as_str());
            }
            RoomError::TooMany(_) | RoomError::PacksFull(_) | RoomError::Draining => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            RoomError::Command(refused) => {
                let status = match refused.kind {
                    Refusal::Invalid => StatusCode::BAD_REQUEST,
                    Refusal::NotFound => StatusCode::NOT_FOUND,
                    Refusal::Busy => StatusCode::TOO_MANY_REQUESTS,
                };
                return ApiError::new(status, refused).with("field", refused.field.clone());
            }
            RoomError::Expired(expired) => {
                return ApiError::new(StatusCode::GONE, expired).with("oldest", expired.oldest);
            }
        };
        ApiError::new(status, error)
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for ApiError {
            fn from(rejection: $rejection) -> ApiError {
                ApiError::new(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

from_rejections!(BytesRejection, PathRejection, QueryRejection);
