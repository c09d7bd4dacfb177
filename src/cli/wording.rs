//! The command line speaks of files and flags where the API speaks of fields.

use super::{Exit, Failure};
use crate::formats::{Fault, ReadError};
use crate::job::request::own_hint_names;
use crate::job::rows::SIDES;

pub fn unreadable(file: impl std::fmt::Display, error: ReadError) -> Failure {
    let exit = if matches!(error.fault, Fault::TooLarge | Fault::OverLimit) {
        Exit::TooLarge
    } else {
        Exit::BadInput
    };
    let message = in_flags(&error.to_string());
    let hint = error.field.map(flag).filter(|flag| !message.contains(flag));
    exit.because(format!(
        "{file}: {message}{}",
        hint.map(|flag| format!(" (see {flag})")).unwrap_or_default()
    ))
}

/// The readers give advice by the API's names, as in `set header=true` or `set source_column`.
pub fn in_flags(advice: &str) -> String {
    own_hint_names().fold(advice.to_owned(), |advice, hint| {
        // A name that is also a plain word counts only before a value.
        let end = if hint.contains('_') { "" } else { "=" };
        advice.replace(&format!(" {hint}{end}"), &format!(" {}{end}", flag(hint)))
    })
}

pub fn flag(field: &str) -> String {
    if SIDES.contains(&field) { field.to_uppercase() } else { format!("--{}", field.replace('_', "-")) }
}
