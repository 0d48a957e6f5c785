//! Reads a plan as JSON on standard input, makes its calls, checks every answer, and prints the figures.

mod calls;
mod connection;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde_json::json;

use crate::calls::{Call, Target};
use crate::connection::Connection;

#[derive(Deserialize)]
struct Plan {
    port: u16,
    call: Call,
    seconds: f64,
    /// Each connection's own, which it picks from at random, one call at a time.
    targets: Vec<Vec<Target>>,
    #[serde(default)]
    pause_ms: u64,
    /// A flood may be told 429, and carries straight on.
    #[serde(default)]
    is_flood: bool,
}

#[derive(Default)]
struct Record {
    latencies: Vec<Duration>,
    turned_away: usize,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut plan: Plan = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let shares = std::mem::take(&mut plan.targets);
    let began = Instant::now();
    let drivers = shares.into_iter().map(|share| drive(&plan, share, began));
    let records = try_join_all(drivers).await?;
    let seconds = began.elapsed().as_secs_f64();

    let turned_away: usize = records.iter().map(|record| record.turned_away).sum();
    let mut latencies: Vec<_> = records.into_iter().flat_map(|record| record.latencies).collect();
    ensure!(!latencies.is_empty(), "no call was answered");
    latencies.sort_unstable();
    let calls = latencies.len();
    let [p50, p99] =
        [50, 99].map(|share| latencies[(calls * share).div_ceil(100) - 1].as_secs_f64() * 1e3);
    let rate = calls as f64 / seconds;
    println!(
        "{}",
        json!({ "calls": calls, "rate": rate, "p50": p50, "p99": p99, "turned_away": turned_away })
    );
    Ok(())
}

async fn drive(plan: &Plan, mut targets: Vec<Target>, began: Instant) -> Result<Record> {
    let (mut connection, mut record) = (Connection::open(plan.port).await?, Record::default());
    while began.elapsed().as_secs_f64() < plan.seconds {
        let index = fastrand::usize(..targets.len());
        let request = plan.call.request(&targets[index], plan.port);
        let sent = Instant::now();
        let (status, body) = connection.exchange(request.as_bytes()).await?;
        if status == 429 && plan.is_flood {
            record.turned_away += 1;
            // Its body was never read, so the server may close it.
            connection = Connection::open(plan.port).await?;
            continue;
        }
        record.latencies.push(sent.elapsed());
        ensure!(status == 200, "got {status}: {body}");
        plan.call.check(&mut targets[index], body)?;
        if plan.pause_ms > 0 {
            tokio::time::sleep(Duration::from_millis(plan.pause_ms)).await;
        }
    }
    Ok(record)
}
