//! The log, which goes to standard error.

use std::io::{self, IsTerminal};

use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::flags::{LogFormat, Service};
use super::{Exit, Failure};

pub fn start(service: &Service) -> Result<(), Failure> {
    let filter = filter(&service.log).map_err(|error| Exit::Usage.because(format!("--log: {error}")))?;
    // Internal errors would go through `eprintln!`, which panics when the log's disk is full.
    let log =
        tracing_subscriber::fmt().with_writer(io::stderr).log_internal_errors(false).with_env_filter(filter);
    match service.log_format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}

/// `EnvFilter` would take a mistyped level for a module's name, and log nothing. Errors are logged
/// unless the filter sets a level for everything.
fn filter(text: &str) -> Result<EnvFilter, String> {
    let parts: Vec<_> = text.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    let is_level = |part: &&str| part.parse::<LevelFilter>().is_ok();
    if let Some(word) =
        parts.iter().find(|part| !is_level(part) && !part.contains('=') && !part.starts_with("iteralign"))
    {
        return Err(format!("{word:?} is not off, error, warn, info, debug, trace or MODULE=LEVEL"));
    }
    let default = if parts.iter().any(is_level) { "" } else { "error," };
    EnvFilter::try_new(format!("{default}{}", parts.join(","))).map_err(|error| error.to_string())
}
