//! `iteralign serve` and `iteralign worker`

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::time::Duration;

use clap::Args;
use futures_util::future::{FutureExt, OptionFuture, join};
use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use super::access::Access;
use super::flags::{LogFormat, Service};
use super::serve_limits::ServeLimits;
use super::webhooks::Webhooks;
use super::{Exit, Failure};
use crate::job::ByteSize;
use crate::store::{Location, Store};
use crate::{http, worker};

/// How long requests may take to finish, and jobs to be handed back, after SIGTERM.
const GRACE: Duration = Duration::from_secs(3);
const MOST_CACHE_BYTES: u64 = 512 << 20;

#[derive(Args)]
pub struct Serve {
    /// The address of the API. Port 0 takes any free port
    #[arg(long, env = "ITERALIGN_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    service: Service,
    #[command(flatten)]
    access: Access,
    #[command(flatten)]
    limits: ServeLimits,
    #[command(flatten)]
    webhooks: Webhooks,
}

#[derive(Args)]
pub struct Work {
    /// An address for /metrics, /healthz and /readyz [default: none]
    #[arg(long, env = "ITERALIGN_METRICS_LISTEN", value_name = "HOST:PORT")]
    metrics_listen: Option<String>,
    #[command(flatten)]
    service: Service,
    #[command(flatten)]
    access: Access,
}

pub fn serve(Serve { listen, service, access, limits, webhooks }: Serve) -> Result<(), Failure> {
    let (addresses, access) = access.guard(&listen)?;
    let sender = webhooks.sender()?;
    tempfile::tempfile().map_err(|error| {
        let folder = std::env::temp_dir();
        Exit::System.because(format!("uploads need a folder to write in; set TMPDIR ({}: {error})", folder.display()))
    })?;
    allow_all_descriptors();
    run(&service, location(&service)?, limits.upload_memory(), async |store, workers, stop| {
        let config = limits.http_config(&workers, webhooks.origins());
        let router = http::router(store.clone(), config, access, stop.clone());
        let api = http::serve(bind(&listen, &addresses)?, router, limits.clients(), stop.clone());
        let webhooks = OptionFuture::from(sender.map(|sender| sender.run(store, http::job_json, stop)));
        Ok(join(api, webhooks).map(drop))
    })
}

pub fn work(Work { metrics_listen, service, access }: Work) -> Result<(), Failure> {
    const SCRAPERS: http::Clients = http::Clients { connections: 64, timeout: Duration::from_secs(10) };
    let location @ Location::Postgres(_) = location(&service)? else {
        return Err(
            Exit::Usage.because("a worker needs --database postgres://…; with SQLite, `serve` runs the jobs")
        );
    };
    let Some(listen) = metrics_listen else {
        return run(&service, location, ByteSize(0), async |_, _, _| Ok(async {}));
    };
    let (addresses, access) = access.guard(&listen)?;
    run(&service, location, ByteSize(0), async |store, _, stop| {
        Ok(http::serve(bind(&listen, &addresses)?, http::operations_router(store, access), SCRAPERS, stop))
    })
}

/// Listens on the first address that it can.
fn bind(listen: &str, addresses: &[SocketAddr]) -> Result<TcpListener, Failure> {
    /// Past the usual 128, a client that connects in a crowd waits a second to try again.
    const BACKLOG: u32 = 4096;
    let bind = |&address: &SocketAddr| {
        let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        Ok((socket.local_addr()?, socket.listen(BACKLOG)?))
    };
    let none = Err(io::Error::from(io::ErrorKind::AddrNotAvailable));
    let bound = addresses.iter().fold(none, |bound, address| bound.or_else(|_| bind(address)));
    let (address, listener) =
        bound.map_err(|error| Exit::System.because(format!("cannot listen on {listen}: {error}")))?;
    // The only line on standard output, for people and for scripts that asked for port 0.
    let _ = writeln!(io::stdout(), "Listening on http://{address}");
    Ok(listener)
}

/// The usual soft limit of 1,024 would let clients leave the database without a descriptor.
fn allow_all_descriptors() {
    #[cfg(unix)]
    // SAFETY: both calls get a pointer to a live value of the type that they take.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        if libc::getrlimit(libc::RLIMIT_NOFILE, &raw mut limit) == 0 {
            limit.rlim_cur = limit.rlim_max;
            libc::setrlimit(libc::RLIMIT_NOFILE, &raw const limit);
        }
    }
}

/// Parsed here because clap would repeat a mistyped URL, password and all.
fn location(service: &Service) -> Result<Location, Failure> {
    service.database.parse().map_err(|reason| Exit::Usage.because(format!("--database: {reason}")))
}

/// Runs the workers, and beside them what `prepare` gives, until a signal stops both.
fn run<F: Future<Output = ()> + Send + 'static>(
    service: &Service,
    location: Location,
    upload_memory: ByteSize,
    prepare: impl AsyncFnOnce(Store, worker::Config, CancellationToken) -> Result<F, Failure>,
) -> Result<(), Failure> {
    start_logging(service)?;
    let system = |error: io::Error| Exit::System.because(error);
    let runtime = tokio::runtime::Runtime::new().map_err(system)?;
    let outcome = runtime.block_on(async {
        let (config, stop) = (service.worker_config(upload_memory), CancellationToken::new());
        let cache_bytes = (config.job_memory.0 / 16).min(MOST_CACHE_BYTES);
        let store = Store::open(&location, cache_bytes).await.map_err(|error| Exit::System.because(error))?;
        let signal = stop_signal().map_err(system)?;
        let api = prepare(store.clone(), config, stop.clone()).await?;
        let mut workers = worker::start(store.clone(), config, stop.clone()).await;
        let api = tokio::spawn(api);
        tracing::info!(config.workers, config.threads, %config.job_memory, "started");
        tokio::select! {
            () = signal => stop.cancel(),
            _ = &mut workers => return Err(Exit::System.because("the workers stopped unexpectedly")),
        }
        tracing::info!("stopping");
        let finish = async {
            let _ = tokio::join!(api, workers);
            store.close().await;
        };
        if tokio::time::timeout(GRACE, finish).await.is_err() {
            tracing::warn!("stopped with work in flight");
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

fn start_logging(service: &Service) -> Result<(), Failure> {
    let filter =
        EnvFilter::try_new(&service.log).map_err(|error| Exit::Usage.because(format!("--log: {error}")))?;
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

/// Listens from now on, and not only once it is awaited.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
