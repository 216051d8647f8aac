//! A change of tags as the user sees it beforehand.

use super::plan::{Carried, Step, TagPlan};
use crate::books::tags::{self, Tag};
use crate::books::{Document, ReferenceId, text};
use crate::error::Result;
use crate::guard::{Preview, Unhashed, WarningAboutOther};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::labels::quoted;
use crate::tools::toolsets::documents::{naming, previews};

const MAX_LOOKALIKES: usize = 5;

fn lines<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines: Vec<String> = names.map(|name| text::one_line(name, 250)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub async fn of(
    sevdesk: &Reader,
    language: Language,
    document: &Document,
    carried: &Carried,
    all: &[Tag],
    plan: &TagPlan,
) -> Result<Preview> {
    let name = naming::for_user(language, document);
    let mut preview = Preview::new(
        say!(language, "Change tags", "Tags ändern"),
        say!(language, "Change the tags of {name}.", "Tags von {name} ändern."),
        say!(
            language,
            "Tags rule nothing out: they change no amount, and can be changed again.",
            "Tags schließen nichts aus: Sie ändern keinen Betrag und lassen sich wieder ändern."
        ),
    );
    let removed = lines(plan.steps.iter().filter_map(Step::removed));
    // A batch can take a tag off all its documents, although none of its steps does so alone.
    if removed.is_some() {
        preview = preview.with_consequence(say!(
            language,
            "A tag that is no longer used anywhere is deleted.",
            "Ein Tag, das nirgends mehr verwendet wird, wird gelöscht."
        ));
    }
    preview.optional_fact(language.pick("Add", "Hinzufügen"), lines(plan.steps.iter().filter_map(Step::added)));
    preview.optional_fact(language.pick("Remove", "Entfernen"), removed);
    let until_now = lines(carried.iter().map(|(_, tag)| tag.name.as_str()));
    preview.optional_fact(language.pick("Tags until now", "Bisherige Tags"), until_now);
    previews::add_main_document(&mut preview, document, previews::of_head(language, document));

    // These warnings rest on other documents, which earlier steps of a batch may tag.
    for step in &plan.steps {
        let warning = match step {
            Step::Add { name, existing: Unhashed(None) } => Some(about_new_tag(language, name, all)),
            Step::Add { .. } => None,
            Step::Remove { tag_use, tag } => about_last_use(sevdesk, language, *tag_use, tag).await?,
        };
        preview.warnings_about_others.0.extend(warning.map(|text| WarningAboutOther::new(text, None)));
    }
    Ok(preview)
}

fn about_new_tag(language: Language, name: &str, all: &[Tag]) -> String {
    let alike = all.iter().filter(|tag| tags::look_alike(&tag.name, name)).take(MAX_LOOKALIKES);
    let (alike, name) = (alike.map(|tag| quoted(&tag.name)).collect::<Vec<_>>().join(", "), quoted(name));
    let is_new =
        say!(language, "The tag {name} is new, and will be created.", "Das Tag {name} ist neu und wird angelegt.");
    if alike.is_empty() {
        return is_new;
    }
    say!(language, "{is_new} Similar tags exist: {alike}.", "{is_new} Ähnliche Tags gibt es schon: {alike}.")
}

async fn about_last_use(
    sevdesk: &Reader,
    language: Language,
    tag_use: ReferenceId,
    tag: &Tag,
) -> Result<Option<String>> {
    let (uses, name) = (sevdesk.tag_uses(Some(tag.id)).await?.require_complete()?, quoted(&tag.name));
    Ok(uses.iter().all(|other| other.id == tag_use).then(|| {
        say!(
            language,
            "This is the last use of the tag {name}, so the tag itself is deleted.",
            "Das Tag {name} wird nur noch hier verwendet und daher ganz gelöscht."
        )
    }))
}
