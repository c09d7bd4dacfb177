//! The reading hints of one of the two files, such as `--source.header`.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::job::request::{Field, Fields, Kind};
use crate::job::rows::SIDES;
use crate::job::{ReadOptions, Settings};

/// By the names that they have in the API.
pub struct OwnHints(pub Fields);

/// Each hint once more for each side. The help names them together.
fn flags() -> Vec<Arg> {
    let (hints, settings) =
        (ReadOptions::augment_args(Command::new("")), Settings::augment_args(Command::new("")));
    let directed = settings.get_arguments().filter(|flag| flag.get_id() == "directed");
    let for_sides = |flag: &Arg| {
        SIDES.map(|side| {
            let id = format!("{side}.{}", flag.get_id());
            // clap keeps names for the life of the process.
            flag.clone().long(&*id.replace('_', "-").leak()).id(&*id.leak()).hide(true)
        })
    };
    hints.get_arguments().chain(directed).flat_map(for_sides).collect()
}

impl Args for OwnHints {
    fn augment_args(command: Command) -> Command {
        command.args(flags())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OwnHints {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |flag: &Arg| {
            let text = matches.get_raw(flag.get_id().as_str())?.next()?.to_string_lossy().into_owned();
            Some((flag.get_id().to_string(), Field { bytes: text.into(), kind: Kind::Text }))
        };
        Ok(Self(flags().iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}
