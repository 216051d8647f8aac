//! Documents from sevDesk's bookkeeping system 1.0, which name a tax set in place of a tax rule,
//! and whose credit notes can be on any booking account.

use super::chart::AccountClass;
use super::{Document, DocumentType, ReferenceId, TaxRule};

/// A tax type that the user defined, with the lines of the VAT return that it fills.
#[derive(Debug, Clone)]
pub struct TaxSet {
    pub id: ReferenceId,
    pub base_lines: Vec<u16>,
    pub tax_lines: Vec<u16>,
}

impl TaxSet {
    /// The rule that fills the same lines, if there is one.
    fn rule(&self, is_purchase: bool) -> Option<TaxRule> {
        let fills = |line: u16| self.tax_lines.contains(&line);
        let rule = match (is_purchase, &self.base_lines[..]) {
            (false, [81 | 86 | 87 | 35]) => 1,
            (false, [43]) => 2,
            (false, [41]) => 3,
            (false, [48]) => 4,
            (false, [60]) => 5,
            (false, [45]) => 17,
            (false, [21]) => 21,
            (true, [89]) if fills(61) => 8,
            (true, [46]) if fills(67) => 14,
            (true, [84]) if fills(67) => 12,
            (true, [46 | 84]) => 13,
            (true, [] | [81 | 86]) if self.tax_lines.iter().all(|line| *line == 66) => 9,
            _ => return None,
        };
        Some(TaxRule(rule))
    }
}

pub fn apply_tax_set(document: &mut Document, sets: &[TaxSet]) {
    if let Some(set) = sets.iter().find(|set| Some(set.id) == document.tax_set) {
        document.tax_rule = set.rule(matches!(document.r#type, DocumentType::Expense | DocumentType::Commission));
    }
}

/// A credit note on a cost account is an expense with input VAT, as a commission is. Returns whether the account is an
/// income or a cost account, because a credit note can be counted on no other.
pub fn apply_account_class(note: &mut Document, class: AccountClass) -> bool {
    if class == AccountClass::Cost {
        note.r#type = DocumentType::Commission;
        note.tax_rule = match note.tax_rule {
            Some(TaxRule::DOMESTIC) => Some(TaxRule::INPUT_VAT),
            Some(TaxRule::SMALL_BUSINESS) => Some(TaxRule::NO_INPUT_VAT),
            other => other,
        };
    }
    class.is_in_profit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tax_set_is_the_rule_that_fills_its_lines() {
        let cases = [
            (false, &[81][..], &[][..], Some(1)),
            (false, &[21], &[], Some(21)),
            (false, &[], &[], None),
            (false, &[46], &[47, 67], None),
            (true, &[46], &[47, 67], Some(14)),
            (true, &[84], &[85, 67], Some(12)),
            (true, &[84], &[85], Some(13)),
            (true, &[89], &[61], Some(8)),
            (true, &[86], &[], Some(9)),
            (true, &[], &[62], None),
            (true, &[73], &[74, 67], None),
        ];
        for (is_purchase, base_lines, tax_lines, rule) in cases {
            let set = TaxSet { id: ReferenceId(1), base_lines: base_lines.to_vec(), tax_lines: tax_lines.to_vec() };
            assert_eq!(set.rule(is_purchase), rule.map(TaxRule), "{set:?}");
        }
    }
}
