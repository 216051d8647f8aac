//! What the transaction paid for, from the arguments, the transaction itself and an e-invoice in the receipt.

use super::args::{Args, PartArgs};
use super::refusal;
use crate::books::voucher::booking::{PositionInput, RuleChoice};
use crate::books::voucher::from_transaction::{PartInput, in_euros, may_cost, share_out};
use crate::books::{Company, Document, DocumentId, Money, Transaction, text};
use crate::error::{Error, Result};
use crate::files::read_einvoice;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::book_payment::source::PaymentSource;
use crate::tools::toolsets::documents::labels;
use crate::tools::toolsets::documents::receipt::attachment::{ReceiptAccess, ReceiptAttachment};
use crate::tools::toolsets::vouchers::fields::named_supplier;
use crate::tools::toolsets::vouchers::import_einvoice::stated_voucher;
use crate::tools::toolsets::vouchers::new_draft::{VoucherInput, blank_voucher};

pub struct Bill {
    /// What its vouchers share. Without a number here, they take the transaction's.
    pub head: Document,
    /// Each comes with the voucher that was named as its example.
    pub parts: Vec<(PartInput, Option<DocumentId>)>,
    pub attachment: Option<ReceiptAttachment>,
    pub reason: Option<String>,
    pub is_einvoice: bool,
    pub warnings: Vec<String>,
    pub trusted_ibans: Vec<String>,
}

fn parts_of(parts: &[PartArgs], left: Money) -> Result<Vec<(PartInput, Option<DocumentId>)>> {
    if parts.is_empty() {
        return Err(Error::validation("`parts` is empty. Give one with its `account`."));
    }
    let amounts: Vec<_> = parts.iter().map(|part| part.amount).collect();
    let amounts = share_out(left, &amounts).map_err(refusal::of_amount)?;
    let part = |(part, amount): (&PartArgs, Money)| {
        let rate = part.tax_rate.map(|rate| rate.percentage("taxRate")).transpose();
        let input = PartInput {
            name: SingleLine::text(&part.name),
            account: part.account.0.clone(),
            used: None,
            amount,
            rate: rate.map_err(|problem| Error::validation(format!("{problem}.")))?,
            rule: part.tax_rule.map_or(RuleChoice::Unspecified, RuleChoice::Given),
        };
        Ok((input, part.like))
    };
    parts.iter().zip(amounts).map(part).collect()
}

impl Bill {
    pub async fn read(
        sevdesk: &Reader,
        language: Language,
        company: &Company,
        receipts: &ReceiptAccess,
        source: &PaymentSource,
        transaction: &Transaction,
        args: &Args,
    ) -> Result<Self> {
        let mut bill = Self {
            head: blank_voucher(Some(transaction.date)),
            parts: parts_of(&args.parts, source.funds.map_or(Money::ZERO, |funds| funds.left))?,
            attachment: None,
            reason: SingleLine::text(&args.reason),
            is_einvoice: false,
            warnings: Vec::new(),
            trusted_ibans: Vec::new(),
        };
        if let Some(path) = &args.file {
            let (attachment, file) = receipts.open(language, path).await?;
            bill.attachment = Some(attachment);
            if let Some(invoice) = read_einvoice(&file).await? {
                let stated =
                    stated_voucher(sevdesk, language, company, &invoice, args.contact_id, args.parts[0].tax_rule);
                bill.take_from_einvoice(language, transaction, stated.await?)?;
            }
        }
        // A bank's own fees come under no name.
        let payee = text::one_line(transaction.name_for_matching().unwrap_or(&source.account.name), 200);
        let name = SingleLine::text(&args.supplier_name).or_else(|| (!bill.is_einvoice).then_some(payee));
        let head = &mut bill.head;
        head.party =
            named_supplier(sevdesk, args.contact_id, name.as_deref()).await?.unwrap_or_else(|| head.party.clone());
        head.number = SingleLine::text(&args.number).or(head.number.take());
        head.set_voucher_days(args.date, None);
        labels::set_cost_centre(sevdesk, head, &args.cost_centre).await?;
        if bill.attachment.is_none() && head.number.is_some() {
            return Err(Error::validation("`number` is that of the receipt in `file`. A self-made one has its own."));
        }
        Ok(bill)
    }

    /// The invoice gives the head and the tax rule. A single part takes its rates too.
    fn take_from_einvoice(
        &mut self,
        language: Language,
        transaction: &Transaction,
        stated: VoucherInput,
    ) -> Result<()> {
        let VoucherInput { voucher, rule, position_inputs: positions, currency, warnings, trusted_ibans, .. } = stated;
        (self.head, self.warnings, self.trusted_ibans, self.is_einvoice) = (voucher, warnings, trusted_ibans, true);
        let paid: Money = self.parts.iter().map(|(part, _)| part.amount).sum();
        let as_paid = |gross: Money| if transaction.amount > Money::ZERO { -gross } else { gross };
        let mut amounts: Vec<Money> = positions.iter().map(|position| as_paid(position.gross)).collect();
        let total: Money = amounts.iter().copied().sum();
        if total <= Money::ZERO || (!currency.is_foreign() && total != paid) || !may_cost(total, currency, paid) {
            return Err(refusal::einvoice_differs(total.in_currency(currency), paid));
        }
        if currency.is_foreign() {
            amounts = in_euros(&amounts, paid);
            let (billed, paid) = (language.money(total.in_currency(currency)), language.money(paid));
            self.warnings.push(say!(
                language,
                "The bill is over {billed}. It is entered at the {paid} that the bank moved.",
                "Die Rechnung lautet über {billed}. Erfasst werden die {paid}, die die Bank gebucht hat."
            ));
        }
        for (part, _) in self.parts.iter_mut().filter(|(part, _)| part.rule == RuleChoice::Unspecified) {
            part.rule = rule;
        }
        match &self.parts[..] {
            [(part @ PartInput { rate: None, .. }, like)] => {
                let for_rate = |(PositionInput { name, rate, .. }, amount): (PositionInput, Money)| {
                    (PartInput { name: part.name.clone().or(name), amount, rate: Some(rate), ..part.clone() }, *like)
                };
                self.parts = positions.into_iter().zip(amounts).map(for_rate).collect();
            }
            _ => self.take_rates(&positions, &amounts)?,
        }
        Ok(())
    }

    /// Several parts must come to what the invoice bills at each rate.
    fn take_rates(&mut self, positions: &[PositionInput], amounts: &[Money]) -> Result<()> {
        if let [only] = positions {
            self.parts.iter_mut().for_each(|(part, _)| part.rate = part.rate.or(Some(only.rate)));
        }
        let billed = || positions.iter().map(|position| position.rate).zip(amounts.iter().copied());
        let is_met = |rate| {
            let given = self.parts.iter().filter(|(part, _)| part.rate == Some(rate)).map(|(part, _)| part.amount);
            given.sum::<Money>() == billed().filter(|(other, _)| *other == rate).map(|(_, amount)| amount).sum()
        };
        if billed().all(|(rate, _)| is_met(rate)) { Ok(()) } else { Err(refusal::rates_differ(billed())) }
    }
}
