//! Writing a mail, and handing it to the operator's mail server.

use anyhow::Context;
use carryover_kernel::text::one_line;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Mailbox, Message};
use lettre::transport::smtp;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use tokio::time::timeout;
use uuid::Uuid;

use super::Recipient;
use super::links::Action;
use crate::notify::channel::{PATIENCE, Undelivered};
use crate::notify::outbox::Letter;

#[derive(Clone, clap::Args)]
pub struct MailSettings {
    /// The mail server, such as smtps://user:password@mail.example. Without it, no email is sent.
    #[arg(long, env = "CARRYOVER_SMTP_URL", hide_env_values = true, requires = "mail_from")]
    smtp_url: Option<String>,

    /// The sender of that email, such as "Carryover <carryover@example.com>".
    #[arg(long, env = "CARRYOVER_MAIL_FROM", requires = "smtp_url")]
    mail_from: Option<String>,
}

impl MailSettings {
    pub fn prepare(&self) -> anyhow::Result<Option<Mailer>> {
        let both = self.smtp_url.as_deref().zip(self.mail_from.as_deref());
        both.map(|(url, from)| Mailer::new(url, from)).transpose()
    }
}

#[derive(Clone)]
pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Mailer {
    pub fn new(url: &str, from: &str) -> anyhow::Result<Self> {
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url);
        Ok(Self {
            transport: transport.context("CARRYOVER_SMTP_URL cannot be used")?.build(),
            from: from.parse().context("CARRYOVER_MAIL_FROM must be one email address")?,
        })
    }
}

pub async fn send(letter: &Letter<'_>, mailer: Option<&Mailer>) -> Result<(), Undelivered> {
    let mailer = mailer.ok_or_else(|| Undelivered::for_now("this server no longer sends email"))?;
    let message = write(letter, &mailer.from)
        .map_err(|_| Undelivered::ForGood("it could not be written".into()))?;
    let sent = timeout(PATIENCE, mailer.transport.send(message)).await;
    sent.map_err(|_| Undelivered::for_now("the mail server took too long"))?
        .map(drop)
        .map_err(undelivered)
}

/// A request to confirm holds no word of the user's, so it is of no use for reaching strangers.
fn write(letter: &Letter, from: &Mailbox) -> anyhow::Result<Message> {
    let Letter { kernel, channel, address, announcement, link, zone } = letter;
    let Recipient { address, key } = serde_json::from_slice(address)?;
    let [confirm, stop] =
        [Action::Confirm, Action::Stop].map(|action| kernel.public_url.join(&action.path(&key)));
    let body = if channel.is_confirmed {
        let when = announcement
            .concerns
            .map(|at| zone.wall(at).format("When: %A %-d %B at %H:%M\n\n").to_string());
        format!(
            "{}\n\n{}See it in Carryover:\n{link}\n\nTo get no more of these emails:\n{stop}\n",
            announcement.line,
            when.unwrap_or_default()
        )
    } else {
        format!(
            "Someone has asked Carryover to send its notifications to this address.\n\nIf that was you, confirm it here:\n{confirm}\n\n\
             If not, ignore this, and nothing more will come of it. Or have the address removed now:\n{stop}\n"
        )
    };
    let name =
        Some(one_line(&channel.person)).filter(|name| channel.is_confirmed && !name.is_empty());
    let header =
        |name, value: String| HeaderValue::new(HeaderName::new_from_ascii_str(name), value);
    let message = Message::builder()
        .from(from.clone())
        .to(Mailbox::new(name, address.parse()?))
        .subject(format!("Carryover: {}", one_line(announcement.line.trim_end_matches('.'))))
        .message_id(Some(format!("<{}@{}>", Uuid::new_v4(), from.email.domain())))
        .raw_header(header("Auto-Submitted", "auto-generated".into()))
        .raw_header(header("List-Unsubscribe", format!("<{stop}>")))
        .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".into()))
        .header(ContentType::TEXT_PLAIN);
    Ok(message.body(body)?)
}

/// Drops the server's own words, which may hold the address.
fn undelivered(error: smtp::Error) -> Undelivered {
    match error.status() {
        Some(code) if error.is_permanent() => {
            Undelivered::ForGood(format!("the mail server refused it, with code {code}"))
        }
        Some(code) => {
            Undelivered::ForNow(format!("the mail server asked us to wait, with code {code}"))
        }
        None => Undelivered::for_now("the mail server could not be reached"),
    }
}
