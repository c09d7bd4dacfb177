//! The web page at `/`, built into the binary. It uses only the public API.

use std::borrow::Cow;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use rust_embed::Embed;
use sha2::{Digest, Sha256};

use super::App;

/// Nothing inline and nothing from elsewhere; Trusted Types also bar scripts from turning text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

#[derive(Embed)]
#[folder = "web/assets"]
struct Assets;

/// The files that are not in `web/assets`.
const OTHERS: &[(&str, &[u8])] = &[
    ("/", include_bytes!("../../web/index.html")),
    ("/assets/example/source.csv", include_bytes!("../../examples/source.csv")),
    ("/assets/example/target.csv", include_bytes!("../../examples/target.csv")),
    ("/assets/example/truth.csv", include_bytes!("../../examples/truth.csv")),
];

pub fn routes() -> Router<App> {
    let assets = Assets::iter().filter(|name| !name.ends_with(".ts"));
    let assets = assets.filter_map(|name| Some((format!("/assets/{name}"), Assets::get(&name)?.data)));
    let others = OTHERS.iter().map(|&(path, bytes)| (path.to_owned(), Cow::Borrowed(bytes)));
    assets.chain(others).fold(Router::new(), |router, (path, bytes)| {
        // Weak, since the same file is also sent compressed.
        let tag = format!("W/\"{}\"", BASE64_STANDARD.encode(&Sha256::digest(&bytes)[..12]));
        let headers = [
            (header::CONTENT_TYPE, media_type(&path)),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            // After an upgrade, no module of the old page may meet one of the new.
            (header::CACHE_CONTROL, "no-cache"),
        ];
        let file = move |request: HeaderMap| async move {
            let is_known = request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag);
            let body = if is_known { Err(StatusCode::NOT_MODIFIED) } else { Ok(bytes) };
            (headers, [(header::ETAG, tag)], body).into_response()
        };
        router.route(&path, get(file))
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit_once('.').map(|(_, extension)| extension) {
        None => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("csv") => "text/csv; charset=utf-8",
        Some(_) => "text/plain; charset=utf-8",
    }
}
