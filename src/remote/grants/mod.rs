//! Who has allowed what, in SQLite. Each change is one transaction, so a kill leaves it whole.

mod key;

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};
pub use key::Key;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};

use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::private_file;
use crate::sync::lock;
use crate::tier::Tier;

pub const TOKEN_PREFIX: &str = "sdmcp_";
pub const ACCESS_LIFE: SignedDuration = SignedDuration::from_mins(15);
const REFRESH_LIFE: SignedDuration = SignedDuration::from_hours(30 * 24);
const SCHEMA_VERSION: i64 = 1;
const FILE: &str = "grants.sqlite3";
/// Beyond this, the account's grant that was renewed longest ago ends.
const MOST_FOR_AN_ACCOUNT: i64 = 100;
const MOST_TOKENS_OF_A_GRANT: i64 = 2000;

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

/// Only their hashes are stored.
pub struct Issued {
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

    /// Ties the sealed token to this row, so that it opens in no other.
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
            folder.join(FILE).is_file(),
            "{} holds no grants; no server has used it as its state folder",
            folder.display()
        );
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let open = || {
            // SQLite would create it readable for everyone.
            private_file::open(&path, OpenOptions::new().append(true).create(true))?;
            let mut connection = Connection::open(&path)?;
            connection
                .execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA;")?;
            let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            match change.query_row("PRAGMA user_version", [], |row| row.get(0))? {
                0 => change.execute_batch(include_str!("schema.sql"))?,
                SCHEMA_VERSION => {}
                other => bail!("its schema version is {other}, from a later release; upgrade, or restore a backup"),
            }
            change.commit()?;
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

    /// Nothing for a token that has expired.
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

    pub fn add(&self, grant: &Grant) -> Result<Issued> {
        self.change(|change| {
            let account = grant.account.to_string();
            change.execute(
                "DELETE FROM grants WHERE id IN (SELECT id FROM grants WHERE account = ? ORDER BY renewed DESC LIMIT \
                 -1 OFFSET ?)",
                params![account, MOST_FOR_AN_ACCOUNT - 1],
            )?;
            change.execute(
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
            issue(change, &grant.id)
        })
    }

    /// `None` if another request has spent the token meanwhile.
    pub fn rotate(&self, grant: &str, refresh_token: &str) -> Result<Option<Issued>> {
        self.change(|change| {
            if change.execute(
                "UPDATE tokens SET kind = 'spent' WHERE hash = ? AND kind = 'refresh'",
                [sha256_hex(refresh_token)],
            )? == 0
            {
                return Ok(None);
            }
            change
                .execute("UPDATE grants SET renewed = ? WHERE id = ?", params![Timestamp::now().as_second(), grant])?;
            change.execute(
                "DELETE FROM tokens WHERE rowid IN (SELECT rowid FROM tokens WHERE grant_id = ? ORDER BY rowid DESC \
                 LIMIT -1 OFFSET ?)",
                params![grant, MOST_TOKENS_OF_A_GRANT],
            )?;
            issue(change, grant).map(Some)
        })
    }

    pub fn revoke(&self, id: &str) -> Result<()> {
        self.change(|change| Ok(change.execute("DELETE FROM grants WHERE id = ?", [id]).map(drop)?))
    }

    pub fn sign_out(&self, account: ReferenceId) -> Result<()> {
        let count = "INSERT INTO sign_outs VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1";
        self.change(|change| Ok(change.execute(count, [account.to_string()]).map(drop)?))
    }

    pub fn sign_outs(&self, account: ReferenceId) -> Result<i64> {
        let count = "SELECT coalesce(sum(count), 0) FROM sign_outs WHERE account = ?";
        Ok(lock(&self.0).query_row(count, [account.to_string()], |row| row.get(0))?)
    }

    /// A grant ends with its last refresh token.
    pub fn forget_expired(&self) -> Result<()> {
        self.change(|change| {
            if change.execute("DELETE FROM tokens WHERE expires <= ?", [Timestamp::now().as_second()])? > 0 {
                change.execute(
                    "DELETE FROM grants WHERE NOT EXISTS (SELECT 1 FROM tokens WHERE grant_id = id AND kind = \
                     'refresh')",
                    [],
                )?;
            }
            Ok(())
        })
    }

    fn change<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut connection = lock(&self.0);
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = work(&change)?;
        change.commit()?;
        Ok(outcome)
    }
}

fn issue(change: &Transaction, grant: &str) -> Result<Issued> {
    let new = |kind: &str, life: SignedDuration| -> Result<String> {
        let token = format!("{TOKEN_PREFIX}{kind}_{}", random_hex::<32>());
        let expires = (Timestamp::now() + life).as_second();
        change.execute("INSERT INTO tokens VALUES (?, ?, ?, ?)", params![sha256_hex(&token), grant, kind, expires])?;
        Ok(token)
    };
    Ok(Issued { access: new("access", ACCESS_LIFE)?, refresh: new("refresh", REFRESH_LIFE)? })
}
