//! `serve`, `demo`, `login` and `stdio`.

use std::io;

use jobwire_protocol::tool::AGENT_BRIEFING;
use jobwire_protocol::{Actor, Scope};

use super::{User, org, output};
use crate::auth::{keys, links};
use crate::context::{App, Caller, LOCAL_ACCOUNT};
use crate::mcp::{self, SEEKER_PATH};
use crate::server::{self, Server};
use crate::settings::{Settings, Signup};

pub async fn serve(settings: Settings) -> anyhow::Result<()> {
    let stop = stop_signal()?;
    let server = Server::listen(settings).await?;
    output::line(format!("Jobwire is at {}", server.app.base_url))?;
    let link = links::create(&server.app, LOCAL_ACCOUNT).await?;
    output::line(format!("Sign in, once and within the hour: {link}"))?;
    tracing::info!("version {} listens on {}", env!("CARGO_PKG_VERSION"), server.address());
    stop.await;
    tracing::info!("stopping");
    server.stop().await
}

pub async fn demo(settings: Settings) -> anyhow::Result<()> {
    let stop = stop_signal()?;
    let scratch = tempfile::Builder::new().prefix("jobwire-demo-").tempdir()?;
    let data_dir = Some(scratch.path().to_owned());
    let settings = Settings { data_dir, database_url: None, signup: Signup::Open, ..settings };
    let server = Server::listen(settings).await?;
    let app = &server.app;
    let secrets = crate::demo::fill(app).await?;
    output::line(format!(
        "The Jobwire demo is at {}\n\
         Its people, employers and postings are fictional, and are gone when it stops.\n\n\
         Sign in as its job seeker:\n  {}\n\n\
         Connect Claude Code:\n  {}\n\n\
         Then ask: \"Call {AGENT_BRIEFING}, and find me three jobs that I can take.\"\n\n\
         Or connect it as a recruiter, and ask: \"Who should I interview?\"\n  {}",
        app.base_url,
        links::create(app, LOCAL_ACCOUNT).await?,
        keys::claude_code_command(&app.url(SEEKER_PATH), &secrets.seeker),
        keys::claude_code_command(&app.url(mcp::HIRING_PATH), &secrets.recruiter),
    ))?;
    stop.await;
    server.stop().await
}

pub async fn login(app: &App, user: User) -> anyhow::Result<()> {
    let link = user.change(app, "login", async |call| links::create(app, call.account_id()).await);
    Ok(output::line(link.await?)?)
}

pub async fn stdio(app: &App, org: Option<String>) -> anyhow::Result<()> {
    let mut agent = Caller::owner(LOCAL_ACCOUNT, Actor::Agent, "stdio");
    agent.shares_files = true;
    let mut org_id = None;
    if let Some(slug) = org {
        agent.scopes = Scope::HIRING.to_vec();
        org_id = Some(org::for_agent_of(app, &slug, LOCAL_ACCOUNT).await?);
    }
    let working = server::start_work(app).await?;
    let served = mcp::stdio::serve(mcp::stdio::Peer { app: app.clone(), agent, org_id }).await;
    working.abort();
    Ok(served?)
}

/// Listens from this call on, so that no signal after start-up is missed.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
