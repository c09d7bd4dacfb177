//! The database's URL.
//!
//! `sqlx` passes over parameters that it does not know, and checks certificates in fewer cases than
//! `psql` does. So a PostgreSQL URL is checked here, and given the `sslmode` that is at least as safe.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use url::Url;

/// Where the database is. It has no `Debug`, since a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

/// `sqlx` takes these as `psql` does, or they are its own.
const PASSED_ON: &[&str] = &[
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
];

/// What `sqlx` lacks: each parameter, its variable, and the values that demand nothing of it.
const LACKING: &[(&str, &str, &[&str])] = &[
    ("channel_binding", "PGCHANNELBINDING", &["disable", "prefer"]),
    ("gssencmode", "PGGSSENCMODE", &["disable", "prefer"]),
    ("target_session_attrs", "PGTARGETSESSIONATTRS", &["any"]),
    ("require_auth", "PGREQUIREAUTH", &[]),
    ("sslcrl", "PGSSLCRL", &[]),
    ("sslcrldir", "PGSSLCRLDIR", &[]),
];

impl FromStr for Location {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        match url.split_once("://") {
            Some(("sqlite", "" | ":memory:")) => {
                Err("SQLite needs a file, as in sqlite://iteralign.db".into())
            }
            Some(("sqlite", path)) if path.contains('?') => {
                Err("a SQLite URL takes no parameters; leave out the ? and what follows it".into())
            }
            Some(("sqlite", path)) => Ok(Self::Sqlite(path.into())),
            Some(("postgres" | "postgresql", _)) => postgres_url(url).map(Self::Postgres),
            _ => Err("expected sqlite://PATH or postgres://USER@HOST/DATABASE".into()),
        }
    }
}

fn postgres_url(text: &str) -> Result<String, String> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let mut url = Url::parse(text).map_err(|error| format!("this is not a URL: {error}"))?;
    let given: Vec<_> = url.query_pairs().into_owned().collect();
    let setting = |names: &[&str], fallback| {
        let in_url = given.iter().rev().find(|(name, _)| names.contains(&name.as_str()));
        in_url.map(|(_, value)| value.clone()).or_else(|| variable(fallback))
    };
    for &(name, fallback, harmless) in LACKING {
        if setting(&[name], fallback).is_some_and(|value| !harmless.contains(&value.as_str())) {
            return Err(format!(
                "iteralign cannot honour {name}; leave it out, and use sslmode=verify-full to be sure of the server"
            ));
        }
    }

    const MODE: &[&str] = &["sslmode", "ssl-mode"];
    const ROOT: &[&str] = &["sslrootcert", "ssl-root-cert", "ssl-ca"];
    let mut parameters = Vec::new();
    for (name, value) in &given {
        let name = name.as_str();
        if PASSED_ON.contains(&name) || name.starts_with("options[") && name.ends_with(']') {
            parameters.push((name, value.clone()));
        // The pool has a timeout of its own.
        } else if ![MODE, ROOT, &["connect_timeout"]].concat().contains(&name)
            && !LACKING.iter().any(|lacking| lacking.0 == name)
        {
            return Err(format!("the URL has the unknown parameter {name:?}"));
        }
    }
    let (mode, root) = tls(setting(MODE, "PGSSLMODE"), setting(ROOT, "PGSSLROOTCERT"))?;
    parameters.push(("sslmode", mode));
    parameters.extend(root.map(|root| ("sslrootcert", root)));
    url.query_pairs_mut().clear().extend_pairs(parameters);
    Ok(url.into())
}

/// The mode and the authorities to give `sqlx`. It trusts the public authorities besides, so a check
/// that left out the server's name would let in anyone with a public certificate.
fn tls(mode: Option<String>, root: Option<String>) -> Result<(String, Option<String>), String> {
    let mode = mode.unwrap_or_else(|| "prefer".into()).to_ascii_lowercase();
    let root = match mode.as_str() {
        "disable" => return Ok((mode, None)),
        "allow" | "prefer" => root,
        "require" | "verify-ca" | "verify-full" => root.or_else(default_root),
        _ => return Err("sslmode must be disable, allow, prefer, require, verify-ca or verify-full".into()),
    };
    let root = match root.as_deref() {
        None if !mode.starts_with("verify") => return Ok((mode, None)),
        None => None,
        // An empty PEM file adds nothing, and also overrides PGSSLROOTCERT.
        Some("system") => Some(if cfg!(windows) { "NUL" } else { "/dev/null" }.into()),
        Some(path) if Path::new(path).is_file() => root,
        Some(path) => return Err(format!("sslrootcert: there is no file {path}")),
    };
    Ok(("verify-full".into(), root))
}

/// Where `psql` looks for authorities without being told.
fn default_root() -> Option<String> {
    let path = std::env::home_dir()?.join(".postgresql/root.crt");
    path.is_file().then(|| path.to_string_lossy().into_owned())
}
