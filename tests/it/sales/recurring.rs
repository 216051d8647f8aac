//! Recurring invoices, from setting one up to deleting it.
//!
//! The product reads the real clock. So the past is arranged with the company's clock set back, and that clock moves
//! past today only to see what sevDesk would do later.

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use serde_json::{Value, json};
use sevdesk_mcp::practice::Company;

use crate::support::approving_user::ApprovingUser;
use crate::support::dates::today;
use crate::support::json::{day, list, merged, preview_fact, reference, text, with};
use crate::support::records::create_invoice_draft;
use crate::support::sample_records::invoice_path;
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk};

const CREATE: &str = "recurring_invoice_create";
const UPDATE: &str = "recurring_invoice_update";

fn in_days(days: i32) -> Date {
    today() + days.days()
}

fn iso(days: i32) -> String {
    in_days(days).to_string()
}

fn monthly_from(user: &ApprovingUser, days: i32) -> Value {
    user.draft_arguments(100, json!({"interval": "monthly", "start": iso(days)}))
}

fn on(template: &Value, change: Value) -> Value {
    with(change, "id", template["id"].clone())
}

fn new_price(price: u32) -> Value {
    json!({"changePositions": [{"number": 1, "price": price}]})
}

/// The first and the last day of each invoice, oldest first.
fn billed_periods(sevdesk: &Sevdesk) -> Vec<(Date, Date)> {
    let rows = sevdesk.rows("/Invoice?limit=1000");
    let mut periods: Vec<_> =
        rows.iter().map(|row| (day(&row["deliveryDate"]), day(&row["deliveryDateUntil"]))).collect();
    periods.sort();
    periods
}

fn period(first: Date, length: Span) -> (Date, Date) {
    (first, first + length - 1.day())
}

/// Sets up a weekly template 31 days ago, and gives it `change` after its second run. If it goes on, it has billed up
/// to three days from now. If it stops, it has missed the runs of 17, 10 and 3 days ago.
fn weekly_template(user: &ApprovingUser, change: &Value) -> Value {
    let sevdesk = &user.sevdesk;
    sevdesk.company.set_today(in_days(-31));
    let head = json!({
        "invoiceType": "WKR", "invoiceDate": iso(-31), "deliveryDate": iso(-31), "accountIntervall": "P0Y0M1W",
        "accountStartDate": iso(-31), "propertyAutoGenerateRecurringInvoice": true,
        "contact": reference("Contact", user.customer.clone()),
    });
    let id = create_invoice_draft(sevdesk, &head, &[(100, 19)]);
    sevdesk.company.set_today(in_days(-24));
    let head = merged(json!({"id": id, "objectName": "Invoice", "mapAll": true}), change);
    sevdesk.direct("POST", "/Invoice/Factory/saveInvoice", &json!({"invoice": head}));
    for days in [-17, -10, -3, 0] {
        sevdesk.company.set_today(in_days(days));
    }
    json!({"id": id})
}

fn switch_on_sending(sevdesk: &Sevdesk, template: &Value) {
    let sending = json!({
        "sendType": "VM", "timeValue": "P0D", "timeValueIsDate": false, "textTemplate": reference("TextTemplate", 1),
    });
    sevdesk.direct("POST", &invoice_path(&template["id"], "/activateAutoSending"), &sending);
}

fn listed_schedule(user: &mut ApprovingUser) -> Value {
    user.server.call("invoices_list", &json!({"type": "template"})).ok()["items"][0]["recurring"].take()
}

#[track_caller]
fn assert_sending_was_left_alone(sevdesk: &Sevdesk) {
    for request in sevdesk.writes() {
        let sent = format!("{} {}", request.path, request.body).to_lowercase();
        assert!(!sent.contains("autosend"), "{request:?}");
    }
}

crate::on_both_companies! {
    fn a_template_is_created_runs_and_is_changed_paused_resumed_ended_and_deleted(options) {
        let mut user = ApprovingUser::with_options(&options);
        let preview = user.preview(CREATE, monthly_from(&user, 0));
        assert_eq!(preview_fact(&preview, "Next runs").split(", ").count(), 5, "{preview}");
        assert!(preview["warnings"].to_string().contains("within about a minute"), "{preview}");
        let template = user.write(CREATE, monthly_from(&user, 0));
        let (first, second) = (period(today(), 1.month()), today() + 1.month());
        assert_eq!(billed_periods(&user.sevdesk), [first]);
        let draft = user.server.call("invoices_list", &json!({})).ok()["items"][0].take();
        assert_eq!([&draft["status"], &draft["gross"]], ["draft", "119.00"]);
        user.finalize("invoice", &draft);

        let mut update = |change| user.write(UPDATE, on(&template, change));
        assert_eq!(update(new_price(200))["gross"], "238.00");
        for (change, state, next_run) in [
            (json!({"interval": "quarterly"}), "active", Some(second)),
            (json!({"status": "paused"}), "paused", None),
            (json!({"status": "active"}), "active", Some(second)),
            (json!({"status": "ended"}), "ended", None),
            (json!({"status": "active", "end": "none"}), "active", Some(second)),
        ] {
            let schedule = update(change.clone())["recurring"].take();
            assert_eq!([&schedule["state"], &schedule["interval"]], [state, "quarterly"], "{change}");
            assert_eq!(schedule["nextRun"], json!(next_run.map(|day| day.to_string())), "{change}");
        }
        user.sevdesk.company.set_today(second);
        assert_eq!(user.sevdesk.rows("/Invoice")[0]["sumGross"], "238");

        user.write(UPDATE, on(&template, json!({"status": "ended"})));
        user.sevdesk.company.set_today(in_days(400));
        user.write("invoice_delete_draft", on(&template, json!({})));
        assert!(user.sevdesk.rows("/Invoice?invoiceType=WKR").is_empty());
        let periods = billed_periods(&user.sevdesk);
        assert_eq!((periods.len(), periods[0], periods[1].0), (2, first, second));
        assert!(user.sevdesk.company.sent_emails().is_empty());
        assert_sending_was_left_alone(&user.sevdesk);
    }

    fn lists_show_the_interval_the_next_run_and_unseen_sending(options) {
        let mut user = ApprovingUser::with_options(&options);
        let template = weekly_template(&user, &json!({}));
        let expected = json!({
            "state": "active", "interval": "weekly", "nextRun": iso(4), "start": iso(-31), "sendsUnseen": false,
        });
        assert_eq!(listed_schedule(&mut user), expected);
        user.sevdesk.company.set_today(in_days(4));
        switch_on_sending(&user.sevdesk, &template);
        let expected = merged(expected, &json!({"nextRun": iso(11), "sendsUnseen": true}));
        assert_eq!(listed_schedule(&mut user), expected);
        assert_eq!(user.get("invoice", &template)["recurring"], expected);
    }

    fn a_schedule_that_cannot_be_right_is_refused_and_nothing_is_sent(options) {
        let mut user = ApprovingUser::with_options(&options);
        let (template, new) = (weekly_template(&user, &json!({})), monthly_from(&user, 9));
        user.assert_refused(CREATE, with(new.clone(), "start", iso(-1)), "in the past");
        user.assert_refused(CREATE, with(new.clone(), "end", iso(8)), "before its next run");
        for (change, words) in [
            (json!({"start": iso(-1)}), "in the past"),
            (json!({"start": iso(3)}), &*format!("Start on {} or later", iso(4))),
            (json!({"end": iso(-1)}), "in the past"),
            (json!({"status": "ended", "end": iso(60)}), "give only `end`"),
            (json!({"status": "active"}), "like this already"),
        ] {
            user.assert_refused(UPDATE, on(&template, change), words);
        }
        for (tool, arguments) in [(CREATE, new), (UPDATE, template)] {
            let arguments = with(arguments, "interval", "fortnightly");
            let reply = user.server.call(tool, &arguments).error("validation", "interval");
            for choice in ["weekly", "monthly", "quarterly", "half_yearly", "yearly"] {
                assert!(text(&reply["error"]["message"]).contains(choice), "{reply}");
            }
        }
        let invoice = user.sevdesk.rows("/Invoice").remove(0);
        user.assert_refused(UPDATE, on(&invoice, json!({"status": "paused"})), "no recurring invoice");
        assert!(user.sevdesk.writes().is_empty());
    }

    fn no_change_catches_up_or_bills_a_period_twice(options) {
        let (running, paused) = (json!({}), json!({"status": "50"}));
        let expired = json!({"accountEndDate": iso(-20)});
        let manual = json!({"propertyAutoGenerateRecurringInvoice": false});
        let resume = || json!({"status": "active"});
        for (before, changes, first_new) in [
            (&running, vec![json!({"start": iso(6)})], 6),
            (&running, vec![json!({"interval": "monthly"})], 4),
            (&running, vec![json!({"interval": "yearly"}), json!({"interval": "weekly"})], 4),
            (&running, vec![json!({"status": "paused"}), resume()], 4),
            (&running, vec![json!({"end": iso(2)}), json!({"end": "none"})], 4),
            (&running, vec![json!({"start": iso(9)}), json!({"end": iso(2)}), json!({"end": iso(300)})], 9),
            (&paused, vec![resume()], 4),
            (&paused, vec![new_price(150), resume()], 4),
            (&paused, vec![json!({"interval": "monthly"}), resume()], 4),
            (&paused, vec![json!({"status": "active", "start": iso(0)})], 0),
            (&expired, vec![new_price(150), json!({"end": "none"})], 4),
            (&manual, vec![resume()], 4),
        ] {
            let mut user = ApprovingUser::with_options(&options);
            let template = weekly_template(&user, before);
            let billed = billed_periods(&user.sevdesk).len();
            assert_eq!(billed, if *before == running { 5 } else { 2 });
            let mut schedule = Value::Null;
            for change in &changes {
                schedule = user.write(UPDATE, on(&template, change.clone()))["recurring"].take();
            }
            user.sevdesk.company.set_today(in_days(100));
            let periods = billed_periods(&user.sevdesk);
            let case = format!("{before} {changes:?} {schedule} {periods:?}");
            assert!(periods.windows(2).all(|pair| pair[0].1 < pair[1].0), "{case}");
            assert_eq!(periods[billed].0, in_days(first_new), "{case}");
            assert!(first_new == 0 || schedule["nextRun"] == iso(first_new), "{case}");
            assert_sending_was_left_alone(&user.sevdesk);
        }
    }

    fn resuming_names_the_days_that_stay_unbilled(options) {
        let mut user = ApprovingUser::with_options(&options);
        let template = weekly_template(&user, &json!({"status": "50"}));
        let preview = user.preview(UPDATE, on(&template, json!({"status": "active"})));
        let days = [-17, 3].map(|days| in_days(days).strftime("%-d %b %Y").to_string()).join(" – ");
        let warning = list(&preview["warnings"]).iter().map(text).find(|it| it.contains("does not bill these days"));
        assert!(warning.is_some_and(|it| it.contains(&days)), "{preview}");
    }

    fn a_template_past_its_last_run_has_ended_and_one_that_ends_on_a_run_is_pointed_out(options) {
        let mut user = ApprovingUser::with_options(&options);
        let template = weekly_template(&user, &json!({"accountEndDate": iso(2)}));
        assert_eq!(listed_schedule(&mut user)["state"], "ended");
        for (end, is_doubtful) in [(11, true), (12, false)] {
            let preview = user.preview(UPDATE, on(&template, json!({"end": iso(end)})));
            assert_eq!(preview["warnings"].to_string().contains("on the day of its end"), is_doubtful, "{preview}");
        }
    }

    fn a_template_that_bills_in_arrears_gets_no_new_start(options) {
        let mut user = ApprovingUser::with_options(&options);
        let template = weekly_template(&user, &json!({"status": "50"}));
        assert!(user.sevdesk.company.bill_in_arrears(text(&template["id"])));
        user.assert_refused(UPDATE, on(&template, json!({"status": "active"})), "in arrears");
    }

    fn the_templates_of_the_history_can_be_changed_and_started(options) {
        let mut user = ApprovingUser::on(Sevdesk::serving(Company::new(&options)));
        for template in user.sevdesk.rows("/Invoice?invoiceType=WKR") {
            assert_eq!(user.write(UPDATE, on(&template, new_price(300)))["net"], "300.00");
            for state in ["active", "paused"] {
                assert_eq!(user.write(UPDATE, on(&template, json!({"status": state})))["recurring"]["state"], state);
            }
            let made = format!("/Invoice?origin[id]={}&origin[objectName]=Invoice", text(&template["id"]));
            assert!(user.sevdesk.rows(&made).iter().all(|invoice| day(&invoice["deliveryDate"]) == today()));
        }
    }

    fn a_change_needs_commit_and_with_automatic_sending_external_too(options) {
        let user = ApprovingUser::with_options(&options);
        let (sevdesk, template) = (&user.sevdesk, weekly_template(&user, &json!({})));
        let call = |tiers: &str, tool, arguments: Value| {
            Setup::unattended(sevdesk).set("ALLOW", tiers).start().call(tool, &arguments)
        };
        let offered = Setup::unattended(sevdesk).set("ALLOW", "write").start().tool_names();
        assert!(offered.iter().all(|name| !name.contains("recurring")), "{offered:?}");
        let yearly = user.draft_arguments(7, json!({"interval": "yearly", "start": iso(9)}));
        call("commit", CREATE, yearly).with_status("done");
        call("commit", UPDATE, on(&template, new_price(110))).with_status("done");

        switch_on_sending(sevdesk, &template);
        let before = sevdesk.company.fingerprint();
        for change in [new_price(120), json!({"interval": "monthly"}), json!({"status": "paused"})] {
            call("commit", UPDATE, on(&template, change)).error("forbidden", "`external`");
        }
        assert_eq!(sevdesk.company.fingerprint(), before);
        let preview = call("all", UPDATE, on(&template, with(new_price(120), "dryRun", true))).with_status("dry_run");
        assert!(preview["preview"]["warnings"].to_string().contains("goes to the customer unseen"), "{preview}");
        let done = call("commit,external", UPDATE, on(&template, new_price(120))).with_status("done");
        assert_eq!(done["record"]["recurring"]["sendsUnseen"], true);
        assert_sending_was_left_alone(sevdesk);
    }

    fn a_template_whose_switches_are_not_shown_counts_as_sending(options) {
        let user = ApprovingUser::with_options(&options);
        let template = weekly_template(&user, &json!({}));
        let hiding = Fault::rewrite(|reply| {
            for row in reply["objects"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
                row.retain(|key, _| !key.starts_with("property") && key != "autoSendConfiguration");
            }
        });
        user.sevdesk.on(move |request| request.query.contains("autoSendConfiguration").then(|| hiding.clone()));
        let mut server = Setup::unattended(&user.sevdesk).set("ALLOW", "commit").start();
        server.call(UPDATE, &on(&template, new_price(120))).error("forbidden", "`external`");
    }

    fn a_second_template_for_the_same_total_is_a_likely_duplicate(options) {
        let mut user = ApprovingUser::with_options(&options);
        weekly_template(&user, &json!({"status": "50"}));
        let reply = user.server.call(CREATE, &monthly_from(&user, 9));
        assert!(reply.body.to_string().contains("changes or resumes it"), "{}", reply.body);
        assert!(user.sevdesk.writes().is_empty());
    }

    fn a_lost_reply_is_told_right(options) {
        let changes =
            [new_price(150), json!({"status": "paused"}), json!({"interval": "monthly"}), json!({"end": iso(60)})];
        let creations = [0, 9].map(|start| (CREATE, json!({"interval": "monthly", "start": iso(start)})));
        for (tool, arguments) in creations.into_iter().chain(changes.map(|change| (UPDATE, change))) {
            for is_applied in [true, false] {
                let mut user = ApprovingUser::with_options(&options);
                let template = weekly_template(&user, &json!({}));
                let given = arguments.clone();
                let arguments = if tool == CREATE { user.draft_arguments(7, given) } else { on(&template, given) };
                let fault = if is_applied { Fault::Drop.after_applying() } else { Fault::Drop };
                user.sevdesk.once(RecordedRequest::is_write, fault);
                let before = user.sevdesk.company.fingerprint();
                let reply = user.call_and_approve(tool, arguments.clone());
                let case = format!("{arguments}: {}", reply.body);
                assert_eq!(user.sevdesk.company.fingerprint() != before, is_applied, "{case}");
                assert_eq!(user.sevdesk.writes().len(), 1, "{case}");
                if is_applied {
                    let warnings = reply["warnings"].to_string();
                    assert!(reply["status"] == "done" && warnings.contains("Do not repeat it"), "{case}");
                    assert!(!warnings.contains("Tell the user"), "{case}");
                    assert_eq!(reply["record"]["id"] == template["id"], tool == UPDATE, "{case}");
                } else {
                    assert!(reply.is_error && reply["error"]["outcome"] == "unknown", "{case}");
                }
            }
        }
    }
}
