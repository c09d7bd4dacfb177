//! What a reverse proxy needs: a length for every download, and a path prefix.

use std::str::FromStr;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Version, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;

use super::{Problem, result_memory};

/// HTTP/1.0, which nginx speaks by default, ends a stream only by closing the connection, so a cut
/// download would look whole. A result never changes: it is written once to count it, and once to send it.
pub async fn give_length(request: Request, next: Next) -> Result<Response, Problem> {
    if request.version() != Version::HTTP_10 || result_memory::job_of(&request).is_none() {
        return Ok(next.run(request).await);
    }
    let (mut head, _) = request.into_parts();
    // How a stream is compressed depends on timing.
    head.headers.remove(header::ACCEPT_ENCODING);
    let respond = || next.clone().run(Request::from_parts(head.clone(), Body::empty()));
    let first = respond().await;
    let has_length =
        first.body().size_hint().exact().is_some() || first.headers().contains_key(header::CONTENT_LENGTH);
    if has_length || head.method != Method::GET {
        return Ok(first);
    }
    let pieces = first.into_body().into_data_stream();
    let count = pieces.try_fold(0, |length, piece| std::future::ready(Ok(length + piece.len())));
    let length = count.await.map_err(|_| Problem::internal("the download could not be written"))?;
    let mut response = respond().await;
    if response.body().size_hint().exact().is_none() {
        response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
    }
    Ok(response)
}

/// The start of the service's paths as its clients see them: empty, or such as `/align`.
#[derive(Clone, Debug, Default)]
pub struct PathPrefix(String);

impl FromStr for PathPrefix {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.strip_suffix('/').unwrap_or(text);
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-._~%".contains(&byte));
        // Two slashes would start the name of another host.
        let is_path =
            text.is_empty() || text.starts_with('/') && text[1..].split('/').all(|part| !part.is_empty());
        if is_plain && is_path { Ok(Self(text.into())) } else { Err("expected a path such as /align") }
    }
}

/// Takes the prefix off a request, unless the proxy has, and puts it on a response's `Location`.
pub async fn apply_prefix(
    State(PathPrefix(own)): State<PathPrefix>,
    mut request: Request,
    next: Next,
) -> Response {
    let forwarded =
        request.headers().get("x-forwarded-prefix").and_then(|text| text.to_str().ok()?.parse().ok());
    let target = request.uri().path_and_query().map_or("", |target| target.as_str());
    if !own.is_empty()
        && let Some(rest) = target.strip_prefix(&own)
    {
        if rest.is_empty() {
            // The page's links are relative.
            return (StatusCode::PERMANENT_REDIRECT, [(header::LOCATION, format!("{own}/"))]).into_response();
        }
        if rest.starts_with('/')
            && let Ok(rest) = rest.parse()
        {
            *request.uri_mut() = rest;
        }
    }
    let mut response = next.run(request).await;
    let prefix = forwarded.filter(|_| own.is_empty()).map_or(own, |PathPrefix(prefix)| prefix);
    if let Some(location) = response.headers_mut().get_mut(header::LOCATION)
        && location.as_bytes().starts_with(b"/")
        && let Ok(prefixed) = HeaderValue::from_bytes(&[prefix.as_bytes(), location.as_bytes()].concat())
    {
        *location = prefixed;
    }
    response
}
