//! `/insights`: the search in charts, saved reports, and usage.

use askama::Template;
use axum::extract::State;
use jiff::civil::Date;
use jobwire_protocol::{
    GetInsightsInput, GetInsightsOutput, ReportInfo, ResponseRate, Tally, tool,
};

use crate::context::App;
use crate::web::chart::{Chart, Point};
use crate::web::page::{Frame, Page, Params, render};
use crate::workspace::reports;

/// More labels do not fit a phone.
const WEEKS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "insights.html")]
struct Overview {
    frame: Frame,
    found: GetInsightsOutput,
    report_id: Option<String>,
}

pub async fn show(
    State(app): State<App>,
    frame: Frame,
    Params(input): Params<GetInsightsInput>,
) -> Page {
    let found = reports::read(&app, frame.account_id(), &input).await?;
    render(Overview { frame, found, report_id: input.report_id })
}

impl Overview {
    fn report(&self) -> Option<&ReportInfo> {
        self.found.reports.iter().find(|report| Some(&report.id) == self.report_id.as_ref())
    }

    fn funnel(&self) -> Chart {
        let funnel = &self.found.insights.funnel;
        let steps = [
            Point::new("Applied", funnel.applied),
            Point::new("Heard back", funnel.replied),
            Point::new("Screening", funnel.screening),
            Point::new("Interview", funnel.interview),
            Point { class: "good", ..Point::new("Offer", funnel.offer) },
        ];
        Chart::bars("Applications that got at least this far", steps)
    }

    fn weeks(&self) -> Chart {
        let weeks = &self.found.insights.weeks;
        let points = weeks[weeks.len().saturating_sub(WEEKS_SHOWN)..].iter().map(|week| {
            let monday = week.name.parse::<Date>().unwrap_or_default();
            Point::new(monday.strftime("%-d %b"), week.count)
        });
        Chart::columns("Applications, by the week's Monday", points)
    }

    fn rates(&self, rates: &[ResponseRate]) -> Chart {
        let point = |rate: &ResponseRate| {
            Point::new(
                format!("{} ({} of {})", rate.group, rate.replied, rate.applied),
                rate.percent,
            )
        };
        Chart::percentages("Percent that heard back", rates.iter().map(point))
    }

    fn waits(&self) -> Chart {
        Chart::columns(
            "Replies, by days after applying",
            points(&self.found.insights.days_to_reply),
        )
    }

    fn skills(&self) -> Chart {
        let caption =
            "Jobs that you applied to which ask for a skill that your resume does not show";
        Chart::bars(caption, points(&self.found.insights.missing_skills))
    }
}

fn points(tallies: &[Tally]) -> impl Iterator<Item = Point> {
    tallies.iter().map(|tally| Point::new(&tally.name, tally.count))
}
