//! Stores the grants in SQLite. A grant is a user's permission for one client to use their account. Each change is
//! one transaction, so killing the server cannot leave one half done.

mod key;

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};
pub use key::SealingKey;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};

use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::private_file;
use crate::sync::lock;
use crate::tier::Tier;

pub const TOKEN_PREFIX: &str = "sdmcp_";
pub const ACCESS_LIFETIME: SignedDuration = SignedDuration::from_mins(15);
const REFRESH_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
const SCHEMA_VERSION: i64 = 1;
const FILE_NAME: &str = "grants.sqlite3";
/// When an account would have more grants than this, the one that was renewed longest ago is deleted.
const MAX_GRANTS_PER_ACCOUNT: i64 = 100;
const MAX_TOKENS_PER_GRANT: i64 = 2000;

pub struct Grants(Mutex<Connection>);

#[derive(Clone)]
pub struct Grant {
    pub id: String,
    pub account: ReferenceId,
    pub client_hash: String,
    pub client_name: String,
    pub tiers: BTreeSet<Tier>,
    pub audience: String,
    pub sealed_token: Vec<u8>,
    pub created: Timestamp,
    pub renewed: Timestamp,
}

/// Newly issued tokens. Only their hashes are stored.
pub struct IssuedTokens {
    pub access: String,
    pub refresh: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Access,
    Refresh,
    Spent,
}

impl Grant {
    pub fn scope(&self) -> String {
        self.tiers.iter().map(|tier| tier.name()).collect::<Vec<_>>().join(" ")
    }

    /// The purpose under which the token is sealed. It names this grant, so the token cannot be opened in another row.
    pub fn purpose(&self) -> String {
        format!("grant {} of {}", self.id, self.account)
    }

    fn of(row: &Row) -> rusqlite::Result<Self> {
        let time = |column| row.get(column).map(|second| Timestamp::from_second(second).unwrap_or_default());
        let tiers: String = row.get("tiers")?;
        Ok(Self {
            id: row.get("id")?,
            account: ReferenceId(row.get::<_, String>("account")?.parse().map_err(|_| rusqlite::Error::InvalidQuery)?),
            client_hash: row.get("client_hash")?,
            client_name: row.get("client_name")?,
            tiers: Tier::ALL.into_iter().filter(|tier| tiers.split(' ').any(|name| name == tier.name())).collect(),
            audience: row.get("audience")?,
            sealed_token: row.get("sevdesk_token")?,
            created: time("created")?,
            renewed: time("renewed")?,
        })
    }
}

impl Grants {
    pub fn open_existing(folder: &Path) -> Result<Self> {
        ensure!(
            folder.join(FILE_NAME).is_file(),
            "{} holds no grants; no server has used it as its state folder",
            folder.display()
        );
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let open = || {
            // We create the file first, because SQLite would make it readable for everyone.
            private_file::open(&path, OpenOptions::new().append(true).create(true))?;
            let mut connection = Connection::open(&path)?;
            connection
                .execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA;")?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            match transaction.query_row("PRAGMA user_version", [], |row| row.get(0))? {
                0 => transaction.execute_batch(include_str!("schema.sql"))?,
                SCHEMA_VERSION => {}
                other => bail!("its schema version is {other}, from a later release; upgrade, or restore a backup"),
            }
            transaction.commit()?;
            Ok(Self(Mutex::new(connection)))
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    pub fn all(&self) -> Result<Vec<Grant>> {
        let connection = lock(&self.0);
        let mut statement = connection.prepare("SELECT * FROM grants ORDER BY account, created, id")?;
        Ok(statement.query_map([], Grant::of)?.collect::<Result<_, _>>()?)
    }

    pub fn exists(&self, id: &str) -> Result<bool> {
        Ok(lock(&self.0).query_row("SELECT EXISTS (SELECT 1 FROM grants WHERE id = ?)", [id], |row| row.get(0))?)
    }

    /// Finds the grant that a token belongs to. Returns `None` if the token is unknown or has expired.
    pub fn by_token(&self, token: &str) -> Result<Option<(Grant, TokenKind)>> {
        let query = "SELECT grants.*, kind FROM tokens JOIN grants ON id = grant_id WHERE hash = ? AND expires > ?";
        let found = lock(&self.0).query_row(query, params![sha256_hex(token), Timestamp::now().as_second()], |row| {
            let kind = match row.get::<_, String>("kind")?.as_str() {
                "access" => TokenKind::Access,
                "refresh" => TokenKind::Refresh,
                _ => TokenKind::Spent,
            };
            Ok((Grant::of(row)?, kind))
        });
        Ok(found.optional()?)
    }

    pub fn add(&self, grant: &Grant) -> Result<IssuedTokens> {
        self.in_transaction(|transaction| {
            let account = grant.account.to_string();
            transaction.execute(
                "DELETE FROM grants WHERE id IN (SELECT id FROM grants WHERE account = ? ORDER BY renewed DESC LIMIT \
                 -1 OFFSET ?)",
                params![account, MAX_GRANTS_PER_ACCOUNT - 1],
            )?;
            transaction.execute(
                "INSERT INTO grants VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8)",
                params![
                    grant.id,
                    account,
                    grant.client_hash,
                    grant.client_name,
                    grant.scope(),
                    grant.audience,
                    grant.sealed_token,
                    grant.created.as_second()
                ],
            )?;
            issue(transaction, &grant.id)
        })
    }

    /// Exchanges a refresh token for new tokens. Returns `None` if it has been used already.
    pub fn rotate(&self, grant: &str, refresh_token: &str) -> Result<Option<IssuedTokens>> {
        self.in_transaction(|transaction| {
            if transaction.execute(
                "UPDATE tokens SET kind = 'spent' WHERE hash = ? AND kind = 'refresh'",
                [sha256_hex(refresh_token)],
            )? == 0
            {
                return Ok(None);
            }
            transaction
                .execute("UPDATE grants SET renewed = ? WHERE id = ?", params![Timestamp::now().as_second(), grant])?;
            transaction.execute(
                "DELETE FROM tokens WHERE rowid IN (SELECT rowid FROM tokens WHERE grant_id = ? ORDER BY rowid DESC \
                 LIMIT -1 OFFSET ?)",
                params![grant, MAX_TOKENS_PER_GRANT],
            )?;
            issue(transaction, grant).map(Some)
        })
    }

    pub fn revoke(&self, id: &str) -> Result<()> {
        self.in_transaction(|transaction| Ok(transaction.execute("DELETE FROM grants WHERE id = ?", [id]).map(drop)?))
    }

    pub fn sign_out(&self, account: ReferenceId) -> Result<()> {
        let count = "INSERT INTO sign_outs VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1";
        self.in_transaction(|transaction| Ok(transaction.execute(count, [account.to_string()]).map(drop)?))
    }

    pub fn sign_outs(&self, account: ReferenceId) -> Result<i64> {
        let count = "SELECT coalesce(sum(count), 0) FROM sign_outs WHERE account = ?";
        Ok(lock(&self.0).query_row(count, [account.to_string()], |row| row.get(0))?)
    }

    /// Deletes expired tokens, and every grant whose last refresh token has expired.
    pub fn forget_expired(&self) -> Result<()> {
        self.in_transaction(|transaction| {
            if transaction.execute("DELETE FROM tokens WHERE expires <= ?", [Timestamp::now().as_second()])? > 0 {
                transaction.execute(
                    "DELETE FROM grants WHERE NOT EXISTS (SELECT 1 FROM tokens WHERE grant_id = id AND kind = \
                     'refresh')",
                    [],
                )?;
            }
            Ok(())
        })
    }

    fn in_transaction<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut connection = lock(&self.0);
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }
}

fn issue(transaction: &Transaction, grant: &str) -> Result<IssuedTokens> {
    let new = |kind: &str, lifetime: SignedDuration| -> Result<String> {
        let token = format!("{TOKEN_PREFIX}{kind}_{}", random_hex::<32>());
        let expires = (Timestamp::now() + lifetime).as_second();
        transaction
            .execute("INSERT INTO tokens VALUES (?, ?, ?, ?)", params![sha256_hex(&token), grant, kind, expires])?;
        Ok(token)
    };
    Ok(IssuedTokens { access: new("access", ACCESS_LIFETIME)?, refresh: new("refresh", REFRESH_LIFETIME)? })
}
