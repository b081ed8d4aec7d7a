use jobwire_protocol::{Actor, Operation, OrgRole, Scope};
use tokio::time::Instant;

use crate::activity::SentForm;

/// The operator, as whom commands act unless they name a user.
pub const LOCAL_ACCOUNT: &str = "local";

/// Who is asking, once that is established.
#[derive(Debug, Clone)]
pub struct Caller {
    /// The account that it acts on: a person's, or with `member` an organisation's.
    pub account_id: String,
    pub actor: Actor,
    /// How the activity record names it.
    pub name: String,
    /// The key or grant behind an agent.
    pub connection_id: Option<String>,
    pub scopes: Vec<Scope>,
    /// It runs on this machine as this user, so it can be handed a path.
    pub shares_files: bool,
    /// Without this, results come from rules alone. A page needs a proof of work to have it.
    pub may_ask_model: bool,
    /// Its client hangs up soon after this, so no model is awaited beyond it.
    pub deadline: Option<Instant>,
    /// The form on the site that sent the request, if one did.
    pub form: Option<SentForm>,
    /// It came through OAuth, so it can ask the person for a wider scope.
    pub can_step_up: bool,
    /// Set when it is bound to an organisation.
    pub member: Option<Member>,
}

/// The person behind a caller who acts in an organisation.
#[derive(Debug, Clone)]
pub struct Member {
    pub account_id: String,
    /// The organisation's.
    pub slug: String,
    pub role: OrgRole,
}

impl Caller {
    /// The account's owner, or something that acts with their full authority.
    pub fn owner(account_id: &str, actor: Actor, name: &str) -> Self {
        Self {
            account_id: account_id.to_owned(),
            actor,
            name: name.to_owned(),
            connection_id: None,
            scopes: vec![Scope::Read, Scope::Write],
            shares_files: false,
            may_ask_model: true,
            deadline: None,
            form: None,
            can_step_up: false,
            member: None,
        }
    }

    /// The account's owner, on the site.
    pub fn person(account_id: &str) -> Self {
        Self::owner(account_id, Actor::User, "You")
    }

    /// The person's own account, whichever it acts on.
    pub fn person_id(&self) -> &str {
        self.member.as_ref().map_or(&self.account_id, |member| &member.account_id)
    }

    pub fn may(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }

    /// Whether it has the scope of a tool, a prompt or a resource.
    pub fn may_run(&self, operation: &Operation) -> bool {
        operation.scope.is_some_and(|scope| self.may(scope))
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= Instant::now())
    }

    /// Agents are held to the safety settings; the person who chose them is not.
    pub fn is_agent(&self) -> bool {
        self.actor == Actor::Agent
    }
}
