//! Whether the database is there at all, for when a statement has gone unanswered.

use std::time::{Duration, Instant};

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio::sync::Mutex;
use tokio::time::timeout;

const LONGEST_SILENCE: Duration = Duration::from_millis(2500);
/// However many statements wait, they share one finding.
const FINDING_LASTS: Duration = Duration::from_millis(500);

pub struct HealthCheck {
    options: PgConnectOptions,
    finding: Mutex<Option<(Instant, bool)>>,
}

impl HealthCheck {
    pub fn of(options: PgConnectOptions) -> Self {
        Self { options, finding: Mutex::default() }
    }

    /// Any answer counts, even that there are too many connections.
    /// For someone who waits for something else, and should not wait on if the database goes.
    pub async fn until_down(&self) {
        const BEFORE_ASKING: Duration = Duration::from_millis(1500);
        loop {
            tokio::time::sleep(BEFORE_ASKING).await;
            if !Box::pin(self.is_up()).await {
                return;
            }
        }
    }

    /// Each asker has its own deadline. One shared with the visit would start again whenever the
    /// visitor's request ended.
    async fn is_up(&self) -> bool {
        timeout(LONGEST_SILENCE, self.visit()).await.unwrap_or(false)
    }

    async fn visit(&self) -> bool {
        let mut finding = self.finding.lock().await;
        if let Some((_, is_up)) = finding.filter(|(at, _)| at.elapsed() < FINDING_LASTS) {
            return is_up;
        }
        let visit = async { self.options.connect().await?.close().await };
        let is_up = matches!(visit.await, Ok(()) | Err(sqlx::Error::Database(_)));
        *finding = Some((Instant::now(), is_up));
        is_up
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_silence_is_found_in_time_though_the_first_to_ask_gives_up() {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let options = PgConnectOptions::new_without_pgpass().host("127.0.0.1");
        let check = HealthCheck::of(options.port(silent.local_addr().unwrap().port()));
        let began = tokio::time::Instant::now();
        let first = timeout(Duration::from_millis(3900), check.until_down());
        let second = async {
            tokio::time::sleep(Duration::from_millis(100)).await;
            check.until_down().await;
        };
        assert!(tokio::join!(first, second).0.is_err());
        assert_eq!(began.elapsed(), Duration::from_millis(4100));
    }
}
