//! Cost centres (Kostenstellen), of which an invoice, a credit note or a voucher has at most one.

use serde::Serialize;

use super::{ReferenceId, text};

/// A document's own row holds only the id. The name and the number come from the list of cost centres.
#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct CostCentre {
    pub id: ReferenceId,
    pub name: Option<String>,
    pub number: Option<String>,
}

impl CostCentre {
    pub fn with_id(id: u64) -> Self {
        Self { id: ReferenceId(id), name: None, number: None }
    }

    /// The number and the name, or the id if neither is known.
    pub fn label(&self) -> String {
        let pieces: Vec<&str> = [&self.number, &self.name].into_iter().flatten().map(String::as_str).collect();
        if pieces.is_empty() { format!("id {}", self.id) } else { text::one_line(&pieces.join(" "), 80) }
    }

    /// Returns every cost centre that `typed` can mean. Nothing makes names or numbers unique, so the id is the last
    /// resort. A part of a name means none, because a guess would put costs in the wrong place.
    pub fn meant_by<'a>(all: &'a [Self], typed: &str) -> Vec<&'a Self> {
        let plain = |text: &str| text::folded(text).split_whitespace().collect::<Vec<_>>().join(" ");
        let wanted = plain(typed);
        let is_named = |centre: &&Self| {
            let label = Some(centre.label());
            [&centre.name, &centre.number, &label].into_iter().flatten().any(|text| plain(text) == wanted)
        };
        let named: Vec<&Self> = all.iter().filter(is_named).collect();
        if named.is_empty() { all.iter().filter(|centre| centre.id.to_string() == wanted).collect() } else { named }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cost_centre_is_meant_by_its_whole_name_its_number_or_both() {
        let all = [(7, "100", "Büro"), (8, "200", "Druck"), (9, "300", "Druck"), (100, "400", "200")].map(
            |(id, number, name)| CostCentre {
                number: Some(number.to_owned()),
                name: Some(name.to_owned()),
                ..CostCentre::with_id(id)
            },
        );
        for (typed, expected) in [
            ("BUERO", &[7][..]),
            ("100", &[7]),
            ("Druck", &[8, 9]),
            ("300  druck", &[9]),
            ("200", &[8, 100]),
            ("8", &[8]),
            ("Dru", &[]),
        ] {
            let meant: Vec<u64> = CostCentre::meant_by(&all, typed).iter().map(|centre| centre.id.0).collect();
            assert_eq!(meant, expected, "{typed}");
        }
    }
}
