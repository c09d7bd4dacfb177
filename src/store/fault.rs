//! Named points at which a test can make the process fail. A release build has none.
//!
//! `ITERALIGN_FAULT=kill@before-finish` names an action (`kill`, `freeze` or `panic`) and a point.
//! Each commit has a `before-` and an `after-` point. `hold@seed-5` keeps the jobs with that
//! `random_seed` from ending, and `hold@start-5` from starting, so that no test depends on how long
//! one takes. Commas part several.

use std::fmt::Arguments;
use std::sync::LazyLock;
use std::time::Duration;

pub fn point(name: Arguments) {
    for action in actions(name) {
        match action {
            "hold" => {}
            #[cfg(unix)]
            "kill" | "freeze" => {
                // SAFETY: the call takes no pointer.
                unsafe { libc::raise(if action == "kill" { libc::SIGKILL } else { libc::SIGSTOP }) };
            }
            _ => panic!("a fault was injected at {name}"),
        }
    }
}

pub fn hold(name: Arguments, is_released: impl Fn() -> bool) {
    while actions(name).any(|action| action == "hold") && !is_released() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn actions(name: Arguments) -> impl Iterator<Item = &'static str> {
    static FAULTS: LazyLock<Option<String>> =
        LazyLock::new(|| if cfg!(debug_assertions) { std::env::var("ITERALIGN_FAULT").ok() } else { None });
    let faults = FAULTS.iter().flat_map(|faults| faults.split(',')).filter_map(|fault| fault.split_once('@'));
    faults.filter(move |(_, point)| *point == name.to_string()).map(|(action, _)| action)
}
