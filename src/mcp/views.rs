//! Offers the views as the extension MCP Apps has it: each is a resource, which its tool names.

use rmcp::ErrorData;
use rmcp::model::{
    ExtensionCapabilities, JsonObject, MetaObject, ReadResourceResult, Resource, ResourceContents, ResourcesCapability,
    ServerCapabilities,
};
use serde_json::json;

use crate::settings::definitions::VIEWS;
use crate::settings::{Permissions, Settings};
use crate::tools::{PREFIX, Tool, Toolbox, catalogue};
use crate::views::View;

const EXTENSION: &str = "io.modelcontextprotocol/ui";
const MEDIA_TYPE: &str = "text/html;profile=mcp-app";

pub fn declare(capabilities: &mut ServerCapabilities, settings: &Settings) {
    if settings.is_on(&VIEWS) {
        let extension = JsonObject::from_iter([("mimeTypes".to_owned(), json!([MEDIA_TYPE]))]);
        capabilities.extensions = Some(ExtensionCapabilities::from([(EXTENSION.to_owned(), extension)]));
        capabilities.resources = Some(ResourcesCapability::default());
    }
}

/// The view is named whatever the client has declared, because some hosts draw views without saying so each time.
pub fn add_to_tool(meta: &mut MetaObject, tool: &Tool, settings: &Settings) {
    if let Some(view) = view_in_chat(tool, settings) {
        meta.insert("ui".to_owned(), json!({"resourceUri": uri(view)}));
        // Some hosts read only this older key.
        meta.insert("ui/resourceUri".to_owned(), uri(view).into());
    } else if tool.has_effects() {
        // A host lets a view call every other tool, and does not ask the user.
        meta.insert("ui".to_owned(), json!({"visibility": ["model"]}));
    }
}

pub fn list(toolbox: &Toolbox, permissions: &Permissions) -> Vec<Resource> {
    let listed = |tool: &Tool| {
        let resource = Resource::new(uri(view_in_chat(tool, toolbox.settings())?), tool.name);
        Some(resource.with_title(tool.title).with_mime_type(MEDIA_TYPE).with_meta(frame()))
    };
    toolbox.offered(permissions).filter_map(listed).collect()
}

/// Any version gets today's page, because an earlier conversation still names the version of its day.
pub fn read(settings: &Settings, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let mut views = catalogue().iter().filter_map(|tool| view_in_chat(tool, settings));
    let Some(view) = views.find(|view| uri.starts_with(&uri_without_version(*view))) else {
        return Err(ErrorData::resource_not_found("There is no such view.", Some(json!({"uri": uri}))));
    };
    let page = ResourceContents::text(view.for_chat(), uri).with_mime_type(MEDIA_TYPE).with_meta(frame());
    Ok(ReadResourceResult::new(vec![page]))
}

fn view_in_chat(tool: &Tool, settings: &Settings) -> Option<View> {
    tool.view(settings).filter(|_| settings.is_on(&VIEWS))
}

/// Hosts keep a page for as long as its address stays the same.
fn uri(view: View) -> String {
    uri_without_version(view) + &view.version()
}

fn uri_without_version(view: View) -> String {
    format!("ui://sevdesk/{}/", view.tool.trim_start_matches(PREFIX))
}

/// Hosts differ in whether they draw a border unasked.
fn frame() -> MetaObject {
    let mut meta = MetaObject::default();
    meta.insert("ui".to_owned(), json!({"prefersBorder": true}));
    meta
}
