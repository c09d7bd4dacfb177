//! The flag that names the database, and the commands that look after it.

use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure};
use crate::store::{self, Location, Store};

#[derive(Args)]
pub struct Database {
    /// sqlite://PATH, or postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "ITERALIGN_DATABASE", hide_env_values = true, value_name = "URL")]
    #[arg(default_value = "sqlite://iteralign.db")]
    database: String,
}

impl Database {
    /// Parsed here because clap would repeat a mistyped URL, password and all.
    pub fn location(&self) -> Result<Location, Failure> {
        self.database.parse().map_err(|reason| Exit::Usage.because(format!("--database: {reason}")))
    }

    pub fn migrate(&self) -> Result<(), Failure> {
        let location = self.location()?;
        block_on(async {
            Store::open(&location, 0).await?.close().await;
            store::Result::<()>::Ok(())
        })
    }
}

#[derive(Args)]
pub struct Backup {
    /// The copy to write. It replaces an earlier one only once it is whole
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

impl Backup {
    pub fn run(self) -> Result<(), Failure> {
        let Location::Sqlite(path) = self.database.location()? else {
            let advice =
                "this command is for SQLite; for PostgreSQL use pg_dump --format=custom --file=FILE URL";
            return Err(Exit::Usage.because(advice));
        };
        block_on(store::back_up(&path, &self.file))
    }
}

fn block_on<E: std::fmt::Display>(work: impl Future<Output = Result<(), E>>) -> Result<(), Failure> {
    let runtime = tokio::runtime::Runtime::new().map_err(|error| Exit::System.because(error))?;
    runtime.block_on(work).map_err(|error| Exit::System.because(error))
}
