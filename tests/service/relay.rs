//! A TCP relay on loopback whose connections can fall silent, as behind a firewall that forgets them.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

#[derive(Default)]
pub struct Relay {
    accepted: AtomicUsize,
    /// The connections before this one have gone silent.
    first_live: AtomicUsize,
    /// A connection that sends this goes silent, with all the others.
    trigger: parking_lot::Mutex<Option<&'static str>>,
}

impl Relay {
    /// The relay and its port.
    pub fn to(port: u16) -> (Arc<Self>, u16) {
        let (relay, listener) = (Arc::new(Self::default()), TcpListener::bind("127.0.0.1:0").unwrap());
        let (shared, own_port) = (relay.clone(), listener.local_addr().unwrap().port());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { return };
                let number = shared.accepted.fetch_add(1, SeqCst);
                for (from, to) in [(&client, &server), (&server, &client)] {
                    let (relay, from, to) =
                        (shared.clone(), from.try_clone().unwrap(), to.try_clone().unwrap());
                    thread::spawn(move || relay.pass_on(number, from, to));
                }
            }
        });
        (relay, own_port)
    }

    /// Every open connection swallows all bytes from the moment that one carries `text`.
    pub fn fall_silent_at(&self, text: &'static str) {
        *self.trigger.lock() = Some(text);
    }

    fn pass_on(&self, number: usize, mut from: TcpStream, mut to: TcpStream) {
        let mut buffer = [0; 1 << 16];
        let _ = to.set_nodelay(true);
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let carries =
                |text: &mut &str| memchr::memmem::find(&buffer[..length], text.as_bytes()).is_some();
            if self.trigger.lock().take_if(carries).is_some() {
                self.first_live.store(self.accepted.load(SeqCst), SeqCst);
            }
            if number >= self.first_live.load(SeqCst) && to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    }
}
