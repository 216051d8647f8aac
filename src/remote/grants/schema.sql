-- Version 1. Times are Unix seconds.

CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    account TEXT NOT NULL,
    client_hash TEXT NOT NULL,
    client_name TEXT NOT NULL,
    -- Separated by spaces.
    tiers TEXT NOT NULL,
    audience TEXT NOT NULL,
    -- Sealed for this id and account.
    sevdesk_token BLOB NOT NULL,
    created INTEGER NOT NULL,
    renewed INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    grant_id TEXT NOT NULL REFERENCES grants ON DELETE CASCADE,
    -- A spent refresh token stays, so that its reuse is noticed.
    kind TEXT NOT NULL CHECK (kind IN ('access', 'refresh', 'spent')),
    expires INTEGER NOT NULL
) STRICT;

-- How often the operator has ended an account's browser sessions, which live in the server's memory.
CREATE TABLE sign_outs (
    account TEXT PRIMARY KEY,
    count INTEGER NOT NULL
) STRICT;

CREATE INDEX tokens_by_grant ON tokens (grant_id, kind);
CREATE INDEX tokens_by_expiry ON tokens (expires);

PRAGMA user_version = 1;
