//! One tool: its name, toolset, tier, arguments and handler, as one value.

use std::sync::{Arc, OnceLock};

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::answer::{IntoAnswer, ReadAnswer};
use super::context::Context;
use super::remedies::spell_out;
use super::services::Services;
use super::{arguments, schema};
use crate::error::Result;
use crate::guard::{Change, WriteCall};
use crate::settings::{Settings, Toolset};
use crate::tier::Tier;
use crate::views::View;

pub struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub toolset: Toolset,
    pub action: Action,
    pub needs_output_folder: bool,
    pub reads_files: bool,
    pub shows_raw_replies: bool,
    pub needs_toolset_of_kind: bool,
    saves_files: bool,
    has_view: bool,
    lists_records_for_views: bool,
    opens_pages: bool,
    build_schema: fn() -> Value,
    /// The values that this tool allows for an argument that several kinds of document share.
    choices: Vec<(&'static str, &'static [&'static str])>,
    /// Shared arguments that this kind of document does not have.
    removed_arguments: &'static [&'static str],
    /// A list argument, and a value in it that this kind of document does not have.
    removed_item: Option<(&'static str, &'static str)>,
    schema: OnceLock<Arc<Map<String, Value>>>,
}

type ReadHandler = Box<dyn Fn(Context, Value) -> BoxFuture<'static, Result<ReadAnswer>> + Send + Sync>;
type WriteBinder = Box<dyn Fn(&Services, &Value, &Value, bool) -> Result<WriteCall> + Send + Sync>;

pub enum Action {
    Read(ReadHandler),
    Write {
        tier: Tier,
        repeats_add_up: bool,
        bind: WriteBinder,
    },
    /// `Batch` and `Resume` only pass on calls of other tools, so they have no tier of their own.
    Batch,
    Resume,
}

/// What the model is told about a tool.
pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
}

impl Tool {
    pub fn new<Args: JsonSchema>(toolset: Toolset, about: About, action: Action) -> Self {
        let About { name, title, description } = about;
        Self {
            name,
            title,
            description,
            toolset,
            action,
            needs_output_folder: false,
            reads_files: false,
            shows_raw_replies: false,
            needs_toolset_of_kind: false,
            saves_files: false,
            has_view: false,
            lists_records_for_views: false,
            opens_pages: false,
            build_schema: schema::of::<Args>,
            choices: Vec::new(),
            removed_arguments: &[],
            removed_item: None,
            schema: OnceLock::new(),
        }
    }

    pub fn read<Args, Answer, Work>(
        toolset: Toolset,
        about: About,
        handler: impl Fn(Context, Args) -> Work + Send + Sync + 'static,
    ) -> Self
    where
        Args: JsonSchema + DeserializeOwned,
        Answer: IntoAnswer,
        Work: Future<Output = Result<Answer>> + Send + 'static,
    {
        let handler: ReadHandler = Box::new(move |context, checked| {
            let work = arguments::parse(&checked).map(|args| handler(context, args));
            Box::pin(async move { work?.await.map_err(spell_out)?.into_answer() })
        });
        Self::new::<Args>(toolset, about, Action::Read(handler))
    }

    pub fn write<C>(toolset: Toolset, tier: Tier, about: About, change: C) -> Self
    where
        C: Change<Args: JsonSchema + DeserializeOwned>,
    {
        let change = Arc::new(change);
        Self::write_with(toolset, tier, about, move |_| Arc::clone(&change))
    }

    /// Declares a write tool whose change needs more than sevDesk, such as access to files.
    pub fn write_with<C>(
        toolset: Toolset,
        tier: Tier,
        about: About,
        change: impl Fn(&Services) -> Arc<C> + Send + Sync + 'static,
    ) -> Self
    where
        C: Change<Args: JsonSchema + DeserializeOwned>,
    {
        let name = about.name;
        let bind: WriteBinder = Box::new(move |services, checked, as_sent, allow_duplicate| {
            let args = arguments::parse(checked)?;
            Ok(WriteCall::new(name, tier, change(services), args, as_sent.clone(), allow_duplicate, spell_out))
        });
        Self::new::<C::Args>(toolset, about, Action::Write { tier, repeats_add_up: C::REPEATS_ADD_UP, bind })
    }

    /// Marks a tool that is offered only while there is an output folder.
    pub fn saving_files(self) -> Self {
        Self { saves_files: true, needs_output_folder: true, ..self }
    }

    /// Marks a tool that can save a file, but is of use without an output folder too.
    pub fn saving_files_on_request(self) -> Self {
        Self { saves_files: true, ..self }
    }

    /// Marks a tool that is offered only while there is a receipt folder.
    pub fn reading_files(self) -> Self {
        Self { reads_files: true, ..self }
    }

    /// Marks a tool that is off while any personal data is withheld.
    pub fn showing_raw_replies(self) -> Self {
        Self { shows_raw_replies: true, ..self }
    }

    /// Marks a tool whose argument `kind` names a kind of document, whose toolset must be on.
    pub fn needing_toolset_of_kind(self) -> Self {
        Self { needs_toolset_of_kind: true, ..self }
    }

    /// Marks a report that the script in `views` can draw.
    pub fn with_view(self) -> Self {
        Self { has_view: true, ..self }
    }

    /// Marks a list in which a view looks up the records behind a figure.
    pub fn listing_records_for_views(self) -> Self {
        Self { lists_records_for_views: true, ..self }
    }

    /// Marks a tool that opens the user's browser.
    pub fn opening_pages(self) -> Self {
        Self { opens_pages: true, ..self }
    }

    pub fn with_choices(mut self, argument: &'static str, choices: &'static [&'static str]) -> Self {
        self.choices.push((argument, choices));
        self
    }

    pub fn without(self, removed_arguments: &'static [&'static str]) -> Self {
        Self { removed_arguments, ..self }
    }

    pub fn without_item(self, list: &'static str, item: &'static str) -> Self {
        Self { removed_item: Some((list, item)), ..self }
    }

    /// Returns `None` for the batch and resume tools, which only pass on calls of other tools.
    pub fn tier(&self) -> Option<Tier> {
        match self.action {
            Action::Read(_) => Some(Tier::Read),
            Action::Write { tier, .. } => Some(tier),
            Action::Batch | Action::Resume => None,
        }
    }

    pub fn is_read(&self) -> bool {
        self.tier() == Some(Tier::Read)
    }

    /// Whether it leaves the books and the user's folders as they are.
    pub fn changes_nothing(&self) -> bool {
        self.is_read() && !self.saves_files
    }

    /// Whether a call does more than answer: it changes the books, saves a file or opens a page.
    pub fn has_effects(&self) -> bool {
        !self.changes_nothing() || self.opens_pages
    }

    pub fn serves_views(&self) -> bool {
        (self.has_view || self.lists_records_for_views) && !self.has_effects()
    }

    pub fn view(&self, settings: &Settings) -> Option<View> {
        let follows_host_language = !settings.is_language_chosen;
        self.has_view.then_some(View { tool: self.name, language: settings.language, follows_host_language })
    }

    /// Whether the tool can overwrite or remove anything, or make it binding. Tools that only read or create cannot.
    pub fn is_destructive(&self) -> bool {
        !matches!(self.action, Action::Read(_) | Action::Write { tier: Tier::Write, repeats_add_up: true, .. })
    }

    pub fn schema(&self) -> &Arc<Map<String, Value>> {
        self.schema.get_or_init(|| {
            let mut schema = (self.build_schema)();
            let properties = &mut schema["properties"];
            if let Some(properties) = properties.as_object_mut() {
                properties.retain(|name, _| !self.removed_arguments.contains(&name.as_str()));
            }
            for (argument, choices) in &self.choices {
                properties[argument]["enum"] = json!(choices);
            }
            if let Some((list, item)) = self.removed_item
                && let Some(choices) = properties[list]["items"]["enum"].as_array_mut()
            {
                choices.retain(|choice| choice != item);
            }
            if matches!(self.action, Action::Write { .. } | Action::Batch) {
                // The server's instructions explain it once for all tools.
                properties[arguments::DRY_RUN] = json!({"type": "boolean"});
            }
            if matches!(self.action, Action::Write { repeats_add_up: true, .. }) {
                properties[arguments::ALLOW_DUPLICATE] =
                    json!({"type": "boolean", "description": "User wants a repeat"});
            }
            Arc::new(schema.as_object().cloned().unwrap_or_default())
        })
    }
}
