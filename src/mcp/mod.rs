//! The Model Context Protocol: lists the tools on offer, and passes calls on.

mod dialog_text;
mod elicitation;
pub mod message;
mod progress;
mod prompts;
mod stdio;
mod views;

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::http::request::Parts;
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ConstString, ContentBlock, DiscoverResult,
    GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams, InitializeResult,
    ListPromptsResult, ListResourceTemplatesRequestMethod, ListResourceTemplatesResult, ListResourcesRequestMethod,
    ListResourcesResult, ListToolsResult, MetaObject, PaginatedRequestParams, ProtocolVersion,
    ReadResourceRequestMethod, ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use crate::books::text;
use crate::guard::{Asker, Caller, Deadline};
use crate::settings::definitions::VIEWS;
use crate::settings::{ApprovalMethod, Permissions, Settings};
use crate::tier::Tier;
use crate::tools::{Tool, Toolbox};
use elicitation::{DialogAsker, RepeatedCallAsker, StateSeal};
pub use stdio::Stdio;

#[derive(Clone)]
pub struct Server {
    toolbox: Toolbox,
    page_asker: Arc<dyn Asker>,
    seal: Arc<StateSeal>,
}

/// An HTTP request that carries this gets no other tiers, whatever the settings allow.
#[derive(Clone)]
pub struct TierLimit(pub BTreeSet<Tier>);

impl Server {
    pub fn new(toolbox: Toolbox, page_asker: Arc<dyn Asker>) -> Self {
        Self { toolbox, page_asker, seal: Arc::new(StateSeal::new()) }
    }

    /// They are worked out for each request, because the newest protocol has no handshake whose result we could keep.
    fn permissions(&self, context: &RequestContext<RoleServer>) -> Permissions {
        let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        // A client that declares just `elicitation: {}` supports forms.
        let can_elicit = elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none());
        let permissions = self.toolbox.settings().permissions(can_elicit);
        match context.extensions.get::<Parts>().and_then(|request| request.extensions.get()) {
            Some(TierLimit(tiers)) => permissions.limited_to(tiers),
            None => permissions,
        }
    }

    fn instructions(&self, context: &RequestContext<RoleServer>) -> String {
        self.toolbox.instructions(&self.permissions(context))
    }

    /// The views are the only resources, so without them the server does not know the methods for resources.
    fn require_views<Method: ConstString>(&self) -> Result<(), ErrorData> {
        if self.toolbox.settings().is_on(&VIEWS) { Ok(()) } else { Err(ErrorData::method_not_found::<Method>()) }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let mut capabilities = ServerCapabilities::builder().enable_prompts().enable_tools().build();
        views::declare(&mut capabilities, self.toolbox.settings());
        ServerConfig::new(capabilities).with_server_info(identity)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        Ok(self.negotiate_initialize(&request)?.with_instructions(self.instructions(&context)))
    }

    async fn discover(&self, context: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        let info = self.get_info().with_instructions(self.instructions(&context));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info)
            .with_cache_scope(CacheScope::Private))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let permissions = self.permissions(&context);
        let tools = self.toolbox.offered(&permissions).map(|tool| listed(tool, self.toolbox.settings()));
        Ok(ListToolsResult::with_all_items(tools.collect()).with_cache_scope(CacheScope::Private))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.require_views::<ListResourcesRequestMethod>()?;
        let views = views::list(&self.toolbox, &self.permissions(&context));
        Ok(ListResourcesResult::with_all_items(views).with_cache_scope(CacheScope::Private))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        self.require_views::<ListResourceTemplatesRequestMethod>()?;
        Ok(ListResourceTemplatesResult::default().with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.require_views::<ReadResourceRequestMethod>()?;
        Ok(views::read(self.toolbox.settings(), &request.uri)?.with_cache_scope(CacheScope::Private).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let permissions = self.permissions(&context);
        Ok(ListPromptsResult::with_all_items(prompts::list(&self.toolbox, &permissions))
            .with_cache_scope(CacheScope::Private))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(&self.toolbox, &self.permissions(&context), &request).map(Into::into)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let permissions = self.permissions(&context);
        let repeats_calls = context
            .protocol_version()
            .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
        let repeated_call_asker = Arc::new(RepeatedCallAsker::new(Arc::clone(&self.seal)));
        let asker: Option<Arc<dyn Asker>> = match permissions.approval_method() {
            ApprovalMethod::Elicit if repeats_calls => Some(repeated_call_asker.clone()),
            ApprovalMethod::Elicit => Some(Arc::new(DialogAsker { peer: context.peer.clone() })),
            ApprovalMethod::Browser => Some(Arc::clone(&self.page_asker)),
            ApprovalMethod::Off | ApprovalMethod::Impossible => None,
        };
        let client =
            context.client_info().map_or_else(|| "unknown".to_owned(), |client| text::one_line(&client.name, 100));
        let caller = Caller {
            client,
            attached_answer: self.seal.answer_in(&request),
            permissions,
            asker,
            deadline: Deadline::start(),
        };

        let call = self.toolbox.call(&request.name, Value::Object(request.arguments.unwrap_or_default()), &caller);
        let call = async {
            tokio::select! {
                biased;
                never = progress::report(&context, &self.toolbox) => match never {},
                output = call => output,
            }
        };
        // Dropping the call tells the guard, which withdraws the question or ends the run after its current step.
        let Some(output) = context.ct.run_until_cancelled(call).await else {
            return Err(ErrorData::internal_error("the call was cancelled", None));
        };
        if let Some(question) = repeated_call_asker.take_question() {
            return Ok(CallToolResponse::InputRequired(question));
        }
        let images = output
            .pictures
            .into_iter()
            .map(|picture| ContentBlock::image(BASE64_STANDARD.encode(picture.bytes), picture.media_type));
        let content = std::iter::once(ContentBlock::text(output.json)).chain(images).collect();
        Ok(if output.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}

fn listed(tool: &'static Tool, settings: &Settings) -> rmcp::model::Tool {
    let mut annotations = ToolAnnotations::with_title(tool.title).read_only(tool.changes_nothing());
    if !tool.changes_nothing() {
        annotations = annotations.destructive(tool.is_destructive());
    }
    let reaches_third_parties = tool.tier().is_none_or(|tier| tier == Tier::External);
    let listed = rmcp::model::Tool::new(tool.name, tool.description, Arc::clone(tool.schema()))
        .with_title(tool.title)
        .with_annotations(annotations.open_world(reaches_third_parties));
    let mut meta = MetaObject::default();
    if tool.tier().is_some_and(Tier::is_binding) || tool.name == crate::tools::BATCH {
        // Clients that honour this key also ask by themselves, without "always allow", as a second safeguard.
        meta.insert("anthropic/requiresUserInteraction".to_owned(), true.into());
    }
    views::add_to_tool(&mut meta, tool, settings);
    if meta.is_empty() { listed } else { listed.with_meta(meta) }
}
