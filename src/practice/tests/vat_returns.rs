//! Filed VAT returns, and the firm's own calculation behind the seeded ones.

use jiff::civil::{Date, date};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::helpers::{
    NO_BODY, TODAY, empty_company, options, path_of, position, reference, reference_to, saving_route, text, voucher_on,
};
use crate::practice::database::kind::Kind;
use crate::practice::moment::Moment;
use crate::practice::seed::vat;
use crate::practice::{Company, Options, VatBasis, VatPeriod, VatReturn};

fn values_of(report: &Value) -> Value {
    serde_json::from_str(text(&report["reportingValues"])).expect("JSON inside the string")
}

fn calculated(company: &Company, basis: VatBasis, from: Date, before: Date) -> Value {
    let period = Moment::midnight(from)..Moment::midnight(before);
    let mut values = vat::lines(&company.database(), basis, &period).expect("the lines").to_values();
    values.as_object_mut().expect("an object").retain(|_, value| *value != 0 && *value != "0.00");
    values
}

fn issue(company: &Company, mut body: Value, day: &str, rule: u8) -> String {
    let spec = saving_route(&body).1.spec();
    body[spec.key][spec.date_key] = day.into();
    body[spec.key]["deliveryDate"] = day.into();
    body[spec.key]["taxRule"] = reference("TaxRule", rule);
    let path = company.save(&body);
    if spec.is_outgoing {
        company.finish(&path);
    }
    path
}

fn sale(company: &Company, lines: &[(&str, u8)]) -> Value {
    company.sale_body(Kind::Invoice, lines.iter().map(|(price, rate)| position("1", price, *rate)).collect())
}

fn purchase(account: u32, gross: &str, rate: u8) -> Value {
    let mut body = voucher_on(account, 9, rate);
    body["voucherPosSave"][0]["sumGross"] = gross.into();
    body
}

fn pay(company: &Company, path: &str, day: &str, amount: &str, booking_type: &str) {
    let payment =
        json!({ "amount": amount, "date": day, "type": booking_type, "checkAccount": company.account("offline") });
    company.put(&format!("{path}/bookAmount"), &payment);
}

#[test]
fn a_quarter_is_worked_out_on_either_basis() {
    let company = empty_company();
    let paid = issue(&company, sale(&company, &[("1000", 19)]), "01.04.2026", 1);
    pay(&company, &paid, "20.04.2026", "1190", "N");
    let partly_paid = issue(&company, sale(&company, &[("2000", 19), ("500", 7)]), "10.05.2026", 1);
    pay(&company, &partly_paid, "15.06.2026", "583", "N");
    let cancelled = issue(&company, sale(&company, &[("400", 19)]), "01.06.2026", 1);
    issue(&company, sale(&company, &[("800", 0)]), "30.06.2026", 21);
    let credit = issue(&company, company.credit_body(&paid, "200"), "20.05.2026", 1);
    pay(&company, &credit, "22.05.2026", "-238", "N");
    let mut commission = company.sale_body(Kind::CreditNote, vec![position("1", "100", 19)]);
    commission["creditNote"]["bookingCategory"] = "PROVISION".into();
    issue(&company, commission, "21.05.2026", 9);
    issue(&company, purchase(4266, "297.50", 19), "05.04.2026", 9);
    issue(&company, purchase(4279, "60", 0), "30.06.2026", 14);
    company.set_today(date(2026, 7, 3));
    company.post(&format!("{cancelled}/cancelInvoice"), NO_BODY);

    let (april, july, october) = (date(2026, 4, 1), date(2026, 7, 1), date(2026, 10, 1));
    for (basis, regular, reduced, payable) in
        [(VatBasis::Accrual, 3200, 500, "576.50"), (VatBasis::Cash, 1200, 100, "168.50")]
    {
        let expected = json!({
            "81": regular, "86": reduced, "21": 800, "46": 60, "47": "11.40", "66": "66.50", "67": "11.40",
            "83": payable,
        });
        assert_eq!(calculated(&company, basis, april, july), expected);
    }
    assert_eq!(calculated(&company, VatBasis::Accrual, july, october), json!({ "81": -400, "83": "-76.00" }));
}

#[test]
fn skonto_counts_when_it_is_taken_and_bases_are_cut_to_whole_euros() {
    let company = empty_company();
    let mut body = sale(&company, &[("1000", 19)]);
    body["invoice"]["discountTime"] = 10.into();
    pay(&company, &issue(&company, body, "28.04.2026", 1), "04.05.2026", "1166.20", "CB");
    issue(&company, sale(&company, &[("99.99", 7)]), "05.05.2026", 1);
    issue(&company, purchase(2624, "57", 0), "06.05.2026", 9);
    issue(&company, purchase(4279, "10.90", 0), "07.05.2026", 12);
    let may = |basis| calculated(&company, basis, date(2026, 5, 1), date(2026, 6, 1));
    assert_eq!(
        may(VatBasis::Accrual),
        json!({ "81": -20, "86": 99, "62": "57.00", "84": 10, "85": "2.07", "67": "2.07", "83": "-53.87" })
    );
    assert_eq!(may(VatBasis::Cash)["81"], 980);
}

#[test]
fn a_filed_return_has_the_recorded_form() {
    let company = empty_company();
    let values = json!({ "81": 1200, "83": "168.50" });
    let (period, basis) = (VatPeriod::Quarter(4), VatBasis::Cash);
    let filing = VatReturn { year: 2025, period, basis, test_case: false, corrected: true, values: values.clone() };
    let id = company.file_vat_return(&filing);
    let report = company.first("/VatReport");
    let keys =
        ["id", "reportingYear", "reportingPeriodCode", "reportingPeriod", "actualTaxation", "testCase", "corrected"];
    assert_eq!(keys.map(|key| text(&report[key])), [&id, "2025", "quarterly", "4", "1", "0", "1"]);
    assert_eq!(values_of(&report), values);
    let protocol = company.get(&format!("{}/download", path_of(&report["document"])));
    assert!(text(&protocol["objects"]["content"]).starts_with("JVBERi0"));
}

#[test]
fn the_history_files_each_finished_period_and_pays_about_that_much() {
    for (contrary, count, newest) in
        [(false, 18, ["2026", "monthly", "2", "0"]), (true, 6, ["2025", "quarterly", "4", "1"])]
    {
        for small_business in [false, true] {
            let company = Company::new(&Options { contrary, small_business, ..options(TODAY) });
            let mut reports = company.rows("/VatReport");
            assert_eq!(reports.pop().expect("a test filing")["testCase"], "1");
            assert!(reports.len() == count && reports.iter().all(|report| report["testCase"] == "0"));
            let keys = ["reportingYear", "reportingPeriodCode", "reportingPeriod", "actualTaxation"];
            assert_eq!(keys.map(|key| text(&reports[count - 1][key])), newest);
            let payments = company.rows("/Voucher?descriptionLike=UST-&supplierName=Finanzamt");
            assert_eq!(payments.len(), count);
            for (report, payment) in reports.iter().zip(payments.iter().rev()) {
                let amount = |value: &Value| text(value).parse::<Decimal>().expect("an amount");
                let (filed, paid) = (amount(&values_of(report)["83"]).abs(), amount(&payment["sumGross"]));
                assert!((filed - paid).abs() <= filed / Decimal::from(4), "{filed} filed and {paid} paid");
                assert_eq!(values_of(report)["81"] == 0, small_business);
            }
        }
    }
}

#[test]
fn a_small_business_owes_reverse_charge_by_the_suppliers_country_and_deducts_nothing() {
    let company = Company::empty(&Options { small_business: true, ..options(TODAY) });
    for (supplier, gross) in [("Design", "100"), ("Cloud", "50")] {
        let mut body = purchase(4279, gross, 0);
        body["voucher"]["supplier"] = reference_to(&path_of(&company.first(&format!("/Contact?name={supplier}"))));
        issue(&company, body, "07.05.2026", 13);
    }
    assert_eq!(
        calculated(&company, VatBasis::Accrual, date(2026, 5, 1), date(2026, 6, 1)),
        json!({ "46": 100, "47": "19.00", "84": 50, "85": "9.50", "83": "28.50" })
    );
}
