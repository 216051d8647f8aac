//! Stores the grants in SQLite. A grant is a user's permission for one client to use their account. Each change is
//! one transaction, so killing the server cannot leave one half done.

mod grant;
mod key;

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
pub use grant::{Grant, scope_of, within_scope};
use jiff::{SignedDuration, Timestamp};
pub use key::SealingKey;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};

use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::language::Language;
use crate::private_file;
use crate::sync::lock;
use crate::tier::Tier;

pub const TOKEN_PREFIX: &str = "sdmcp_";
pub const ACCESS_LIFETIME: SignedDuration = SignedDuration::from_mins(15);
const REFRESH_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
/// Clients refresh several times at once, in bursts that last over a minute. For this long, a reuse is no theft.
const REUSE_GRACE: SignedDuration = SignedDuration::from_mins(2);
/// Each leads to the next version of the schema, starting from an empty file.
const MIGRATIONS: [&str; 2] = [include_str!("schema.sql"), include_str!("schema-2.sql")];
const FILE_NAME: &str = "grants.sqlite3";
/// When an account would have more grants than this, the one that was renewed longest ago is deleted.
const MAX_GRANTS_PER_ACCOUNT: i64 = 100;
const MAX_TOKENS_PER_GRANT: i64 = 2000;

pub struct Grants(Mutex<Connection>);

/// Newly issued tokens. Only their hashes are stored.
pub struct IssuedTokens {
    pub access: String,
    pub refresh: String,
    /// What the access token may do.
    pub tiers: BTreeSet<Tier>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Access,
    Refresh,
    Spent,
}

/// A token that has not expired.
pub struct KnownToken {
    pub grant: Grant,
    pub kind: TokenKind,
    /// Those of the grant, unless the client asked for fewer.
    pub tiers: BTreeSet<Tier>,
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
            let version: u32 = transaction.query_row("PRAGMA user_version", [], |row| row.get(0))?;
            let missing = MIGRATIONS.get(version as usize..).with_context(|| {
                format!("its schema version is {version}, from a later release; upgrade, or restore a backup")
            })?;
            transaction.execute_batch(&missing.concat())?;
            transaction.commit()?;
            anyhow::Ok(Self(Mutex::new(connection)))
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

    pub fn find(&self, id: &str) -> Result<Option<Grant>> {
        Ok(lock(&self.0).query_row("SELECT * FROM grants WHERE id = ?", [id], Grant::of).optional()?)
    }

    /// Returns `None` if the token is unknown or has expired.
    pub fn by_token(&self, token: &str) -> Result<Option<KnownToken>> {
        let query = "SELECT grants.*, kind, coalesce(token_tiers, tiers) AS token_tiers FROM tokens JOIN grants ON id \
                     = grant_id WHERE hash = ? AND expires > ?";
        let found = lock(&self.0).query_row(query, params![sha256_hex(token), Timestamp::now().as_second()], |row| {
            let kind = match row.get::<_, String>("kind")?.as_str() {
                "access" => TokenKind::Access,
                "refresh" => TokenKind::Refresh,
                _ => TokenKind::Spent,
            };
            Ok(KnownToken {
                grant: Grant::of(row)?,
                kind,
                tiers: grant::tiers_in(&row.get::<_, String>("token_tiers")?),
            })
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
                "INSERT INTO grants VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?9, ?10)",
                params![
                    grant.id,
                    account,
                    grant.client_hash,
                    grant.client_name,
                    grant.scope(),
                    grant.audience,
                    grant.sealed_token,
                    grant.created.as_second(),
                    grant.choices.asks_in_inbox,
                    grant.choices.language.map(Language::code)
                ],
            )?;
            issue(transaction, &grant.id, grant.choices.tiers.clone())
        })
    }

    /// Exchanges a refresh token for new tokens. Returns `None` if it was spent longer ago than the grace period.
    ///
    /// A burst leaves several refresh tokens, and only the client knows which one it has kept. They all stay valid
    /// until a later refresh, which spends the others too, so that a thief cannot keep a line of tokens of their own.
    pub fn rotate(&self, grant: &str, refresh_token: &str, tiers: BTreeSet<Tier>) -> Result<Option<IssuedTokens>> {
        self.in_transaction(|transaction| {
            let (hash, now) = (sha256_hex(refresh_token), Timestamp::now().as_second());
            let grace_start = now - REUSE_GRACE.as_secs();
            let is_usable = "SELECT EXISTS (SELECT 1 FROM tokens WHERE hash = ? AND (kind = 'refresh' OR since >= ?))";
            if !transaction.query_row(is_usable, params![hash, grace_start], |row| row.get::<_, bool>(0))? {
                return Ok(None);
            }
            transaction.execute(
                "UPDATE tokens SET kind = 'spent', since = ? WHERE grant_id = ? AND kind = 'refresh' AND (hash = ? OR \
                 since < ?)",
                params![now, grant, hash, grace_start],
            )?;
            transaction.execute("UPDATE grants SET renewed = ? WHERE id = ?", params![now, grant])?;
            transaction.execute(
                "DELETE FROM tokens WHERE rowid IN (SELECT rowid FROM tokens WHERE grant_id = ? ORDER BY rowid DESC \
                 LIMIT -1 OFFSET ?)",
                params![grant, MAX_TOKENS_PER_GRANT],
            )?;
            issue(transaction, grant, tiers).map(Some)
        })
    }

    /// Returns whether the grant existed.
    pub fn revoke(&self, id: &str) -> Result<bool> {
        self.in_transaction(|transaction| Ok(transaction.execute("DELETE FROM grants WHERE id = ?", [id])? > 0))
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

fn issue(transaction: &Transaction, grant: &str, tiers: BTreeSet<Tier>) -> Result<IssuedTokens> {
    let new = |kind: &str, lifetime: SignedDuration, scope: Option<String>| -> Result<String> {
        let (token, now) = (format!("{TOKEN_PREFIX}{kind}_{}", random_hex::<32>()), Timestamp::now());
        transaction.execute(
            "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)",
            params![sha256_hex(&token), grant, kind, (now + lifetime).as_second(), now.as_second(), scope],
        )?;
        Ok(token)
    };
    let access = new("access", ACCESS_LIFETIME, Some(scope_of(&tiers)))?;
    Ok(IssuedTokens { access, refresh: new("refresh", REFRESH_LIFETIME, None)?, tiers })
}
