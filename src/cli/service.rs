//! `iteralign serve` and `iteralign worker`

use std::io::{self, Write};
use std::net::SocketAddr;
use std::time::Duration;

use clap::Args;
use futures_util::future::{FutureExt, OptionFuture, join};
use tokio::net::{TcpListener, TcpSocket};

use super::access::Access;
use super::flags::Service;
use super::logging;
use super::serve_limits::ServeLimits;
use super::signals::StopSignals;
use super::webhooks::Webhooks;
use super::{Exit, Failure};
use crate::job::{ByteSize, limit_kept_memory};
use crate::store::{Location, Store};
use crate::webhooks::Origins;
use crate::worker::Shutdown;
use crate::{http, worker};

/// How long requests may take to finish, and jobs to be requeued, once the process has drained.
const GRACE: Duration = Duration::from_secs(3);
const MOST_CACHE_BYTES: u64 = 512 << 20;

#[derive(Args)]
pub struct Serve {
    /// The address of the API. Port 0 takes any free port
    #[arg(long, env = "ITERALIGN_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The path that a proxy serves the API under, such as /align
    #[arg(long, env = "ITERALIGN_PATH_PREFIX", value_name = "PATH")]
    path_prefix: Option<http::PathPrefix>,
    /// The origins whose web pages may call the API, such as https://app.example.org, separated by commas
    #[arg(long, env = "ITERALIGN_CORS_ORIGINS", value_name = "ORIGINS")]
    cors_origins: Option<Origins>,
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

pub fn serve(command: Serve) -> Result<(), Failure> {
    let Serve { listen, path_prefix, cors_origins, service, access, limits, webhooks } = command;
    let cors_origins = cors_origins.unwrap_or_default();
    let (addresses, access) = access.guard(&listen, &cors_origins)?;
    let sender = webhooks.sender()?;
    tempfile::tempfile().map_err(|error| {
        let folder = std::env::temp_dir();
        Exit::System
            .because(format!("uploads need a folder to write in; set TMPDIR ({}: {error})", folder.display()))
    })?;
    allow_all_descriptors();
    run(
        &service,
        service.database.location()?,
        limits.upload_memory(),
        access.mode(),
        async |store, workers, shutdown| {
            let config = limits.http_config(&workers, webhooks.origins(), cors_origins);
            let stop = shutdown.stop.clone();
            let router =
                http::router(store.clone(), config, access, path_prefix.unwrap_or_default(), shutdown);
            let api = http::serve(bind(&listen, &addresses)?, router, limits.clients(), stop.clone());
            let webhooks = OptionFuture::from(sender.map(|sender| sender.run(store, http::job_json, stop)));
            Ok(join(api, webhooks).map(drop))
        },
    )
}

pub fn work(Work { metrics_listen, service, access }: Work) -> Result<(), Failure> {
    const SCRAPERS: http::Clients = http::Clients { connections: 64, timeout: Duration::from_secs(10) };
    let location @ Location::Postgres(_) = service.database.location()? else {
        return Err(
            Exit::Usage.because("a worker needs --database postgres://…; with SQLite, `serve` runs the jobs")
        );
    };
    let Some(listen) = metrics_listen else {
        return run(&service, location, ByteSize(0), "none", async |_, _, _| Ok(async {}));
    };
    let (addresses, access) = access.guard(&listen, &Origins::default())?;
    run(&service, location, ByteSize(0), access.mode(), async |store, _, Shutdown { drain, stop }| {
        Ok(http::serve(
            bind(&listen, &addresses)?,
            http::operations_router(store, access, drain),
            SCRAPERS,
            stop,
        ))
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
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}

/// Runs the workers, and beside them what `prepare` gives, until a signal stops both.
fn run<F: Future<Output = ()> + Send + 'static>(
    service: &Service,
    location: Location,
    upload_memory: ByteSize,
    access: &str,
    prepare: impl AsyncFnOnce(Store, worker::Config, Shutdown) -> Result<F, Failure>,
) -> Result<(), Failure> {
    limit_kept_memory();
    logging::start(service)?;
    let system = |error: io::Error| Exit::System.because(error);
    let runtime = tokio::runtime::Runtime::new().map_err(system)?;
    let outcome = runtime.block_on(async {
        let (config, shutdown) = (service.worker_config(upload_memory), Shutdown::default());
        #[cfg(unix)]
        super::signals::survive_file_size_limit().map_err(system)?;
        let cache_bytes = (config.job_memory.0 / 16).min(MOST_CACHE_BYTES);
        let store = Store::open(&location, cache_bytes).await.map_err(|error| Exit::System.because(error))?;
        let mut signals = StopSignals::listen().map_err(system)?;
        let api = prepare(store.clone(), config, shutdown.clone()).await?;
        let workers = worker::start(store.clone(), config, shutdown.clone()).await.map(drop).shared();
        let api = tokio::spawn(api);
        tracing::info!(config.workers, config.threads, %config.job_memory, access, "started");
        tokio::select! {
            () = signals.next() => tracing::info!(service.drain_seconds, "stopping"),
            () = workers.clone() => return Err(Exit::System.because("the workers stopped unexpectedly")),
        }
        shutdown.drain.cancel();
        tokio::select! {
            () = workers.clone() => {}
            () = tokio::time::sleep(Duration::from_secs(service.drain_seconds.into())) => {}
            () = signals.next() => {}
        }
        shutdown.stop.cancel();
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
