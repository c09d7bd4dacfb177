//! `iteralign serve` and `iteralign worker`

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use super::access::Access;
use super::flags::{Limits, LogFormat, Service};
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
    limits: Limits,
    /// The largest request body, as sent
    #[arg(long, env = "ITERALIGN_MAX_UPLOAD", value_name = "SIZE", default_value = "1GiB")]
    max_upload: ByteSize,
}

pub fn serve(Serve { listen, service, access, limits, max_upload }: Serve) -> Result<(), Failure> {
    let (addresses, access) = access.guard(&listen)?;
    run(&service, location(&service)?, async |store, workers, stop| {
        let cannot_listen = |error| Exit::System.because(format!("cannot listen on {listen}: {error}"));
        let listener = TcpListener::bind(&*addresses).await.map_err(cannot_listen)?;
        let config = http::Config {
            upload_bytes: max_upload.0 as usize,
            limits: limits.to_limits(),
            job_memory: workers.job_memory,
            threads: workers.threads,
        };
        let router = http::router(store, config, access, stop.clone());
        // The only line on standard output, for people and for scripts that asked for port 0.
        let _ =
            writeln!(io::stdout(), "Listening on http://{}", listener.local_addr().map_err(cannot_listen)?);
        Ok(http::serve(listener, router, stop))
    })
}

pub fn work(service: Service) -> Result<(), Failure> {
    let location @ Location::Postgres(_) = location(&service)? else {
        return Err(
            Exit::Usage.because("a worker needs --database postgres://…; with SQLite, `serve` runs the jobs")
        );
    };
    run(&service, location, async |_, _, _| Ok(async {}))
}

/// Parsed here because clap would repeat a mistyped URL, password and all.
fn location(service: &Service) -> Result<Location, Failure> {
    service.database.parse().map_err(|reason| Exit::Usage.because(format!("--database: {reason}")))
}

/// Runs the workers, and beside them what `prepare` gives, until a signal stops both.
fn run<F: Future<Output = ()> + Send + 'static>(
    service: &Service,
    location: Location,
    prepare: impl AsyncFnOnce(Store, worker::Config, CancellationToken) -> Result<F, Failure>,
) -> Result<(), Failure> {
    start_logging(service)?;
    let system = |error: io::Error| Exit::System.because(error);
    let runtime = tokio::runtime::Runtime::new().map_err(system)?;
    let outcome = runtime.block_on(async {
        let (config, stop) = (service.worker_config(), CancellationToken::new());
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
