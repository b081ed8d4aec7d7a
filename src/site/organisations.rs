//! What members do on the site and no tool offers: founding, inviting and uploading.

use jobwire_protocol::{
    CreateOrganisationInput, CreateOrganisationOutput, IntakeOutcome, InviteMemberInput,
    InviteMemberOutput, UploadCandidateInput, UploadCandidateOutput,
};

use super::files;
use crate::clock::DAY;
use crate::context::Call;
use crate::error::Result;
use crate::hiring::intake::{self, Intake, Upload};
use crate::orgs::{self, members};
use crate::throttle::Limit;

/// For each person: where sign-up is open, anyone can be an admin and have mail sent.
const INVITATIONS: Limit = Limit { of: "invitations for one day", most: 100, window: DAY };
/// For each person, since every organisation has an allowance of credits.
const FOUNDINGS: Limit = Limit { of: "new organisations for one day", most: 10, window: DAY };

pub async fn create(
    call: &Call,
    input: CreateOrganisationInput,
) -> Result<CreateOrganisationOutput> {
    FOUNDINGS.spend(&call.app, call.caller.person_id()).await?;
    Ok(CreateOrganisationOutput { slug: orgs::create(call, &input.slug, &input.name).await?.slug })
}

pub async fn invite(call: &Call, input: InviteMemberInput) -> Result<InviteMemberOutput> {
    INVITATIONS.spend(&call.app, call.caller.person_id()).await?;
    let is_mailed = members::invite(call, &input.email, input.role).await?;
    let link = call.app.url("/hiring");
    let unsent = format!("They are invited, but no mail went out. Ask them to sign in at {link}.");
    Ok(InviteMemberOutput { warnings: Vec::from_iter((!is_mailed).then_some(unsent)) })
}

pub async fn upload(call: &Call, input: UploadCandidateInput) -> Result<UploadCandidateOutput> {
    let UploadCandidateInput { resume, job_id } = input;
    let bytes = files::decode(resume.base64).await?;
    let upload = Some(Upload::read(&call.app, &resume.file_name, bytes).await?);
    let added = intake::add(call, Intake { upload, job_id, ..Intake::default() }).await?;
    Ok(UploadCandidateOutput {
        name: added.name.clone(),
        url: added.url.strip_prefix(&call.app.base_url).unwrap_or(&added.url).to_owned(),
        is_new: added.outcome == IntakeOutcome::Added,
        warnings: added.flags.iter().map(|flag| flag.message.clone()).collect(),
    })
}
