//! The web page at `/`, built into the binary. It uses only the public API.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use super::App;

/// Nothing inline and nothing from elsewhere; Trusted Types also bar scripts from turning text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// Pairs the path of each named file under `$route` with its text from `$folder`.
macro_rules! embed {
    ($route:literal, $folder:literal, [$($name:literal),* $(,)?]) => {
        &[$((concat!($route, $name), include_str!(concat!("../../", $folder, $name)))),*]
    };
}

const FILES: &[&[(&str, &str)]] = &[
    &[("/", include_str!("../../web/index.html"))],
    embed!("/assets/example/", "examples/", ["source.csv", "target.csv", "truth.csv"]),
    embed!("/assets/vendor/", "web/assets/vendor/", ["d3.min.js", "d3.LICENSE.txt"]),
    embed!("/assets/styles/", "web/assets/styles/", ["base.css", "drawings.css", "form.css", "job.css"]),
    embed!(
        "/assets/",
        "web/assets/",
        [
            "api.js",
            "controls.js",
            "dom.js",
            "events.js",
            "form.js",
            "format.js",
            "icon.svg",
            "jobs.js",
            "key.js",
            "main.js",
            "options.js",
            "pager.js",
            "route.js"
        ]
    ),
    embed!(
        "/assets/job/",
        "web/assets/job/",
        [
            "convergence.js",
            "downloads.js",
            "histogram.js",
            "inspector.js",
            "reading.js",
            "rings.js",
            "scores.js",
            "table.js",
            "verdict.js",
            "view.js"
        ]
    ),
];

pub fn routes() -> Router<App> {
    FILES.iter().copied().flatten().fold(Router::new(), |router, &(path, text)| {
        let headers = [
            (header::CONTENT_TYPE, media_type(path)),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            // After an upgrade, no module of the old page may meet one of the new.
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get((headers, text)))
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
