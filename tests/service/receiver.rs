//! A receiver of webhooks on loopback, which responds as the test tells it to.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

pub struct Receiver {
    /// Such as `http://127.0.0.1:40123`.
    pub origin: String,
    deliveries: mpsc::Receiver<Delivery>,
}

pub struct Delivery {
    /// Such as `POST /hook HTTP/1.1`.
    pub line: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
    stream: TcpStream,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (sender, deliveries) = mpsc::channel();
        std::thread::spawn(move || {
            listener
                .incoming()
                .filter_map(|stream| Delivery::read(stream.ok()?))
                .try_for_each(|delivery| sender.send(delivery).ok())
        });
        Self { origin, deliveries }
    }

    pub fn next(&self) -> Delivery {
        self.deliveries.recv_timeout(Duration::from_secs(120)).expect("a webhook comes")
    }

    pub fn has_nothing(&self) -> bool {
        self.deliveries.try_recv().is_err()
    }
}

impl Delivery {
    fn read(stream: TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let line = lines.next()?;
        let header =
            |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        let headers: HashMap<_, _> = lines.filter_map(header).collect();
        let mut body = String::new();
        let length = headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?;
        reader.by_ref().take(length).read_to_string(&mut body).ok()?;
        Some(Self { line, headers, body, stream: reader.into_inner() })
    }

    /// `status` is a code, and any headers on further lines.
    pub fn respond(mut self, status: &str) -> Self {
        write!(self.stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").unwrap();
        self
    }
}
