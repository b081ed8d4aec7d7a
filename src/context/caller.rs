use crate::protocol::{Actor, Scope};

/// The operator, as whom commands act unless they name a user.
pub const LOCAL_ACCOUNT: &str = "local";

/// Who is asking, once that is established.
#[derive(Debug, Clone)]
pub struct Caller {
    pub account_id: String,
    pub actor: Actor,
    /// How the activity record names it.
    pub name: String,
    /// The key or grant behind an agent.
    pub connection_id: Option<String>,
    pub scopes: Vec<Scope>,
    /// It runs on this machine as this user, so it can be handed a path.
    pub shares_files: bool,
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
        }
    }

    pub fn may(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }

    /// Agents are held to the safety settings; the person who chose them is not.
    pub fn is_agent(&self) -> bool {
        self.actor == Actor::Agent
    }
}
