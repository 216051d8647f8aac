//! Lists the prompts and fills them in, in the protocol's types.

use rmcp::ErrorData;
use rmcp::model::{GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};

use crate::settings::Permissions;
use crate::tools::Toolbox;

pub fn list(toolbox: &Toolbox, permissions: &Permissions) -> Vec<Prompt> {
    let argument =
        |(name, example): &(&str, &str)| PromptArgument::new(*name).with_description(*example).with_required(true);
    let listed = |prompt: &crate::tools::Prompt| {
        Prompt::new(prompt.name, Some(prompt.description), Some(prompt.arguments.iter().map(argument).collect()))
            .with_title(prompt.title)
    };
    toolbox.prompts(permissions).map(listed).collect()
}

pub fn get(
    toolbox: &Toolbox,
    permissions: &Permissions,
    request: &GetPromptRequestParams,
) -> Result<GetPromptResult, ErrorData> {
    let prompt = toolbox.prompts(permissions).find(|prompt| prompt.name == request.name);
    let prompt =
        prompt.ok_or_else(|| ErrorData::invalid_params("There is no such prompt, or its tools are off.", None))?;
    let given = |name: &str| Some(request.arguments.as_ref()?.get(name)?.as_str()?.to_owned());
    let text =
        toolbox.prompt_text(prompt, permissions, given).map_err(|cause| ErrorData::invalid_params(cause, None))?;
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(prompt.description))
}
