//! The skills extension. A skill here is one file, which is also an ordinary resource.

use jobwire_protocol::{OperationId, OperationKind};
use serde_json::{Value, json};

use super::Connection;
use super::rpc::Reply;
use super::version::Version;
use crate::crypto::sha256;
use crate::hiring::guidance::SKILL;

pub fn list(connection: &Connection, _: Version) -> Reply {
    Reply::of("skills", Vec::from_iter(offered(connection)))
}

pub fn offered(connection: &Connection) -> Option<Value> {
    let mut resources = connection.offered(OperationKind::Resource);
    let skill = resources.find(|one| one.id == OperationId::HiringWorkflowResource)?;
    let digest = format!("sha256:{}", sha256(&*SKILL));
    Some(json!({
        "uri": skill.uri,
        "frontmatter": { "name": skill.name, "description": skill.description },
        "resources": [{ "uri": skill.uri, "digest": digest, "size": SKILL.len() }],
    }))
}
