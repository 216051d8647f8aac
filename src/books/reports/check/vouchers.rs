//! Finds what an adviser would query on an expense voucher.

use super::finding::{Finding, Fix, fix_for_wrong_rule};
use super::inputs::CheckInputs;
use super::kind::CheckKind;
use crate::books::reports::DocumentShare;
use crate::books::voucher::concerns::{self, Item, VoucherConcern};
use crate::books::voucher::own_number;
use crate::books::{Document, DocumentType};

/// Whether `queries` needs the document's positions.
pub fn is_looked_into(document: &Document) -> bool {
    document.r#type == DocumentType::Expense && !document.is_refund() && !document.sums.gross.is_zero()
}

fn items_of(share: &DocumentShare) -> impl Iterator<Item = Item<'_>> {
    share.products.iter().filter_map(|(product, net)| {
        let account = share.account.as_deref()?.clone();
        Some(Item { name: product.name.as_deref(), net: *net, account, is_asset: share.is_asset })
    })
}

pub fn queries(voucher: &Document, inputs: &CheckInputs) -> Vec<Finding> {
    let shares = inputs.positions.get(&voucher.key()).into_iter().flatten().flatten();
    let items: Vec<Item> = shares.flat_map(items_of).collect();
    let finding = |concern| {
        Some(match concern {
            VoucherConcern::AssetAsCost(account) => {
                let problem =
                    format!("A position above 800 EUR net is on account {account}, which writes it off at once.");
                Finding::new(CheckKind::AssetAsCost, problem, &[voucher], Fix::EnterAsset).concerning(account)
            }
            VoucherConcern::MealWithoutDetails => {
                let problem = "The text of this business meal (Bewirtung) does not name its occasion and its guests.";
                Finding::new(CheckKind::MealDetails, problem, &[voucher], Fix::NameMealDetails)
            }
            // Where the contact says which country it is in, the check of the tax rules goes by that.
            VoucherConcern::NoReverseCharge if inputs.parties.region(voucher).is_some() => return None,
            VoucherConcern::NoReverseCharge => {
                let problem =
                    "By its name or currency the supplier is abroad, and it charged no VAT: reverse charge may apply.";
                Finding::new(CheckKind::TaxRule, problem, &[voucher], fix_for_wrong_rule(voucher))
            }
        })
    };
    concerns::find(voucher, &items, inputs.company.chart()).into_iter().filter_map(finding).collect()
}

pub fn self_made_receipt(voucher: &Document) -> Option<Finding> {
    let finding = |check, problem, fix| Finding::new(check, problem, &[voucher], fix);
    own_number::is_self_made(voucher).then(|| match voucher.deducts_vat() {
        true => {
            finding(CheckKind::TaxRule, "It deducts VAT, which a self-made receipt does not allow.", Fix::AttachReceipt)
        }
        false => {
            finding(CheckKind::SelfMadeReceipt, "Its receipt is self-made (Eigenbeleg).", Fix::SignSelfMadeReceipt)
        }
    })
}
