//! `/`: the first-run steps, then today's state.

use askama::Template;
use axum::extract::State;
use jobwire_protocol::{Activity, Allowance, Due, QueueCounts, QueueItem, QueueStatus, tool};
use jobwire_text as text;
use serde_json::json;

use super::{jobs, recent_changes};
use crate::auth;
use crate::catalog::search;
use crate::context::App;
use crate::profile::rights::WorkRights;
use crate::profile::{self, Seeker};
use crate::tracker::view::{self, Slice};
use crate::tracker::{allowance, due, entries, questions, queue, writings};
use crate::web::labels::{self, Label};
use crate::web::page::{Frame, Page, render};

const JOBS_SHOWN: i64 = 6;
const QUESTIONS_COUNTED: usize = 200;

struct Step {
    title: &'static str,
    reason: &'static str,
    action: &'static str,
    path: &'static str,
    is_done: bool,
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    frame: Frame,
    name: Option<String>,
    has_begun: bool,
    due: Due,
    steps: [Step; 5],
    rights: WorkRights,
    open_questions: usize,
    waiting_texts: Vec<(String, String)>,
    proposed_facts: usize,
    counts: QueueCounts,
    allowance: Allowance,
    new_jobs: i64,
    next: Vec<QueueItem>,
    activity: Vec<Activity>,
}

pub async fn show(State(app): State<App>, frame: Frame) -> Page {
    let account_id = frame.account_id();
    let profile = profile::load(&app, account_id).await?;
    let Seeker { facts, rights, preferences, .. } = &profile.seeker;
    let counts = entries::counts(&app.db, account_id).await?;
    let done = [
        profile.resume.is_some(),
        !rights.stated.is_empty(),
        profile.completeness().has_preferences,
        queue::was_used(&app.db, account_id).await?,
        auth::has_agent(&app, account_id).await?,
    ];
    let first = Slice { status: Some(QueueStatus::Queued), limit: JOBS_SHOWN, offset: 0 };
    let open = questions::open(&app.db, account_id, preferences, QUESTIONS_COUNTED).await?;
    let this_week = jobs::search(&app, account_id, json!({ "window": "7d", "limit": 1 })).await?;
    let mut steps = steps(done);
    if frame.visitor.is_operator() && search::count(&app.db, account_id, &[]).await? == 0 {
        steps[3] = Step {
            title: "Choose employers",
            reason: "Name some, or follow every employer that hires where you live.",
            action: "Follow employers",
            path: "/operator#employers",
            is_done: done[3],
        };
    }
    render(Home {
        name: facts.name.clone(),
        has_begun: done.contains(&true) || counts.total > 0,
        steps,
        due: due::read(&app, account_id, rights, JOBS_SHOWN as usize).await?,
        rights: rights.clone(),
        open_questions: open.len(),
        waiting_texts: writings::waiting(&app, account_id).await?,
        proposed_facts: profile.seeker.own_facts.iter().filter(|it| !it.is_confirmed).count(),
        counts,
        allowance: allowance::of(&app.db, account_id, preferences.daily_limit, app.now()).await?,
        new_jobs: this_week.total,
        next: view::list(&app, account_id, &profile, first).await?,
        activity: recent_changes(&app, account_id).await?,
        frame,
    })
}

fn steps([resume, rights, preferences, jobs, agent]: [bool; 5]) -> [Step; 5] {
    [
        Step {
            title: "Add your resume",
            reason: "Fit scores, letters and form answers come from it and from nothing else.",
            action: "Upload a resume",
            path: "/profile#resume",
            is_done: resume,
        },
        Step {
            title: "Say where you may work",
            reason: "Only you can state this. Until you do, your agent has to ask you.",
            action: "State work rights",
            path: "/profile#rights",
            is_done: rights,
        },
        Step {
            title: "Choose what you are looking for",
            reason: "Fields, levels and countries. Every search starts from these.",
            action: "Set preferences",
            path: "/profile#preferences",
            is_done: preferences,
        },
        Step {
            title: "Queue a few jobs",
            reason: "Each posting shows what it says about sponsorship, in its own words.",
            action: "Find jobs",
            path: "/jobs",
            is_done: jobs,
        },
        Step {
            title: "Connect your agent",
            reason: "Claude, ChatGPT, Cursor, VS Code or any other MCP client, within your limits.",
            action: "Connect an agent",
            path: "/agent",
            is_done: agent,
        },
    ]
}

impl Home {
    fn is_current(&self, step: &Step) -> bool {
        self.steps.iter().find(|one| !one.is_done).is_some_and(|first| first.path == step.path)
    }

    fn steps_done(&self) -> usize {
        self.steps.iter().filter(|step| step.is_done).count()
    }
}
