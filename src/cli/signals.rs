//! The signals that a server heeds.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

/// SIGTERM and Ctrl-C, from the moment that this is made.
pub struct StopSignals(#[cfg(unix)] [Signal; 2]);

#[cfg(unix)]
impl StopSignals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    pub async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(not(unix))]
impl StopSignals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self())
    }

    pub async fn next(&mut self) {
        let _ = tokio::signal::ctrl_c().await;
    }
}

/// Past `ulimit -f` a write then fails, as on a full disk, and does not kill the process.
#[cfg(unix)]
pub fn survive_file_size_limit() -> io::Result<()> {
    // The handler stays after the stream has gone.
    signal(SignalKind::from_raw(libc::SIGXFSZ)).map(drop)
}
