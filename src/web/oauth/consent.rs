//! The authorization endpoint: sign in, choose an organisation if one is needed, then allow or deny.

use askama::Template;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use jobwire_protocol::{ErrorCode, Scope};

use crate::auth::oauth::authorization::{self, Authorization, Callback};
use crate::auth::oauth::grants::{self, Consent};
use crate::auth::oauth::{Parameters, Refusal, Resource, Scopes, clients};
use crate::call;
use crate::context::{App, Caller};
use crate::error::{Error, Result};
use crate::orgs::members::{self, Membership};
use crate::web::network::Network;
use crate::web::page::{Page, render_leaving};
use crate::web::session::{SignedIn, Visitor};
use crate::web::{request, sign_in};

/// What each scope lets an agent do, as the person reads it.
const WORDING: [(Scope, &str, &str); 5] = [
    (Scope::Read, "Read", "Your profile, resumes, preferences, jobs and activity."),
    (Scope::Write, "Make changes", "Queue jobs, record applications, edit and spend credits."),
    (Scope::HiringRead, "Read", "Jobs, candidates, reports, interviews and the credit balance."),
    (Scope::HiringWrite, "Make changes", "Save jobs, add candidates and record decisions."),
    (Scope::HiringSpend, "Spend credits", "On work that you confirm, if it may also make changes."),
];

#[derive(Template)]
#[template(path = "consent.html")]
struct Question<'a> {
    action: String,
    callback: &'a Callback,
    person: &'a str,
    place: Option<&'a Membership>,
    offer: Scopes,
}

#[derive(Template)]
#[template(path = "consent_organisation.html")]
struct Chooser<'a> {
    action: String,
    client: &'a str,
    places: &'a [Membership],
}

impl Question<'_> {
    fn permissions(&self) -> Vec<(Scope, &'static str, &'static str)> {
        WORDING.into_iter().filter(|(scope, ..)| self.offer.has(scope.as_str())).collect()
    }

    fn verified_domain(&self) -> Option<String> {
        clients::verified_domain(&self.callback.client.id)
    }
}

pub async fn ask(
    State(app): State<App>,
    Network(network): Network,
    visitor: Visitor,
    uri: Uri,
    headers: HeaderMap,
) -> Page {
    request::refuse_token(&headers)?;
    let given = Parameters::parse(uri.query().unwrap_or_default().as_bytes());
    let callback = Callback::read(&app, &given, &network).await.map_err(Error::from)?;
    let request = match (Authorization::read(&app, &given), visitor.is_signed_in()) {
        (Ok(request), true) => request,
        (Ok(_), false) => return Ok(sign_in::and_return_to(&uri)),
        (Err(Refusal::Protocol(code, why)), true) => {
            return Ok(refuse(&app, &callback, code, &why));
        }
        // Anyone can register, so redirecting a stranger would make this an open redirector.
        (Err(refusal), _) => return Err(Error::from(refusal).into()),
    };
    let (action, client) = (format!("?{}", uri.query().unwrap_or_default()), &callback.client);
    let places = places(&app, visitor.account_id(), &request).await?;
    let place = chosen(&places, &given);
    if request.resource == Resource::Hiring && place.is_none() {
        return render_leaving(Chooser { action, client: &client.name, places: &places });
    }
    let offer = request.offer(place.map(|place| place.role.0));
    // Any program on the device could pose as a client that was approved before (RFC 8252, 8.6).
    let must_ask = request.insists_on_consent || callback.is_on_device();
    if let Some(place) = place.filter(|_| !must_ask)
        && let org_id = &place.organisation.id
        && let Some(before) =
            grants::remembered(&app, visitor.account_id(), org_id, &client.id, &offer).await?
    {
        let person = Caller::person(visitor.account_id());
        return Ok(approve(&app, &person, &callback, &request, Some(place), &before.tools()).await?);
    }
    let person = visitor.email().unwrap_or("You");
    render_leaving(Question { action, callback: &callback, person, place, offer })
}

pub async fn answer(
    State(app): State<App>,
    Network(network): Network,
    person: Result<SignedIn>,
    uri: Uri,
    form: Bytes,
) -> Page {
    let SignedIn(caller) = match person {
        // They signed out while the question was open. It is asked again afterwards.
        Err(error) if error.code() == ErrorCode::Unauthorized => {
            return Ok(sign_in::and_return_to(&uri));
        }
        person => person?,
    };
    let given = Parameters::parse(uri.query().unwrap_or_default().as_bytes());
    let callback = Callback::read(&app, &given, &network).await.map_err(Error::from)?;
    let request = Authorization::read(&app, &given).map_err(Error::from)?;
    let form = Parameters::parse(&form);
    if form.all("decision").ne(["approve"]) {
        return Ok(refuse(&app, &callback, "access_denied", "The person said no."));
    }
    let places = places(&app, &caller.account_id, &request).await?;
    let place = chosen(&places, &given);
    if request.resource == Resource::Hiring && place.is_none() {
        return Err(Error::forbidden("You cannot connect an agent to that organisation.").into());
    }
    let ticked: Vec<Scope> = form.all("scope").filter_map(|name| name.parse().ok()).collect();
    Ok(approve(&app, &caller, &callback, &request, place, &ticked).await?)
}

async fn approve(
    app: &App,
    person: &Caller,
    callback: &Callback,
    request: &Authorization,
    place: Option<&Membership>,
    ticked: &[Scope],
) -> Result<Response> {
    let offered = request.offer(place.map(|place| place.role.0));
    let scopes = authorization::narrow(&offered, ticked);
    let consent = Consent { org_id: place.map(|place| &*place.organisation.id), offered, scopes };
    let approving = |call| async move { grants::approve(&call, callback, request, consent).await };
    let code = call::admit(app, person).await?.record("connect_agent", None, approving).await?;
    Ok(Redirect::to(callback.with(app, &[("code", &code)]).as_str()).into_response())
}

fn refuse(app: &App, callback: &Callback, code: &str, why: &str) -> Response {
    let url = callback.with(app, &[("error", code), ("error_description", why)]);
    Redirect::to(url.as_str()).into_response()
}

/// The organisations that this request could be bound to.
async fn places(app: &App, account_id: &str, request: &Authorization) -> Result<Vec<Membership>> {
    if request.resource != Resource::Hiring {
        return Ok(Vec::new());
    }
    let mut places = members::of_person(app, account_id).await?;
    places.retain(|place| place.invited_until.is_none());
    Ok(places)
}

fn chosen<'a>(places: &'a [Membership], given: &Parameters) -> Option<&'a Membership> {
    let place = match (given.all("organisation").last(), places) {
        (Some(slug), _) => places.iter().find(|place| place.organisation.slug == slug),
        (None, [only]) => Some(only),
        (None, _) => None,
    };
    place.filter(|place| place.organisation.allows_assistants)
}
