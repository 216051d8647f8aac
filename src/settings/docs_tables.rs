//! Writes the tables of `docs/settings.md` from the definitions, and fails when the committed ones are stale.

use super::definitions::ALL;
use super::panel::{FieldKind, IfUnreadable};
use super::setting::{Setting, Variable};
use crate::generated_files;

const END_MARKER: &str = "<!-- End of the generated part. -->";

fn start_marker(part: &str) -> String {
    format!("<!-- Generated from src/settings/definitions.rs: {part} -->")
}

fn settings_where(has_variable: fn(Variable) -> bool) -> impl Iterator<Item = &'static dyn Setting> {
    ALL.iter().copied().filter(move |setting| has_variable(setting.variable()))
}

fn variable_table(has_variable: fn(Variable) -> bool) -> String {
    let mut table = "| Variable | Default | What it does |\n|---|---|---|\n".to_owned();
    for setting in settings_where(has_variable) {
        let default = setting.default_text().map_or("unset".to_owned(), |default| format!("`{default}`"));
        table += &format!("| `{setting}` | {default} | {} |\n", setting.meaning());
    }
    table
}

fn variables() -> String {
    let names = |has_variable| list(settings_where(has_variable).map(ToString::to_string).collect());
    format!(
        "{}\nThe extension ignores {}, because its panel decides these things.\n\nWith the practice company, {} are \
         ignored.\n",
        variable_table(|variable| variable.own_name().is_some() && !matches!(variable, Variable::OnlyOverHttp(_))),
        names(|variable| matches!(variable, Variable::ExceptInExtension(_))),
        names(|variable| matches!(variable, Variable::ExceptInPractice(_))),
    )
}

fn panel() -> String {
    let mut table =
        "| Key | Title | Default | Outside the extension | What it does |\n|---|---|---|---|---|\n".to_owned();
    let mut stopping_keys = Vec::new();
    for setting in ALL {
        let Some(field) = setting.field() else { continue };
        let default = match field.kind {
            FieldKind::Switch { default: true, .. } => "on",
            FieldKind::Switch { default: false, .. } => "off",
            _ => "empty",
        };
        table +=
            &format!("| `{}` | {} | {default} | `{setting}` | {} |\n", field.key, field.title.en, setting.meaning());
        if matches!(field.kind, FieldKind::Switch { if_unreadable: IfUnreadable::StopAllTools, .. }) {
            stopping_keys.push(field.key.to_owned());
        }
    }
    format!(
        "{table}\nIf a switch arrives as neither `true` nor `false`, it keeps its default, and `sevdesk_account_info` \
         shows a notice. For {} the default is the riskier choice, so there such a value stops every tool.\n",
        list(stopping_keys)
    )
}

fn list(names: Vec<String>) -> String {
    let (last, others) = names.split_last().expect("at least one name");
    format!("`{}` and `{last}`", others.join("`, `"))
}

#[test]
fn the_generated_tables_are_current() {
    let parts = [
        ("variables", variables()),
        ("HTTP", variable_table(|variable| matches!(variable, Variable::OnlyOverHttp(_)))),
        ("panel", panel()),
    ];
    let mut current = generated_files::read("docs/settings.md");
    for (part, text) in parts {
        let marker = start_marker(part);
        let start = current.find(&marker).expect("the part's start marker") + marker.len();
        let end = start + current[start..].find(END_MARKER).expect("the part's end marker");
        current.replace_range(start..end, &format!("\n\n{text}\n"));
    }
    generated_files::assert_current("docs/settings.md", &current);
}
