-- From version 1 to version 2.

ALTER TABLE grants ADD COLUMN asks_in_inbox INTEGER NOT NULL DEFAULT 0;
-- The language of the browser that consented.
ALTER TABLE grants ADD COLUMN language TEXT;

-- When the token was issued or, for a spent one, spent. Those of version 1 count as long ago.
ALTER TABLE tokens ADD COLUMN since INTEGER NOT NULL DEFAULT 0;
-- The tiers that the client asked this access token to have. Without any, it has those of its grant.
ALTER TABLE tokens ADD COLUMN token_tiers TEXT;

PRAGMA user_version = 2;
