//! Tests that need a PostgreSQL server of their own, to stop it or to give it a certificate.
//! `ITERALIGN_TEST_POSTGRES` must name a server on this machine, whose programs they borrow.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

use crate::harness::{BINARY, Database, Server, eventually};
use crate::mishaps::{Worker, freeze, lasting_job, outcome, refusal, signal, undisturbed};
use crate::programs::{Program, free_port, owned_folder, owner, write_certificates};
use crate::relay::Relay;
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
    fn create() -> Self {
        let postgres =
            Self { shared: Database::postgres(), folder: owned_folder(), port: free_port(), process: None };
        postgres.run(
            program(&postgres.shared, "initdb"),
            "-D . -U postgres --auth=trust --no-locale -E UTF8 --no-sync",
        );
        postgres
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
        database_at(self.port, parameters)
    }
}

fn database_at(port: u16, parameters: &str) -> Arc<Database> {
    Database::at(
        format!("postgres://postgres@127.0.0.1:{port}/postgres{parameters}"),
        TempDir::new().unwrap(),
    )
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn every_process_recovers_when_postgres_restarts_and_no_job_is_lost() {
    let mut postgres = Postgres::create();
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
    // A process that starts now has not seen the outage, and the worker is the last to notice its end.
    freeze(&worker.0);
    postgres.start("");
    let newcomer = Server::on(database.clone(), &["--workers", "0"]);
    sleep(Duration::from_millis(300));
    drop(newcomer);
    signal(&worker.0, libc::SIGCONT);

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
#[ignore = "needs PostgreSQL"]
fn a_certificate_is_checked_wherever_psql_would_check_it() {
    let mut postgres = Postgres::create();
    write_certificates(postgres.folder.path());
    fs::write(postgres.folder.path().join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n").unwrap();
    postgres.start("-c ssl=on");
    let folder = postgres.folder.path().display().to_string();
    let database = |parameters: &str| postgres.database(&format!("?{}", parameters.replace('@', &folder)));

    let api = Server::on(database("sslmode=verify-full&sslrootcert=@/ours.crt"), &["--workers", "0"]);
    for parameters in ["sslmode=require&connect_timeout=5", "sslmode=verify-ca&sslrootcert=@/ours.crt"] {
        let _worker = Worker::on(&database(parameters), &[]);
        api.run(&small_job());
    }
    for (parameters, reason) in [
        ("sslmode=verify-full&sslrootcert=@/theirs.crt", "certificate"),
        ("sslmode=verify-ca&sslrootcert=@/theirs.crt", "certificate"),
        ("sslmode=require&sslrootcert=@/theirs.crt", "certificate"),
        ("sslrootcert=@/theirs.crt", "certificate"),
        ("sslrootcert=system", "certificate"),
        ("sslrootcert=@/missing.crt", "missing.crt"),
        ("ssl_mode=verify-full", "unknown parameter \"ssl_mode\""),
        ("sslmode=verify_full", "sslmode must be"),
        ("sslmode=require&channel_binding=require", "channel_binding"),
        ("target_session_attrs=standby", "target_session_attrs"),
        ("sslmode=disable", "no encryption"),
    ] {
        let said = refusal(&database(parameters).url, &[]);
        assert!(said.contains(reason), "{parameters}: {said}");
    }

    fs::create_dir(format!("{folder}/.postgresql")).unwrap();
    fs::copy(format!("{folder}/theirs.crt"), format!("{folder}/.postgresql/root.crt")).unwrap();
    for (variable, value) in [("PGSSLROOTCERT", &format!("{folder}/theirs.crt")), ("HOME", &folder)] {
        let mut migrate = Command::new(BINARY);
        migrate.args(["migrate", "--database", &postgres.database("").url]).env("PGSSLMODE", "require");
        assert!(migrate.output().unwrap().status.success());
        let said = migrate.env(variable, value).output().unwrap().stderr;
        assert!(String::from_utf8(said).unwrap().contains("certificate"), "{variable}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn connections_that_fall_silent_are_replaced() {
    const MISSING: &str = "01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b";
    let mut postgres = Postgres::create();
    postgres.start("");
    let (relay, port) = Relay::to(postgres.port);
    let server = Server::on(database_at(port, ""), &[]);
    let ask = |path: &str| {
        std::thread::scope(|scope| {
            [(); 16].map(|()| scope.spawn(|| server.get(path).status)).map(|asked| asked.join().unwrap())
        })
    };
    // Fills the pool.
    ask("/jobs");
    relay.fall_silent_at(MISSING);
    let statuses = ask(&format!("/jobs/{MISSING}"));
    assert!(
        statuses.contains(&503) && statuses.iter().all(|status| [404, 503].contains(status)),
        "{statuses:?}"
    );
    eventually("it is ready again", || (server.get("/readyz").status == 200).then_some(()));
    server.run(&small_job());
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn jobs_run_through_pgbouncer_once_it_has_the_setting_that_the_error_names() {
    const SETTING: &str = "ignore_startup_parameters = extra_float_digits";
    let mut postgres = Postgres::create();
    postgres.start("");
    let stock = Program::pgbouncer(postgres.port, "");
    assert!(refusal(&database_at(stock.port, "").url, &[]).contains(SETTING));
    let pooler = Program::pgbouncer(postgres.port, SETTING);
    let api = Server::on(database_at(pooler.port, ""), &["--workers", "0"]);
    let _worker = Worker::on(&api.database, &[]);
    assert_eq!(outcome(&api, &api.submit(&lasting_job())), undisturbed(&lasting_job()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_must_hold_any_name_and_take_writes_but_not_new_tables() {
    let mut postgres = Postgres::create();
    postgres.start("");
    let owner = postgres.database("");
    owner.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    assert!(refusal(&postgres.database("?dbname=latin").url, &[]).contains("UTF8"));

    assert!(Command::new(BINARY).args(["migrate", "--database", &owner.url]).status().unwrap().success());
    owner.execute("CREATE ROLE clerk LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO clerk");
    let server = Server::on(postgres.database("?user=clerk"), &[]);
    server.run(&small_job());
    owner.execute("REVOKE INSERT ON graphs FROM clerk");
    server.send("POST", "/graphs", &[], "a,b\n").problem(500, "internal_error");

    owner.execute("ALTER ROLE clerk SET default_transaction_read_only = on");
    server.restart(&[]).get("/readyz").problem(503, "database_unavailable");
}
