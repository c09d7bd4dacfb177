//! Lists of origins: a scheme, a host and a port each.

use std::str::FromStr;

use url::{Origin, Url};

#[derive(Clone, Debug, Default)]
pub struct Origins(Vec<Origin>);

impl FromStr for Origins {
    type Err = &'static str;

    /// Separated by commas. A path would look like a restriction and be none, so it is refused.
    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let origin = |text| {
            let url = web_url(text)?;
            let is_bare = url.path() == "/" && url.query().is_none() && !text.contains('*');
            is_bare.then(|| url.origin())
        };
        let origins = list.split(',').map(str::trim).filter(|text| !text.is_empty()).map(origin);
        let expected = "expected origins such as https://app.example.org:8443, with no path or wildcard";
        origins.collect::<Option<_>>().map(Self).ok_or(expected)
    }
}

impl Origins {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each as a browser writes it in `Origin`.
    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(Origin::ascii_serialization).collect()
    }

    /// The URL in its normal form, which no other parser can take for one of another host.
    pub fn check(&self, url: &str) -> Result<Url, &'static str> {
        let mut url = web_url(url).ok_or("must be an http or https URL with no user name or password")?;
        url.set_fragment(None);
        match self.0.contains(&url.origin()) {
            true => Ok(url),
            false => Err("its origin is not among the server's --webhook-origins"),
        }
    }
}

fn web_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none())
        .then_some(url)
}
