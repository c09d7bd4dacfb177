//! `iteralign health`, so that a container's health check needs no other program.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use clap::Args;

use super::{Exit, Failure};

/// Longer than `/readyz` waits for the database.
const TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Args)]
pub struct Health {
    /// The address that the server was told to listen on
    #[arg(long, env = "ITERALIGN_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The address that a worker was told to listen on
    #[arg(long, env = "ITERALIGN_METRICS_LISTEN", value_name = "HOST:PORT")]
    metrics_listen: Option<String>,
}

impl Health {
    pub fn run(self) -> Result<(), Failure> {
        let check = |listen: &str| {
            let unready = |reason: &str| Exit::System.because(format!("{listen} is not ready: {reason}"));
            let status = Self::status_line(listen).map_err(|error| unready(&error.to_string()))?;
            if status.starts_with("HTTP/1.1 200") { Ok(()) } else { Err(unready(status.trim())) }
        };
        // One container's variables may serve both kinds of process.
        if self.metrics_listen.is_some_and(|listen| check(&listen).is_ok()) {
            Ok(())
        } else {
            check(&self.listen)
        }
    }

    fn status_line(listen: &str) -> io::Result<String> {
        let addresses: Vec<_> = listen.to_socket_addrs()?.map(reachable).collect();
        let mut stream = TcpStream::connect(&*addresses)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.write_all(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line)?;
        Ok(line)
    }
}

/// A server that listens on every address is reached on loopback.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
