//! Turns the steps of a batch into calls, and names every malformed one before any request.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::Error;
use crate::guard::{Call, Caller, Reply};
use crate::tier::Tier;
use crate::tools::{Toolbox, arguments};

const MOST_EMAILS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(length(max = 25))]
    steps: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    tool: String,
    arguments: Map<String, Value>,
}

pub async fn batch(toolbox: &Toolbox, checked: &Value, caller: &Caller) -> Result<Vec<Call>, Reply> {
    let Args { steps } = arguments::parse(checked).map_err(Reply::nothing_sent)?;
    let (mut calls, mut problems) = (Vec::new(), Vec::new());
    for (number, step) in (1..).zip(steps) {
        match toolbox.step(&step.tool, &Value::Object(step.arguments), caller).await {
            Ok(call) => calls.push(call),
            Err(error) => problems.push((number, error)),
        }
    }
    let emails = calls.iter().filter(|call| call.tier() == Tier::External).count();
    if emails > MOST_EMAILS {
        return Err(Reply::nothing_sent(Error::validation(format!(
            "This batch has {emails} e-mails, and at most {MOST_EMAILS} are allowed. Split it."
        ))));
    }
    if !problems.is_empty() {
        return Err(Reply::batch_refused(problems));
    }
    if calls.is_empty() {
        return Err(Reply::nothing_sent(Error::validation("`steps` is empty.")));
    }
    Ok(calls)
}
