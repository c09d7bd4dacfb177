//! Named points at which a test can make the process fail. A release build has none.
//!
//! `ITERALIGN_FAULT=kill@before-finish` names an action (`kill`, `freeze` or `panic`) and a point.
//! Each commit has a `before-` and an `after-` point.

use std::fmt::Arguments;

#[cfg(not(all(debug_assertions, unix)))]
pub fn point(_: Arguments) {}

#[cfg(all(debug_assertions, unix))]
pub fn point(name: Arguments) {
    use std::sync::LazyLock;

    static FAULT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("ITERALIGN_FAULT").ok());
    let Some((action, point)) = FAULT.as_ref().and_then(|fault| fault.split_once('@')) else { return };
    if point != name.to_string() {
        return;
    }
    let signal = match action {
        "kill" => libc::SIGKILL,
        "freeze" => libc::SIGSTOP,
        _ => panic!("a fault was injected at {point}"),
    };
    // SAFETY: the call takes no pointer.
    unsafe { libc::raise(signal) };
}
