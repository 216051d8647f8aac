//! `document_tag`, singly and in a batch.

use serde_json::{Value, json};

use super::helpers::{TOOL, change, put_tag, stored_tags, voucher_with_tags};
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::json::{preview_fact, sorted_ids, text};
use crate::support::records::{create_credit_note, create_invoice};
use crate::support::sample_records::sample_open_invoice;
use crate::support::{Setup, Sevdesk};

crate::on_both_companies! {
    fn every_kind_takes_a_tag_and_is_listed_by_it(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = create_invoice(&user.sevdesk, &json!({}), &[(100, 19)]);
        let documents = [
            ("invoice", invoice.clone()),
            ("credit_note", create_credit_note(&user.sevdesk, Some(&invoice), "10.06.2026", 10)),
            ("order", user.create_draft("order", 50, json!({}))["id"].take()),
            ("voucher", voucher_with_tags(&user.sevdesk, &[])),
        ];
        sample_open_invoice(&user.sevdesk);
        voucher_with_tags(&user.sevdesk, &["Reisen"]);
        for (kind, id) in &documents {
            assert_eq!(user.get(kind, &json!({"id": id}))["tags"], json!([]));
            let tagged = user.write(TOOL, json!({"kind": kind, "id": id, "add": ["Messe", "Köln"]}));
            assert_eq!([&tagged["id"], &tagged["tags"]], [id, &json!(["Messe", "Köln"])]);
            assert_eq!(user.get(kind, &tagged)["tags"], tagged["tags"]);
            let listed = user.server.all(&format!("{kind}s_list"), &json!({"tag": "KOLN"}));
            assert_eq!(sorted_ids(&listed), [text(id)]);

            user.write(TOOL, json!({"kind": kind, "id": id, "remove": ["messe"]}));
            assert_eq!(stored_tags(&user.sevdesk, id), ["Köln"]);
        }
    }

    fn the_preview_says_what_is_created_and_what_is_deleted(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = voucher_with_tags(&user.sevdesk, &["Alt", "Reisen"]);
        voucher_with_tags(&user.sevdesk, &["Messe Köln", "Reisen", "Große Bühne"]);
        let arguments = change(&id, &["Messe Koeln", "GROSSE BUHNE", "Lager", "lager"], &["alt", "Reisen"]);
        let preview = user.preview(TOOL, arguments.clone());
        assert_eq!(preview_fact(&preview, "Add"), "Messe Koeln\nGROSSE BUHNE\nLager");
        assert_eq!(preview_fact(&preview, "Remove"), "Alt\nReisen");
        assert_eq!(
            preview["warnings"],
            json!([
                "The tag \"Messe Koeln\" is new, and will be created. Similar tags exist: \"Messe Köln\".",
                "The tag \"Lager\" is new, and will be created.",
                "This is the last use of the tag \"Alt\", so the tag itself is deleted.",
            ])
        );
        assert!(user.sevdesk.writes().is_empty());

        assert_eq!(user.write(TOOL, arguments)["tags"], json!(["Messe Koeln", "Große Bühne", "Lager"]));
        let all = user.server.all("reference_lookup", &json!({"kind": "tags"}));
        let names: Value = all.iter().map(|tag| tag["name"].clone()).collect();
        assert_eq!(names, json!(["Reisen", "Messe Köln", "Große Bühne", "Messe Koeln", "Lager"]));
    }

    fn a_wrong_name_sends_nothing_and_gets_the_choices(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = voucher_with_tags(&user.sevdesk, &["Reisen"]);
        voucher_with_tags(&user.sevdesk, &["Anlauf", "Messe"]);
        for (arguments, words) in [
            (change(&id, &["Neu"], &["Reise"]), "no tag \"Reise\". It has these tags: \"Reisen\"."),
            (change(&id, &[], &["Messe"]), "no tag \"Messe\". It has these tags: \"Reisen\"."),
            (change(&id, &["REISEN"], &[]), "has these tags already"),
            (change(&id, &["reisen"], &["Reisen"]), "in both `add` and `remove`"),
            (change(&id, &[], &[]), "Give the names"),
            (change(&id, &[" "], &[]), "empty"),
        ] {
            user.assert_refused(TOOL, arguments, words);
        }
        user.server.call(TOOL, &json!({"kind": "invoice", "id": id, "add": ["Neu"]})).error("not_found", "no invoice");
        let choices = "no tag \"Mese\". The account has these tags: \"Messe\", \"Anlauf\", \"Reisen\".";
        for tool in ["vouchers_list", "postings_list", "profit_and_loss"] {
            user.assert_refused(tool, json!({"tag": "Mese", "period": "2026"}), choices);
        }
        user.assert_refused("records_summarize", json!({"of": "expenses", "tag": "Mese"}), choices);
        assert!(user.sevdesk.writes().is_empty());
    }

    fn twenty_documents_get_a_new_tag_and_lose_it_with_one_approval_each(options) {
        let mut user = ApprovingUser::with_options(&options);
        let ids = [(); 20].map(|()| voucher_with_tags(&user.sevdesk, &[]));
        // The first step creates the tag, under another spelling than some later ones use.
        let adding = ids.iter().zip(["Messe", "MESSE"].into_iter().cycle()).map(|(id, name)| change(id, &[name], &[]));
        let removing = ids.iter().map(|id| change(id, &[], &["Messe"]));
        user.server = user.setup.clone().set("CONFIRM_WRITES", 1).start();
        for (steps, words, expected) in [
            (Vec::from_iter(adding), "is new, and will be created", &["Messe"][..]),
            (Vec::from_iter(removing), "no longer used anywhere is deleted", &[]),
        ] {
            let steps: Value = steps.into_iter().map(|step| batch_step(TOOL, step)).collect();
            let (page, reference) = user.server.ask("batch", &json!({"steps": steps}));
            assert!(page.html().contains(words));
            page.approve();
            assert_eq!(user.server.call("resume", &reference).with_status("done")["succeeded"], 20);
            assert!(ids.iter().all(|id| stored_tags(&user.sevdesk, id) == expected));
            assert_eq!(user.sevdesk.rows("/Tag").len(), expected.len());
        }
        assert_eq!(user.sevdesk.writes().len(), 40);
    }

    fn two_tags_of_one_name_count_as_one(options) {
        let mut user = ApprovingUser::with_options(&options);
        let [both, second] = ["Messe", "Expo"].map(|name| voucher_with_tags(&user.sevdesk, &[name]));
        let renamed = put_tag(&user.sevdesk, "Voucher", &both, "Expo")["tag"]["id"].take();
        user.sevdesk.direct("PUT", &format!("/Tag/{}", text(&renamed)), &json!({"name": "messe"}));

        let listed = user.server.all("vouchers_list", &json!({"tag": "Messe"}));
        assert_eq!(sorted_ids(&listed), [text(&both), text(&second)]);
        let summary = user.server.call("records_summarize", &json!({"of": "expenses", "groupBy": "tag"})).ok();
        assert_eq!(summary["groups"][0]["net"], "200.00");
        assert!(summary["groups"][1].is_null() && summary["overlap"].is_null(), "{summary}");
        assert_eq!(user.write(TOOL, change(&both, &[], &["Messe"]))["tags"], json!([]));
    }
}

#[test]
fn it_needs_the_toolset_of_its_kind_and_obeys_restrictions() {
    let sevdesk = Sevdesk::empty();
    let (voucher, invoice) = (voucher_with_tags(&sevdesk, &[]), sample_open_invoice(&sevdesk));
    let setup = Setup::unattended(&sevdesk).set("TOOLSETS", "vouchers").restricted("");
    let mut server = setup.start();
    let on_invoice = json!({"kind": "Invoice", "id": invoice, "add": ["Messe"]});
    server.call(TOOL, &on_invoice).error("forbidden", "toolset `invoices`");
    server.call("batch", &json!({"steps": [batch_step(TOOL, on_invoice)]})).error("forbidden", "toolset `invoices`");
    assert!(setup.audit().len() == 2 && setup.audit().iter().all(|line| line["rule"] == "toolset"));

    setup.restrict("closed_before = \"2026-07-01\"");
    server.call(TOOL, &change(&voucher, &["Messe"], &[])).error("forbidden", "closed before");
    assert!(sevdesk.writes().is_empty());
    setup.restrict("");
    server.call(TOOL, &change(&voucher, &["Messe"], &[])).with_status("done");
}

#[test]
fn a_name_stays_text_on_the_page_and_in_a_warning() {
    let sevdesk = Sevdesk::empty();
    let (id, name) = (voucher_with_tags(&sevdesk, &[]), "<b>A&B\" is old</b>");
    let mut server = Setup::with_page(&sevdesk).set("CONFIRM_WRITES", 1).start();
    let arguments = change(&id, &[name], &[]);
    let (page, reference) = server.ask(TOOL, &arguments);
    assert!(!page.html().contains("<b>A") && page.html().contains("is old"));
    let pending = server.call("resume", &reference).with_status("approval_pending");
    assert!(text(&pending["preview"]["warnings"][0]).starts_with("The tag \"<b>A&B' is old</b>\" is new"), "{pending}");
    page.approve();
    server.call("resume", &reference).with_status("done");
    assert_eq!(stored_tags(&sevdesk, &id), [name]);
}
