//! The state folder: what it holds, and what it survives.

use std::path::Path;

use serde_json::{Value, json};

use super::token_status::status_with;
use crate::support::Setup;
use crate::support::hosted::{Accounts, Browser, Connection, KEY, OAuthClient};
use crate::support::json::text;
use crate::support::runtime::RUNTIME;

fn refusal(setup: &Setup) -> String {
    let output = setup.run(&["serve", "--http", "127.0.0.1:0"], "");
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn the_folder_holds_no_token_and_opens_only_with_its_key() {
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts);
    let mut host = setup.host();
    let tokens = OAuthClient::register(&host).tokens(&Accounts::token(0), &[]);
    assert!(refusal(&setup).contains("another server"));
    host.kill();

    let stored =
        String::from_utf8_lossy(&std::fs::read(setup.path("state/grants.sqlite3")).expect("the file")).into_owned();
    assert!(stored.contains("Probe"));
    for secret in [&Accounts::token(0), KEY, text(&tokens["access_token"]), text(&tokens["refresh_token"])] {
        assert!(!stored.contains(&secret[secret.len() - 32..]));
    }
    std::fs::write(setup.path("key"), KEY.replace('0', "7")).expect("another key");
    assert!(refusal(&setup).contains("opens none"));
    setup.grants_database().execute_batch("PRAGMA user_version = 99").expect("a later version");
    assert!(refusal(&setup).contains("later release"));
}

#[test]
fn a_grant_survives_a_restart_but_not_a_change_of_what_it_was_for() {
    let accounts = Accounts::new(2);
    let setup = Setup::with_oauth(&accounts);
    let mut host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let tokens = oauth_client.tokens(&Accounts::token(0), &["commit"]);

    host = setup.clone().set("REMOTE_ACCOUNTS", Accounts::id(1)).restarted(host);
    assert_eq!(status_with(&host, &tokens), 401);
    host = setup.clone().set("ALLOW", "write").restarted(host);
    assert_eq!(
        Connection::with_tokens(&host, &tokens).call("account_info", json!({})).ok()["tiers"]["on"],
        json!(["read"])
    );
    host.kill();
    // Tokens are bound to the server's address, so a server on another port refuses them.
    let taken = std::net::TcpListener::bind(host.address());
    assert_eq!(status_with(&setup.host(), &tokens), 401);
    drop(taken);

    host = setup.restarted(host);
    oauth_client.browser = Browser::new(&host);
    assert_eq!(status_with(&host, &tokens), 200);
    setup
        .grants_database()
        .execute_batch("UPDATE tokens SET expires = unixepoch() WHERE kind = 'access'")
        .expect("time passing");
    assert_eq!(status_with(&host, &tokens), 401);
    assert_eq!(status_with(&host, &oauth_client.refresh(&tokens).json()), 200);
}

#[test]
fn grants_survive_kills_in_mid_write() {
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts);
    let mut host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let idle_tokens = oauth_client.tokens(&Accounts::token(0), &[]);
    for round in 0..8 {
        let (mut tokens, writer) = (oauth_client.tokens(&Accounts::token(0), &[]), oauth_client.clone());
        let rotating = std::thread::spawn(move || {
            while let Ok(body) = RUNTIME.block_on(async { writer.refresh_request(&tokens).send().await?.bytes().await })
            {
                let Some(next) =
                    serde_json::from_slice::<Value>(&body).ok().filter(|next| next["access_token"].is_string())
                else {
                    break;
                };
                tokens = next;
            }
            tokens
        });
        // SQLite's journal exists only while a change is being written.
        let journal = setup.path("state/grants.sqlite3-journal");
        while !journal.exists() && !rotating.is_finished() {
            std::hint::spin_loop();
        }
        host.kill();
        let last = rotating.join().expect("the last tokens");
        host = setup.restarted(host);
        oauth_client.browser = Browser::new(&host);
        assert_eq!([status_with(&host, &idle_tokens), status_with(&host, &last)], [200, 200], "round {round}");
    }
    let check = "SELECT (SELECT * FROM pragma_integrity_check), (SELECT count(*) FROM tokens WHERE kind = 'refresh')";
    assert_eq!(
        setup.grants_database().query_row(check, [], |row| Ok((row.get(0)?, row.get(1)?))),
        Ok(("ok".to_owned(), 9))
    );
}

/// Never rewrite `state-v1`: it stands for the folders that operators have.
#[test]
fn a_state_folder_of_version_1_still_opens() {
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/remote/state-v1");
    let client: Value =
        serde_json::from_slice(&std::fs::read(committed.join("client.json")).expect("the client")).expect("JSON");
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts).set("REMOTE_URL", "https://books.example");
    std::fs::create_dir(setup.path("state")).expect("a folder");
    std::fs::copy(committed.join("grants.sqlite3"), setup.path("state/grants.sqlite3")).expect("a copy");
    setup.grants_database().execute_batch("UPDATE tokens SET expires = unixepoch() + 600").expect("a later expiry");
    // This is the SHA-256 of "abc", which stands for a refresh token that was spent under version 1.
    let hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let add_spent = "INSERT INTO tokens SELECT ?, id, 'spent', unixepoch() + 600 FROM grants";
    setup.grants_database().execute(add_spent, [hash]).expect("a spent token");

    let address =
        std::net::TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a port").to_string();
    let mut host = setup.host_at(&address);
    host.origin = format!("http://{address}");
    let mut oauth_client =
        OAuthClient { browser: Browser::new(&host), client_id: text(&client["client_id"]).to_owned() };
    for tokens in [client.clone(), oauth_client.refresh(&client).json(), oauth_client.refresh(&client).json()] {
        let info = Connection::with_dialogs(&host, &tokens).call("account_info", json!({})).ok();
        assert_eq!(
            [&info["company"]["name"], &info["tiers"]["on"], &info["confirmation"]["mode"]],
            [&json!("Firma 7001"), &json!(["read", "commit"]), &json!("elicit")]
        );
    }
    assert_eq!(
        [oauth_client.refresh(&json!({"refresh_token": "abc"})).status, status_with(&host, &client)],
        [400, 401]
    );
}
