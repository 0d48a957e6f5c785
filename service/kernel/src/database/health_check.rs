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

    async fn is_up(&self) -> bool {
        let mut finding = self.finding.lock().await;
        if let Some((_, is_up)) = finding.filter(|(at, _)| at.elapsed() < FINDING_LASTS) {
            return is_up;
        }
        let visit = async { self.options.connect().await?.close().await };
        let is_up = matches!(
            timeout(LONGEST_SILENCE, visit).await,
            Ok(Ok(()) | Err(sqlx::Error::Database(_)))
        );
        *finding = Some((Instant::now(), is_up));
        is_up
    }
}
