-- What the client said about a job, given back with it.
ALTER TABLE jobs ADD COLUMN name TEXT;
ALTER TABLE jobs ADD COLUMN metadata TEXT; -- JSON
CREATE INDEX jobs_by_name ON jobs (name, id) WHERE name IS NOT NULL;

-- A webhook is owed from the moment that its job has ended, so no crash can come between the two.
ALTER TABLE jobs ADD COLUMN webhook TEXT;
ALTER TABLE jobs ADD COLUMN webhook_status TEXT; -- pending, delivered or failed
ALTER TABLE jobs ADD COLUMN webhook_attempts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN webhook_due_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX jobs_webhooks ON jobs (webhook_due_at) WHERE webhook_status = 'pending' AND finished_at IS NOT NULL;

ALTER TABLE graphs ADD COLUMN idempotency_key TEXT;
ALTER TABLE graphs ADD COLUMN fingerprint TEXT;
CREATE UNIQUE INDEX graphs_by_idempotency_key ON graphs (idempotency_key) WHERE idempotency_key IS NOT NULL;

-- Quotes around a key are no longer part of it.
UPDATE jobs SET idempotency_key = substr(idempotency_key, 2, length(idempotency_key) - 2)
WHERE idempotency_key LIKE '"_%"' AND NOT EXISTS (
    SELECT 1 FROM jobs AS other
    WHERE other.idempotency_key = substr(jobs.idempotency_key, 2, length(jobs.idempotency_key) - 2)
);

-- The processes that run jobs, as each last reported itself.
CREATE TABLE workers (
    id           TEXT    NOT NULL PRIMARY KEY,
    memory_bytes INTEGER NOT NULL, -- the largest job that it takes
    seen_at      INTEGER NOT NULL
);

-- A worker takes no job whose version is above its own. Release 0.1 does not look at the version,
-- so the lanes get names that it does not ask for.
ALTER TABLE jobs ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
UPDATE jobs SET lane = lane || '_jobs' WHERE status IN ('queued', 'running');
