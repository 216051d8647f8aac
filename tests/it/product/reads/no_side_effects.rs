//! Reading changes nothing.

use crate::support::catalogue::tools_with_tier;
use crate::support::sample_reads::sample_reads;
use crate::support::{Setup, Sevdesk};

#[test]
fn every_read_tool_leaves_the_company_unchanged() {
    let sevdesk = Sevdesk::start();
    let before = sevdesk.company.fingerprint();
    // With every tier on and nobody asked, nothing else would stop a write.
    let setup = Setup::unattended(&sevdesk).set("TOOLSETS", "all").with_files_of(&sevdesk);
    // The threads get three quarters of their usual stack, so a tool that comes close to overflowing it shows here.
    let setup = setup.variable("RUST_MIN_STACK", 1536 * 1024);
    let mut server = setup.start();
    for name in &tools_with_tier(&setup, |tier| tier == "read") {
        for arguments in sample_reads(&sevdesk, name) {
            let result = server.call(name, &arguments).ok();
            assert_eq!(result["id"], arguments["id"], "{name}");
            assert_ne!(result["complete"], false, "{name}: {result}");
        }
    }
    assert_eq!(sevdesk.company.fingerprint(), before);
    assert!(!sevdesk.requests().is_empty());
    assert!(sevdesk.writes().is_empty(), "{:?}", sevdesk.writes());
}
