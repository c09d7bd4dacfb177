//! Parts of a request, with problems for rejections. An unknown parameter is always an error.

use std::collections::HashMap;
use std::time::Duration;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;

use super::Problem;
use crate::job::request::{field_names, parse_id};

const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// The `{id}` of a route.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Id {
    /// The id that the job or graph was given when it was made.
    #[param(example = "01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b")]
    pub id: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = Path::<HashMap<String, String>>::from_request_parts(parts, state).await;
        let id = path.ok().and_then(|path| parse_id(path.get("id")?));
        id.map(|id| Self { id })
            .ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "not_found", "nothing has this id"))
    }
}

/// The query string, shared out between two structs.
pub struct Query<A = Nothing, B = Nothing>(pub A, pub B);

#[derive(Deserialize)]
pub struct Nothing {}

impl<S: Sync, A: DeserializeOwned, B: DeserializeOwned> FromRequestParts<S> for Query<A, B> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = parts.uri.query().unwrap_or_default().as_bytes();
        let (known, mut seen) = ([field_names::<A>(), field_names::<B>()].concat(), Vec::new());
        for (name, _) in form_urlencoded::parse(query) {
            if !known.contains(&&*name) {
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                let detail = format!("unknown parameter; this route takes {known}");
                return Err(Problem::new(StatusCode::BAD_REQUEST, "unknown_parameter", detail).in_field(name));
            }
            if seen.contains(&name) {
                return Err(Problem::bad_parameter(name, "is given twice"));
            }
            seen.push(name);
        }
        Ok(Self(parse_query(query)?, parse_query(query)?))
    }
}

fn parse_query<T: DeserializeOwned>(query: &[u8]) -> Result<T, Problem> {
    serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(form_urlencoded::parse(query)))
        .map_err(|error| Problem::bad_parameter(error.path(), error.inner()))
}

/// The header that asks to wait for a job.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Header)]
pub struct Prefer {
    /// `wait=SECONDS` holds the answer until the job ends, for at most that long and an hour.
    #[serde(rename = "Prefer")]
    #[param(example = "wait=60")]
    preferences: Option<String>,
}

impl Prefer {
    pub fn of(headers: &HeaderMap) -> Self {
        let values: Vec<_> =
            headers.get_all("prefer").iter().filter_map(|value| value.to_str().ok()).collect();
        Self { preferences: (!values.is_empty()).then(|| values.join(",").to_ascii_lowercase()) }
    }

    /// A preference that is not understood is ignored, as RFC 7240 asks. A bare `wait` is a minute.
    pub fn wait(&self) -> Option<Duration> {
        self.preferences.as_ref()?.split([',', ';']).find_map(|preference| {
            let (name, seconds) = preference.split_once('=').unwrap_or((preference, "60"));
            let seconds: f64 =
                seconds.trim().trim_matches('"').parse().ok().filter(|_| name.trim() == "wait")?;
            Duration::try_from_secs_f64(seconds.clamp(-1.0, LONGEST_WAIT.as_secs_f64())).ok()
        })
    }
}
