//! What this process counts, for Prometheus. Every label is one of ours, never a user's text.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Labels<V, const N: usize> = [(&'static str, V); N];

struct Metrics {
    registry: Registry,
    requests: Family<Labels<String, 2>, Histogram>,
    calls: Family<Labels<&'static str, 2>, Counter>,
    work_due: Gauge,
}

static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
    let buckets: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 4.0, 8));
    let (requests, calls) = (Family::new_with_constructor(buckets), Family::default());
    let work_due = Gauge::default();
    let mut registry = Registry::with_prefix("jobwire");
    registry.register(
        "http_request_seconds",
        "Time to answer, by route and status",
        requests.clone(),
    );
    registry.register("calls", "Tools, prompts and resources run, by outcome", calls.clone());
    registry.register("work_due", "Background work that is due, on all replicas", work_due.clone());
    Metrics { registry, requests, calls, work_due }
});

pub fn count_request(route: &str, status: &str, took: Duration) {
    let labels = [("route", route.to_owned()), ("status", status.to_owned())];
    METRICS.requests.get_or_create(&labels).observe(took.as_secs_f64());
}

pub fn count_call(operation: &'static str, outcome: &'static str) {
    METRICS.calls.get_or_create(&[("operation", operation), ("outcome", outcome)]).inc();
}

pub fn set_work_due(count: i64) {
    METRICS.work_due.set(count);
}

/// In the OpenMetrics text format.
pub fn text() -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &METRICS.registry)?;
    Ok(text)
}
