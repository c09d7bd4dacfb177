//! The flags that say who may call, and the address that they guard.

use std::net::{SocketAddr, ToSocketAddrs};

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::{ArgAction, Args};

use super::{Exit, Failure};
use crate::http::{self, Digests};
use crate::webhooks::Origins;

#[derive(Args)]
#[command(next_help_heading = "Access")]
pub struct Access {
    /// Bearer tokens, separated by commas; each request needs one. Prefer the variable: other users
    /// of the machine can read a command line
    #[arg(long, env = "ITERALIGN_API_KEYS", hide_env_values = true, value_name = "KEYS")]
    #[arg(allow_hyphen_values = true)]
    api_keys: Option<String>,
    /// Keys that may read everything and change nothing, such as Prometheus's
    #[arg(long, env = "ITERALIGN_READ_ONLY_KEYS", hide_env_values = true, value_name = "KEYS")]
    #[arg(allow_hyphen_values = true)]
    read_only_keys: Option<String>,
    /// Without keys, listen beyond loopback all the same: whoever can connect can read and delete every job
    #[arg(long, env = "ITERALIGN_ALLOW_ANONYMOUS", action = ArgAction::SetTrue, value_parser = switch)]
    allow_anonymous: bool,
    /// Without keys, the DNS names to answer to besides localhost, separated by commas; * is any
    #[arg(long, env = "ITERALIGN_ALLOWED_HOSTS", value_name = "NAMES", value_delimiter = ',')]
    allowed_hosts: Vec<String>,
}

impl Access {
    /// The addresses that `listen` stands for, and who may call them.
    pub fn guard(
        &self,
        listen: &str,
        cors_origins: &Origins,
    ) -> Result<(Vec<SocketAddr>, http::Access), Failure> {
        let addresses: Vec<_> = listen
            .to_socket_addrs()
            .map_err(|error| Exit::System.because(format!("cannot listen on {listen}: {error}")))?
            .collect();
        let (full, read_only) =
            (keys(&self.api_keys, "--api-keys")?, keys(&self.read_only_keys, "--read-only-keys")?);
        // A secret that is missing usually arrives as an empty variable.
        let is_blank = self.api_keys.is_some() && full.is_empty()
            || self.read_only_keys.is_some() && read_only.is_empty() && full.is_empty();
        if is_blank {
            return Err(Exit::Usage.because(
                "ITERALIGN_API_KEYS or ITERALIGN_READ_ONLY_KEYS is set but holds no key; give it one, or unset \
                it to run without keys (--api-keys, --read-only-keys, --allow-anonymous)",
            ));
        }
        if !full.is_empty() || !read_only.is_empty() {
            return Ok((
                addresses,
                http::Access::Keys { full: Digests::of(&full), read_only: Digests::of(&read_only) },
            ));
        }
        if !self.allow_anonymous && !addresses.iter().all(|address| address.ip().to_canonical().is_loopback())
        {
            return Err(Exit::Usage.because(format!(
                "other machines can reach {listen}, so set ITERALIGN_API_KEYS to a secret, or let anyone in \
                with ITERALIGN_ALLOW_ANONYMOUS=true (--api-keys, --allow-anonymous)"
            )));
        }
        let name = |host: &String| host.split(':').next().unwrap_or_default().trim().to_owned();
        let hosts = self.allowed_hosts.iter().map(name).collect();
        Ok((
            addresses,
            http::Access::Anonymous {
                hosts,
                private_names: self.allow_anonymous,
                origins: cors_origins.texts(),
            },
        ))
    }
}

fn keys<'a>(list: &'a Option<String>, flag: &str) -> Result<Vec<&'a str>, Failure> {
    let keys = list.iter().flat_map(|keys| keys.split(',')).map(str::trim).filter(|key| !key.is_empty());
    match keys.clone().all(|key| key.bytes().all(|byte| byte.is_ascii_graphic())) {
        true => Ok(keys.collect()),
        false => {
            Err(Exit::Usage.because(format!("{flag}: keys are ASCII with no spaces, separated by commas")))
        }
    }
}

/// A variable that is set but empty is off, and a mistyped one is an error.
fn switch(text: &str) -> Result<bool, &'static str> {
    let parsed = BoolishValueParser::new().parse_ref(&clap::Command::default(), None, text.as_ref());
    parsed.ok().or(text.is_empty().then_some(false)).ok_or("expected true or false")
}
