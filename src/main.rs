//! The HTTP service and the command line, on top of the library.

mod cli;
mod http;
mod job;
mod metrics;
mod store;
mod webhooks;
mod worker;

use iteralign::{align, formats, graph};

fn main() -> std::process::ExitCode {
    cli::main()
}
