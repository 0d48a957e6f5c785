//! The operator's settings for getting in, moving in, being kept and being reached.

use std::path::PathBuf;

use anyhow::Context;
use chrono::TimeDelta;

use super::oauth::Client;
use crate::notify::{MailSettings, Mailer};

const MEGABYTE: usize = 1024 * 1024;
const USUAL_IMPORT_MEGABYTES: u16 = 256;

#[derive(Clone, clap::Args)]
pub struct AccessSettings {
    /// OAuth clients registered ahead: a JSON list of {client_id, client_name, redirect_uris, client_secret?}.
    #[arg(long, env = "CARRYOVER_OAUTH_CLIENTS", hide_env_values = true)]
    oauth_clients: Option<String>,

    /// Whether a 401 carries WWW-Authenticate. Alexa+ is reported to want none.
    #[arg(long, env = "CARRYOVER_OAUTH_CHALLENGE", default_value = "on", value_name = "on|off",
          action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    oauth_challenge: bool,

    /// Deletes any workspace that nobody has opened for this many days [default: none is]
    #[arg(long, env = "CARRYOVER_RETENTION_DAYS", value_parser = clap::value_parser!(u16).range(1..))]
    retention_days: Option<u16>,

    /// The largest export that can be imported, in megabytes.
    #[arg(long, env = "CARRYOVER_IMPORT_LIMIT_MB", default_value_t = USUAL_IMPORT_MEGABYTES, value_parser = clap::value_parser!(u16).range(1..))]
    import_limit_mb: u16,

    #[command(flatten)]
    mail: MailSettings,
}

pub struct Options {
    pub clients: Vec<Client>,
    pub challenges: bool,
    pub retention: Option<TimeDelta>,
    pub import_limit: usize,
    /// Where large uploads and downloads wait, if not in the system's temporary folder.
    pub scratch: Option<PathBuf>,
    pub mailer: Option<Mailer>,
}

impl AccessSettings {
    pub fn prepare(&self, data_dir: Option<PathBuf>) -> anyhow::Result<Options> {
        let clients = Client::listed_in(self.oauth_clients.as_deref().unwrap_or("[]"));
        Ok(Options {
            clients: clients.context("CARRYOVER_OAUTH_CLIENTS cannot be used")?,
            challenges: self.oauth_challenge,
            retention: self.retention_days.map(|days| TimeDelta::days(days.into())),
            import_limit: usize::from(self.import_limit_mb) * MEGABYTE,
            scratch: data_dir,
            mailer: self.mail.prepare()?,
        })
    }
}

impl Default for Options {
    fn default() -> Self {
        let import_limit = usize::from(USUAL_IMPORT_MEGABYTES) * MEGABYTE;
        Self {
            clients: Vec::new(),
            challenges: true,
            retention: None,
            import_limit,
            scratch: None,
            mailer: None,
        }
    }
}
