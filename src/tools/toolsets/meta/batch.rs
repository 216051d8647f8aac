//! The arguments of a batch, and the limits that it must keep before any request is sent.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::guard::{ToolReply, WriteCall};
use crate::tier::Tier;

const MAX_EMAILS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(length(max = 25))]
    pub steps: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Step {
    pub tool: String,
    pub arguments: Map<String, Value>,
}

/// Returns the calls of a batch if all its steps are valid, and otherwise names all malformed ones at once.
pub fn all_or_none(steps: Vec<Result<WriteCall>>) -> Result<Vec<WriteCall>, ToolReply> {
    let (mut calls, mut problems) = (Vec::new(), Vec::new());
    for (number, step) in (1..).zip(steps) {
        match step {
            Ok(call) => calls.push(call),
            Err(error) => problems.push((number, error)),
        }
    }
    let emails = calls.iter().filter(|call| call.tier() == Tier::External).count();
    if emails > MAX_EMAILS {
        return Err(ToolReply::nothing_sent(Error::validation(format!(
            "This batch has {emails} e-mails, and at most {MAX_EMAILS} are allowed. Split it."
        ))));
    }
    if !problems.is_empty() {
        return Err(ToolReply::batch_refused(problems));
    }
    if calls.is_empty() {
        return Err(ToolReply::nothing_sent(Error::validation("`steps` is empty.")));
    }
    Ok(calls)
}
