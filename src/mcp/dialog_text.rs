//! A question as the text of a client's dialog. Some clients show only its first three lines, so those say what is
//! done, over how much, who gets an e-mail, and how many warnings there are.
//!
//! Text from outside stands behind a bar or in quotation marks, so that it cannot pass for our words.

use crate::guard::{Fact, Preview, Question, SharedPart};
use crate::language::{Language, say};

pub fn of(question: &Question) -> String {
    let language = question.language;
    let mut lines = vec![question.action(), amounts_line(question), risks_line(question), String::new()];
    for difference in &question.differences {
        let [before, now] =
            [&difference.before, &difference.now].map(|value| value.as_ref().map(|value| quoted(value.reveal())));
        let before = before.map(|before| format!("{before} → ")).unwrap_or_default();
        let now = now.unwrap_or_else(|| say!(language, "gone", "entfällt"));
        lines.push(format!("{}, {}: {before}{now}", language.pick("Changed", "Geändert"), difference.label));
    }
    match question.only_step() {
        Some(step) => {
            lines.extend(step.all_warnings().iter().map(|warning| as_warning(language, warning)));
            lines.extend([question.books.clone()].iter().chain(&step.flat_facts(language)).map(as_block));
        }
        None => lines.extend(batch_lines(question)),
    }
    lines.push(format!("{}: {}", language.pick("Afterwards", "Danach"), question.consequences()));
    lines.join("\n")
}

fn amounts_line(question: &Question) -> String {
    let Some(step) = question.only_step() else {
        let totals =
            question.totals(|_| true).into_iter().map(|Fact { label, value }| format!("{label}: {}", value.reveal()));
        return totals.collect::<Vec<_>>().join(" · ");
    };
    let line = amount_and_parties(question.language, step);
    if line.is_empty() { step.topic.clone() } else { line.join(" · ") }
}

fn amount_and_parties(language: Language, step: &Preview) -> Vec<String> {
    let amount = step.amount.map(|amount| language.money(amount));
    amount.into_iter().chain(step.party_names().into_iter().map(quoted)).collect()
}

fn risks_line(question: &Question) -> String {
    let language = question.language;
    let warnings = match question.warning_count() {
        0 => say!(language, "0 warnings", "0 Hinweise"),
        1 => say!(language, "1 warning", "1 Hinweis"),
        count => say!(language, "{count} warnings", "{count} Hinweise"),
    };
    let pieces = [
        Some(warnings),
        recipients(language, &question.recipients()),
        (!question.differences.is_empty())
            .then(|| say!(language, "Changed since you were asked.", "Seit der Anfrage geändert.")),
        question
            .is_irreversible()
            .then(|| say!(language, "This cannot be undone.", "Das lässt sich nicht rückgängig machen.")),
    ];
    pieces.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// An address is checked to be one plain word, so it needs no quotation marks.
fn recipients(language: Language, addresses: &[&str]) -> Option<String> {
    let list = addresses.join(", ");
    (!addresses.is_empty()).then(|| say!(language, "E-mail to {list}", "E-Mail an {list}"))
}

/// Gives each step a line, and says once what steps share. The other details follow, one line for each step.
fn batch_lines(question: &Question) -> Vec<String> {
    let (language, shared) = (question.language, question.shared_parts());
    let (mut lines, mut details) = (Vec::new(), Vec::new());
    for (number, step) in (1..).zip(&question.steps) {
        let mut pieces = vec![format!("{number}. {}", step.action)];
        pieces.extend(amount_and_parties(language, step));
        pieces.extend(recipients(language, &step.recipients.iter().map(String::as_str).collect::<Vec<_>>()));
        lines.push(pieces.join(" · "));
        let mut warnings = step.all_warnings();
        warnings.retain(|warning| !SharedPart::has_warning(&shared, step, warning.text));
        lines.extend(warnings.iter().map(|warning| format!("   {}", as_warning(language, warning))));
        let mut facts = step.flat_facts(language);
        facts.retain(|fact| !SharedPart::has_fact(&shared, step, fact));
        details.push(format!("{} {number}: {}", language.pick("Step", "Schritt"), in_one_line(&facts)));
    }
    lines.extend([String::new(), in_one_line([&question.books])]);
    for SharedPart { topic, step_count, facts, warnings } in &shared {
        let scope = say!(language, "All {step_count} × {topic}", "Alle {step_count} × {topic}");
        lines.extend(warnings.iter().map(|warning| format!("{scope}: {}", as_warning(language, warning))));
        lines.extend((!facts.is_empty()).then(|| format!("{scope}: {}", in_one_line(facts.iter().copied()))));
    }
    [lines, details].concat()
}

fn as_warning(language: Language, warning: &impl std::fmt::Display) -> String {
    format!("{}: {warning}", language.pick("Warning", "Achtung"))
}

fn as_block(Fact { label, value }: &Fact) -> String {
    format!("{label}:\n  │ {}", value.reveal().replace('\n', "\n  │ "))
}

fn in_one_line<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> String {
    facts
        .into_iter()
        .map(|Fact { label, value }| format!("{label} {}", quoted(value.reveal())))
        .collect::<Vec<_>>()
        .join(" · ")
}

fn quoted(value: &str) -> String {
    format!("“{}”", value.replace(['“', '”', '„', '"'], "'").replace('\n', " ↵ "))
}
