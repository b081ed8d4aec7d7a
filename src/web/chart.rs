//! Bar charts, drawn on the server as a list that a screen reader can read: `{{ chart }}`.

use askama::Template;
use askama::filters::HtmlSafe;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    caption: String,
    points: Vec<Point>,
    is_upright: bool,
    /// The value of a full bar, unless a point has more.
    scale: u64,
}

impl HtmlSafe for Chart {}

pub struct Point {
    pub label: String,
    pub value: i64,
    /// A tone, `partial` for a period that is incomplete, or nothing.
    pub class: &'static str,
}

impl Point {
    pub fn new(label: impl ToString, value: i64) -> Self {
        Self { label: label.to_string(), value, class: "" }
    }
}

impl Chart {
    /// For a dozen periods or fewer, with short labels.
    pub fn columns(caption: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        Self {
            caption: caption.into(),
            points: points.into_iter().collect(),
            is_upright: true,
            scale: 1,
        }
    }

    /// For categories, one to a line.
    pub fn bars(caption: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        Self { is_upright: false, ..Self::columns(caption, points) }
    }

    /// As [`Chart::bars`], where a full bar is 100.
    pub fn percentages(
        caption: impl Into<String>,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self { scale: 100, ..Self::bars(caption, points) }
    }

    /// In percent of a full bar, and rounded up so that only zero has no bar.
    fn share(&self, point: &Point) -> u64 {
        let size = |point: &Point| point.value.max(0) as u64;
        (size(point) * 100).div_ceil(self.points.iter().map(size).fold(self.scale, u64::max))
    }
}
