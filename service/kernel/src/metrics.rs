//! What this replica has done, for Prometheus. Every label is a literal, so none holds user text.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::{Kernel, Refusal, Result};

const SECONDS: [f64; 11] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

type Label<T = &'static str> = (&'static str, T);
type Durations = Family<[Label; 1], Histogram, fn() -> Histogram>;

pub struct Metrics {
    answers: Family<Answer, Counter>,
    durations: Durations,
    calls: Family<[Label; 2], Counter>,
    jobs: Family<[Label; 2], Counter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, prometheus_client::encoding::EncodeLabelSet)]
struct Answer {
    interface: &'static str,
    status: u16,
}

impl Default for Metrics {
    fn default() -> Self {
        let durations = Durations::new_with_constructor(|| Histogram::new(SECONDS));
        Self {
            answers: Family::default(),
            durations,
            calls: Family::default(),
            jobs: Family::default(),
        }
    }
}

impl Metrics {
    pub fn count_answer(&self, interface: &'static str, status: u16, took: Duration) {
        self.answers.get_or_create(&Answer { interface, status }).inc();
        self.durations.get_or_create(&[("interface", interface)]).observe(took.as_secs_f64());
    }

    pub(crate) fn count_call(&self, operation: &'static str, outcome: &'static str) {
        self.calls.get_or_create(&[("operation", operation), ("outcome", outcome)]).inc();
    }

    pub(crate) fn count_job(&self, kind: &'static str, outcome: &'static str) {
        self.jobs.get_or_create(&[("kind", kind), ("outcome", outcome)]).inc();
    }
}

/// "ok", or the refusal's code.
pub(crate) fn outcome<T>(result: &Result<T>) -> &'static str {
    result.as_ref().map_or_else(|refusal| refusal.code, |_| "ok")
}

/// In the OpenMetrics text format.
pub fn report(kernel: &Kernel) -> Result<String> {
    let Metrics { answers, durations, calls, jobs } = &kernel.metrics;
    let gauge = |count: usize| ConstGauge::new(i64::try_from(count).unwrap_or(i64::MAX));
    let mut registry = Registry::with_prefix("carryover");
    registry.register("http_requests", "Requests answered", answers.clone());
    registry.register(
        "http_request_duration_seconds",
        "Time until an answer began",
        durations.clone(),
    );
    registry.register("calls", "Operations called, by any interface", calls.clone());
    registry.register("jobs", "Runs of timers and outgoing messages", jobs.clone());
    registry.register(
        "database_connections_in_use",
        "Transactions open",
        gauge(kernel.database.connections_in_use()),
    );
    registry.register(
        "live_streams",
        "Pages listening for changes",
        gauge(kernel.changes.subscriptions()),
    );
    let mut text = String::new();
    encode(&mut text, &registry).map_err(Refusal::internal).map(|()| text)
}
