//! Lets a page outside the chat call the read tools that views use, with the permissions of the client that opened it.

use async_trait::async_trait;
use serde_json::Value;

use super::Toolbox;
use crate::error::Error;
use crate::guard::{Caller, Deadline, ToolReply};
use crate::settings::Permissions;
use crate::tools::catalogue::find_tool;
use crate::views::{View, ViewCalls};

pub(super) struct CallsOfClient {
    pub toolbox: Toolbox,
    pub client: String,
    pub permissions: Permissions,
}

#[async_trait]
impl ViewCalls for CallsOfClient {
    fn offered_views(&self) -> Vec<View> {
        self.toolbox.offered(&self.permissions).filter_map(|tool| tool.view(self.toolbox.settings())).collect()
    }

    async fn call(&self, tool: &str, arguments: Value) -> Value {
        if !find_tool(tool).is_ok_and(|tool| tool.serves_views()) {
            return ToolReply::error(&Error::forbidden("A view may call only the reports that it shows.")).body;
        }
        let caller = Caller {
            client: self.client.clone(),
            permissions: self.permissions.clone(),
            asker: None,
            attached_answer: None,
            deadline: Deadline::start(),
        };
        serde_json::from_str(&self.toolbox.call(tool, arguments, &caller).await.json).unwrap_or_else(|_| {
            ToolReply::error(&Error::internal("The result could not be read. Please report it.")).body
        })
    }
}
