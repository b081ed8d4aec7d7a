//! Sizes, timings and their report.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

/// `count`, times `JOBWIRE_BENCH_SCALE`.
pub fn scaled(count: usize) -> usize {
    let scale = std::env::var("JOBWIRE_BENCH_SCALE").map_or(1.0, |text| text.parse().unwrap());
    ((count as f64 * scale) as usize).max(1)
}

pub fn report(what: impl Display, figure: impl Display) {
    println!("{:58} {figure}", what.to_string());
}

#[derive(Default)]
pub struct Timings(Vec<Duration>);

impl Timings {
    /// Times `count` runs, one after another, after a few that warm the caches.
    pub async fn of<T>(count: usize, mut run: impl AsyncFnMut(usize) -> T) -> Self {
        let mut timings = Self::default();
        for round in 0..count.div_ceil(10) {
            run(round).await;
        }
        for round in 0..count {
            timings.time(run(round)).await;
        }
        timings
    }

    pub async fn time<T>(&mut self, work: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let outcome = work.await;
        self.0.push(started.elapsed());
        outcome
    }
}

impl Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sorted = self.0.clone();
        sorted.sort();
        let at = |percent: usize| sorted[(sorted.len() - 1) * percent / 100].as_secs_f64() * 1000.0;
        let (median, p95, p99, count) = (at(50), at(95), at(99), sorted.len());
        write!(f, "median {median:.2} ms, p95 {p95:.2} ms, p99 {p99:.2} ms, n={count}")
    }
}
