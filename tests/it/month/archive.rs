//! `archive_export`: a period's PDFs as one ZIP archive.

use std::io::Read;

use serde_json::json;

use super::helpers::{JUNE, paid_voucher, text_pdf};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::text;
use crate::support::records::{create_invoice, create_invoice_draft, create_voucher};

crate::on_both_companies! {
    fn it_holds_each_finished_documents_file_and_changes_nothing(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.assert_refused("archive_export", json!({"period": JUNE}), "no finished");
        paid_voucher(&mut user);
        create_invoice(&user.sevdesk, &json!({}), &[(100, 19)]);
        create_invoice(&user.sevdesk, &json!({"invoiceDate": "01.07.2026"}), &[(100, 19)]);
        create_invoice_draft(&user.sevdesk, &json!({}), &[(100, 19)]);
        create_voucher(&user.sevdesk, &json!({"supplierName": "=1+1", "voucherDate": "30.06.2026"}), "10", 0);
        let before = user.sevdesk.company.fingerprint();

        let done = user.call_and_approve("archive_export", json!({"period": JUNE})).with_status("done");
        let saved = &done["record"];
        assert_eq!([&saved["files"], &saved["withoutFile"]], [2, 1]);
        assert_eq!(user.sevdesk.company.fingerprint(), before);
        let file = std::fs::File::open(text(&saved["path"])).expect("the file");
        let mut archive = zip::ZipArchive::new(file).expect("an archive");
        let mut content = |index| {
            let mut content = Vec::new();
            archive.by_index(index).expect("an entry").read_to_end(&mut content).expect("its content");
            content
        };
        assert!(content(0).starts_with(b"%PDF") && content(1) == text_pdf(&["Papier"]));
        let index = String::from_utf8(content(2)).expect("text");
        assert!(index.lines().count() == 4 && index.contains("'=1+1") && index.contains("keine Datei"), "{index}");
    }
}
