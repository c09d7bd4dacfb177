//! The server's processor time and memory, from Linux's `/proc`.

use std::time::Instant;

use crate::harness::Server;

pub struct Usage {
    pub at: Instant,
    pub mebibytes: f64,
    seconds: f64,
}

impl Usage {
    pub fn now(server: &Server) -> Self {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", server.process.id())).unwrap_or_default();
        let field = |index| stat.split(' ').nth(index).and_then(|text| text.parse().ok()).unwrap_or(f64::NAN);
        Self { at: Instant::now(), seconds: (field(13) + field(14)) / 100.0, mebibytes: field(23) / 256.0 }
    }

    pub fn cores_since(&self, before: &Self) -> f64 {
        (self.seconds - before.seconds) / (self.at - before.at).as_secs_f64()
    }
}
