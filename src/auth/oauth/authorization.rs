//! A client's request for a person's approval. Nothing is stored until they give it: the consent
//! form sends the request back, and it is checked anew.

use jobwire_protocol::{OrgRole, Scope};
use url::Url;

use super::clients::{self, Client};
use super::{Parameters, Refusal, Resource, Scopes, redirects};
use crate::context::App;
use crate::orgs;

/// A SHA-256 in base64url.
const CHALLENGE_LENGTH: usize = 43;

/// A known client and an address of its own. Until there is one, no error may be redirected.
pub struct Callback {
    pub client: Client,
    /// As it was given, which the token request must repeat.
    pub redirect_uri: String,
    url: Url,
    state: Option<String>,
}

pub struct Authorization {
    pub resource: Resource,
    pub code_challenge: String,
    /// The client wants the person asked, even if they have agreed before.
    pub insists_on_consent: bool,
    scopes: Scopes,
}

impl Callback {
    pub async fn read(app: &App, given: &Parameters, network: &str) -> Result<Self, Refusal> {
        let client = clients::find(app, given.required("client_id")?, network).await?;
        let registered = &client.redirect_uris.0;
        let redirect_uri = match (given.optional("redirect_uri")?, &registered[..]) {
            (None, [only]) => only.clone(),
            _ => given.required("redirect_uri")?.to_owned(),
        };
        let is_registered = registered.iter().any(|uri| redirects::matches(uri, &redirect_uri));
        let Some(url) = redirects::parse(&redirect_uri).filter(|_| is_registered) else {
            let message = "This agent asks to send you to an address that it has not registered.";
            return Err(Refusal::new("invalid_request", message));
        };
        Ok(Self { client, redirect_uri, url, state: given.optional("state")?.map(str::to_owned) })
    }

    /// The host, or an app's scheme.
    pub fn destination(&self) -> String {
        match self.url.scheme() {
            "http" | "https" => self.url.host_str().unwrap_or_default().to_owned(),
            scheme => format!("{scheme}://"),
        }
    }

    /// Any program on the person's device can claim such an address.
    pub fn is_on_device(&self) -> bool {
        self.url.scheme() != "https" || redirects::is_loopback(&self.url)
    }

    /// Where to send the person with `answer`.
    pub fn with(&self, app: &App, answer: &[(&str, &str)]) -> Url {
        let mut url = self.url.clone();
        url.query_pairs_mut()
            .extend_pairs(answer)
            .extend_pairs(self.state.iter().map(|state| ("state", state)))
            .append_pair("iss", &app.base_url);
        url
    }
}

impl Authorization {
    pub fn read(app: &App, given: &Parameters) -> Result<Self, Refusal> {
        if given.required("response_type")? != "code" {
            return Err(Refusal::new(
                "unsupported_response_type",
                "`response_type` must be `code`.",
            ));
        }
        let code_challenge = given.required("code_challenge")?.to_owned();
        if given.optional("code_challenge_method")? != Some("S256")
            || code_challenge.len() != CHALLENGE_LENGTH
        {
            return Err(Refusal::new("invalid_request", "PKCE with S256 is required."));
        }
        let asked = Scopes::parse(given.optional("scope")?.unwrap_or_default());
        let tools = asked.tools();
        // Clients of 2025-03-26 send no `resource`.
        let resource = Resource::indicated(app, given)?.unwrap_or(
            match !tools.is_empty() && tools.iter().all(|scope| scope.is_hiring()) {
                true => Resource::Hiring,
                false => Resource::Seeker,
            },
        );
        // Clients ask for all that the metadata lists, so scopes of no use here are passed over.
        let all = resource.scopes();
        let scopes = match resource.scopes_up_to(&tools) {
            Some(wanted) => asked.with_tools(wanted),
            None if asked.only_identify() => asked.with_tools(all),
            None => {
                let message = format!("This resource's scopes are: {}.", asked.with_tools(all));
                return Err(Refusal::new("invalid_scope", message));
            }
        };
        let prompt = given.optional("prompt")?.unwrap_or_default();
        let insists_on_consent = prompt.split(' ').any(|word| word == "consent");
        Ok(Self { resource, code_challenge, insists_on_consent, scopes })
    }

    /// What was asked for, as far as the person's role in an organisation allows.
    pub fn offer(&self, role: Option<OrgRole>) -> Scopes {
        let mut tools = self.scopes.tools();
        tools.retain(|scope| role.is_none_or(|role| orgs::scopes_of(role).contains(scope)));
        self.scopes.with_tools(&tools)
    }
}

/// What is left of an offer. Reading always stays, and a scope goes with the one that it needs.
pub fn narrow(offer: &Scopes, ticked: &[Scope]) -> Scopes {
    let tools = offer.tools();
    let kept = tools.iter().skip(1).take_while(|scope| ticked.contains(scope)).count();
    offer.with_tools(&tools[..=kept])
}
