//! Accepts connections. `axum::serve` would do, but it can neither count nor time out its clients.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Sleep, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Also the most that a request's headers may take.
const BUFFER_BYTES: usize = 64 << 10;
/// How long the rest of a refused body is read and thrown away.
const LINGER: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug)]
pub struct Clients {
    /// Further connections wait to be accepted.
    pub connections: usize,
    /// How long a client may take over its headers, stay idle, or leave an answer unread.
    pub timeout: Duration,
}

/// Serves until `stop`, and then until the requests in flight have been answered.
pub async fn serve(mut listener: TcpListener, router: Router, clients: Clients, stop: CancellationToken) {
    let (connections, places) = (TaskTracker::new(), Arc::new(Semaphore::new(clients.connections)));
    let router = router.layer(from_fn(announce_close));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(clients.timeout).max_buf_size(BUFFER_BYTES);
    loop {
        let accept = async { (places.clone().acquire_owned().await, Listener::accept(&mut listener).await) };
        let Some((place, (mut stream, _))) = stop.run_until_cancelled(accept).await else { break };
        // Otherwise the last piece of a streamed answer waits 40 ms for an acknowledgement.
        let _ = stream.set_nodelay(true);
        let (http, router, stop, busy) = (http.clone(), router.clone(), stop.clone(), connections.token());
        tokio::spawn(async move {
            let io = TokioIo::new(TimedWrites { stream: &mut stream, limit: clients.timeout, stalled: None });
            let mut connection = http.serve_connection(io, TowerToHyperService::new(router));
            let ended = stop.run_until_cancelled(&mut connection).await;
            if ended.is_none() {
                Pin::new(&mut connection).graceful_shutdown();
                let _ = (&mut connection).await;
            }
            drop((connection, busy));
            if matches!(ended, Some(Ok(()))) {
                linger(stream).await;
            }
            drop(place);
        });
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

/// A refusal may leave the body unread, which ends the connection. A client that was not told would
/// send its next request there, and lose it.
async fn announce_close(request: Request, next: Next) -> Response {
    let has_body = !request.body().is_end_stream();
    let mut response = next.run(request).await;
    if has_body && !response.status().is_success() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Most clients send a whole body before they read. Closing on one would reset the connection, and
/// it would never learn why it was refused.
async fn linger(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// Fails a write that the client has left no room for in `limit`.
struct TimedWrites<'a> {
    stream: &'a mut TcpStream,
    limit: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for TimedWrites<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        into: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, into)
    }
}

impl AsyncWrite for TimedWrites<'_> {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        pieces: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(context, pieces) {
            self.stalled = None;
            return Poll::Ready(written);
        }
        let limit = self.limit;
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(limit))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
