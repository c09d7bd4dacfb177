//! Who may call. With API keys, whoever has one. Without, anyone who can connect, except a web
//! page from an origin that the operator has not listed.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};

use super::Problem;

/// It has no `Debug`, so that no log can hold it.
#[derive(Clone)]
pub enum Access {
    Keys {
        full: Digests,
        read_only: Digests,
    },
    Anonymous {
        /// The names that the operator gave this server, or `*`.
        hosts: Vec<String>,
        /// Whether names that exist only inside a network, such as a container's, are its names too.
        private_names: bool,
        /// The other origins whose pages may call.
        origins: Vec<String>,
    },
}

/// Their equal lengths tell nothing of the keys'.
#[derive(Clone)]
pub struct Digests(Vec<[u8; 32]>);

impl Digests {
    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().map(|key| Sha256::digest(key).into()).collect())
    }

    fn contains(&self, key: &str) -> bool {
        let digest = Sha256::digest(key);
        self.0.iter().fold(Choice::from(0), |known, key| known | key[..].ct_eq(&digest[..])).into()
    }
}

pub(super) async fn check(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if !is_public(request.uri().path()) {
        match &*access {
            Access::Keys { full, read_only } => check_key(&request, full, read_only)?,
            Access::Anonymous { hosts, private_names, origins } => {
                check_host(request.headers(), hosts, *private_names)?;
                check_origin(&request, origins)?;
            }
        }
    }
    Ok(next.run(request).await)
}

impl Access {
    /// For the log.
    pub fn mode(&self) -> &'static str {
        match self {
            Self::Keys { .. } => "keys",
            Self::Anonymous { .. } => "anonymous",
        }
    }
}

/// These hold nothing of any user's.
pub(super) fn is_public(path: &str) -> bool {
    matches!(path, "/" | "/healthz" | "/readyz" | "/openapi.yaml" | "/openapi.json" | "/docs")
        || path.starts_with("/docs/")
        || path.starts_with("/assets/")
}

fn check_key(request: &Request, full: &Digests, read_only: &Digests) -> Result<(), Problem> {
    let refused = |detail| Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail);
    let given = text(request.headers(), "authorization").and_then(|value| value.split_once(' '));
    let (_, key) = given
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(|| refused("this server needs an API key, in the header `Authorization: Bearer KEY`"))?;
    match (full.contains(key.trim()), read_only.contains(key.trim())) {
        (false, false) => Err(refused("this API key is not one of the server's")),
        (false, true) if !request.method().is_safe() => {
            Err(Problem::new(StatusCode::FORBIDDEN, "read_only_key", "this API key may only read"))
        }
        _ => Ok(()),
    }
}

/// A page that points its own name at this address (DNS rebinding) still sends that name as `Host`.
fn check_host(headers: &HeaderMap, hosts: &[String], private_names: bool) -> Result<(), Problem> {
    // Every browser sends one.
    let Some(host) = headers.get(header::HOST) else { return Ok(()) };
    let is_ours = |authority: Authority| {
        let name = authority.host().trim_end_matches('.').to_ascii_lowercase();
        let ending = name.rsplit('.').next().unwrap_or_default();
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || ending == "localhost"
            || private_names && (ending == name || ["local", "internal", "svc"].contains(&ending))
            || hosts.iter().any(|host| host == "*" || host.eq_ignore_ascii_case(&name))
    };
    if Authority::try_from(host.as_bytes()).is_ok_and(is_ours) {
        return Ok(());
    }
    let detail = "a server without API keys does not answer to this name; add it to --allowed-hosts";
    Err(Problem::new(StatusCode::FORBIDDEN, "unknown_host", detail).in_field("Host"))
}

/// Browsers say where a request comes from, and no page can change that. Programs say nothing.
fn check_origin(request: &Request, listed: &[String]) -> Result<(), Problem> {
    let headers = request.headers();
    let is_own = match text(headers, "sec-fetch-site") {
        Some("same-origin" | "none") => true,
        // A link that someone follows changes nothing, and its page cannot read the answer.
        Some(_) => request.method().is_safe() && text(headers, "sec-fetch-dest") == Some("document"),
        // Over plain HTTP, browsers send the header above only to loopback.
        None => text(headers, "origin").is_none_or(|origin| {
            let hosts = origin.split_once("://").zip(text(headers, "host"));
            hosts.is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
        }),
    };
    let is_listed =
        text(headers, "origin").is_some_and(|origin| listed.iter().any(|listed| listed == origin));
    let detail = "a server without API keys takes requests from another origin's pages only if it is in --cors-origins";
    if is_own || is_listed {
        Ok(())
    } else {
        Err(Problem::new(StatusCode::FORBIDDEN, "cross_origin", detail))
    }
}

/// A header that is there but is not text is empty, and so equals nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
