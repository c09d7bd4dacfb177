//! Flags, configuration and start-up.

mod access;
mod align;
mod database;
mod flags;
mod health;
mod hints;
mod logging;
mod output;
mod pipe;
mod progress;
mod results;
mod serve_limits;
mod service;
mod signals;
mod webhooks;
mod wording;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds which node of one graph is which node of another, from structure alone.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Align two graph files, with no server
    #[command(after_help = align::AFTER_HELP)]
    Align(Box<align::Align>),
    /// Judge a matching of two graph files, with a confidence for each pair
    #[command(after_help = align::AFTER_HELP)]
    Score(Box<align::Score>),
    /// Run the HTTP API and its workers
    Serve(Box<service::Serve>),
    /// Run workers alone, for the jobs in a PostgreSQL database
    Worker(Box<service::Work>),
    /// Exit with 0 if the server on this machine is ready, and 1 if not
    Health(health::Health),
    /// Copy a SQLite database, also while a server is using it
    Backup(database::Backup),
    /// Create or upgrade the database's tables, and exit
    Migrate(database::Database),
    /// Run jobs for the Python package
    #[command(hide = true)]
    Pipe(pipe::Pipe),
}

/// The exit codes other than 0.
#[derive(Clone, Copy)]
enum Exit {
    /// The system failed: a file, the network or the database.
    System = 1,
    /// The command is wrong. clap uses this code too.
    Usage = 2,
    BadInput = 3,
    TooLarge = 4,
    Unreliable = 5,
}

struct Failure(Exit, String);

impl Exit {
    fn because(self, reason: impl Display) -> Failure {
        Failure(self, reason.to_string())
    }
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Align(command) => command.run(),
        Command::Score(command) => command.run(),
        Command::Pipe(command) => command.run(),
        Command::Serve(command) => service::serve(*command),
        Command::Worker(command) => service::work(*command),
        Command::Health(command) => command.run(),
        Command::Backup(command) => command.run(),
        Command::Migrate(database) => database.migrate(),
    };
    let Err(Failure(exit, reason)) = outcome else { return ExitCode::SUCCESS };
    say(format_args!("error: {reason}"));
    ExitCode::from(exit as u8)
}

/// `eprintln!`, but a closed standard error is no reason to panic.
fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

#[cfg(test)]
#[test]
fn the_flags_are_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
