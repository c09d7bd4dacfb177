//! Tests that need a PostgreSQL server of their own, to stop it or to give it a certificate. They
//! run when `ITERALIGN_TEST_POSTGRES` names a server on this machine, whose programs they borrow.

use std::fs;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

use crate::harness::{Database, Server, eventually};
use crate::mishaps::{Worker, lasting_job, outcome, refusal, signal, undisturbed};
use crate::samples::{endless_job, small_job};

/// One of the programs that came with this database's server.
pub fn program(database: &Database, name: &str) -> Command {
    let folder: String = database.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'").unwrap();
    Command::new(Path::new(&folder).join(name))
}

struct Postgres {
    /// Only says where the programs are.
    shared: Arc<Database>,
    folder: TempDir,
    port: u16,
    process: Option<Child>,
}

impl Postgres {
    fn create() -> Option<Self> {
        let shared = Some(Database::new()).filter(|database| database.is_postgres())?;
        // Below the ports that the system hands out, so that it is still free after a restart.
        let mut ports = std::iter::repeat_with(|| fastrand::u16(20_000..30_000));
        let port = ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())?;
        let postgres = Self { shared, folder: TempDir::new().unwrap(), port, process: None };
        std::os::unix::fs::chown(postgres.folder.path(), Some(owner()), None).unwrap();
        postgres.run(
            program(&postgres.shared, "initdb"),
            "-D . -U postgres --auth=trust --no-locale -E UTF8 --no-sync",
        );
        Some(postgres)
    }

    fn prepare(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split_whitespace()).current_dir(self.folder.path()).uid(owner());
        command
    }

    fn run(&self, command: Command, arguments: &str) {
        let output = self.prepare(command, arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn start(&mut self, settings: &str) {
        let place = format!("-h 127.0.0.1 -p {}", self.port);
        let arguments = format!("-D . {place} -c unix_socket_directories= -c fsync=off {settings}");
        let mut server = self.prepare(program(&self.shared, "postgres"), &arguments);
        self.process = Some(server.stderr(self.shared.log()).spawn().unwrap());
        let mut ready = self.prepare(program(&self.shared, "pg_isready"), &format!("-U postgres {place}"));
        eventually("PostgreSQL is ready", || ready.output().unwrap().status.success().then_some(()));
    }

    /// With no checkpoint and no farewell, so that the next start is a recovery from a crash.
    fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            signal(&process, libc::SIGQUIT);
            process.wait().unwrap();
        }
    }

    fn database(&self, parameters: &str) -> Arc<Database> {
        Database::at(
            format!("postgres://postgres@127.0.0.1:{}/postgres{parameters}", self.port),
            TempDir::new().unwrap(),
        )
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}

/// PostgreSQL refuses to run as root.
fn owner() -> u32 {
    const NOBODY: u32 = 65534;
    // SAFETY: the call takes no argument.
    Some(unsafe { libc::geteuid() }).filter(|&user| user != 0).unwrap_or(NOBODY)
}

#[test]
fn every_process_recovers_when_postgres_restarts_and_no_job_is_lost() {
    let Some(mut postgres) = Postgres::create() else { return };
    postgres.start("");
    let database = postgres.database("");
    let api = Server::on(database.clone(), &["--workers", "0"]);
    let mut worker = Worker::on(&database, &["--workers", "2", "--threads", "1", "--lease-seconds", "6"]);
    let lasting = api.submit(&endless_job());
    api.wait_for_progress(&lasting);
    let requests = [lasting_job(), small_job(), small_job(), small_job()];
    let jobs = requests.each_ref().map(|request| api.submit(request));

    postgres.stop();
    api.get("/healthz").expect(200);
    api.get("/readyz").problem(503, "database_unavailable");
    // With the two seconds that the probe took, longer than the lease.
    sleep(Duration::from_secs(5));
    postgres.start("");

    eventually("the API is ready", || (api.get("/readyz").status == 200).then_some(()));
    for (job, request) in jobs.iter().zip(&requests) {
        assert_eq!(outcome(&api, job), undisturbed(request));
    }
    assert_eq!(api.get(&lasting).expect(200)["attempts"], 1, "an outage must not restart a healthy job");
    let listeners = "pg_stat_activity WHERE query LIKE 'LISTEN%' OR query = 'SELECT 1'";
    eventually("both listen again", || (database.count(listeners) == 2).then_some(()));
    api.run(&small_job());
    assert!(worker.0.try_wait().unwrap().is_none());
    database.assert_sound();
}

#[test]
fn tls_works_and_a_certificate_is_checked() {
    let Some(mut postgres) = Postgres::create() else { return };
    let certificate = |name: &str, more: &str| {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let arguments = format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.crt {more}");
        postgres.run(Command::new("openssl"), &arguments);
    };
    certificate("ours", "");
    certificate("theirs", "");
    let leaf = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    certificate("server", &format!("-CA ours.crt -CAkey ours.key {leaf}"));
    fs::write(postgres.folder.path().join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n").unwrap();
    postgres.start("-c ssl=on");

    let trusting =
        |name| format!("?sslmode=verify-full&sslrootcert={}/{name}.crt", postgres.folder.path().display());
    let api = Server::on(postgres.database(&trusting("ours")), &["--workers", "0"]);
    let _worker = Worker::on(&postgres.database("?sslmode=require"), &[]);
    api.run(&small_job());
    assert!(refusal(&postgres.database(&trusting("theirs")).url, &[]).contains("certificate"));
    assert!(refusal(&postgres.database("?sslmode=disable").url, &[]).contains("no encryption"));
}
