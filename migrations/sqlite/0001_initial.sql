-- Times are milliseconds since 1970 by the database's clock. Ids are UUIDv7, so they sort by age.

-- Graphs, job tables and results, cut into chunks.
CREATE TABLE chunks (
    blob_id  TEXT    NOT NULL,
    position INTEGER NOT NULL,
    data     BLOB    NOT NULL,
    PRIMARY KEY (blob_id, position)
);

-- Blobs that nothing refers to: still being written, or waiting to be swept away.
CREATE TABLE loose_blobs (
    id         TEXT    NOT NULL PRIMARY KEY,
    expires_at INTEGER NOT NULL
) WITHOUT ROWID;

-- A graph's blob has the graph's id.
CREATE TABLE graphs (
    id          TEXT    NOT NULL PRIMARY KEY,
    description TEXT    NOT NULL, -- JSON
    inline      INTEGER NOT NULL, -- 1 if it came with a job, and goes with the last job that uses it
    created_at  INTEGER NOT NULL,
    used_at     INTEGER NOT NULL  -- its upload, or when a user last deleted a job of it
) WITHOUT ROWID;

CREATE TABLE jobs (
    id              TEXT    NOT NULL PRIMARY KEY,
    status          TEXT    NOT NULL CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    source          TEXT    NOT NULL REFERENCES graphs (id),
    target          TEXT    NOT NULL REFERENCES graphs (id),
    settings        TEXT    NOT NULL, -- JSON: the options as given
    options         TEXT    NOT NULL, -- JSON: the options with defaults filled in
    evidence_blob   TEXT,
    lane            TEXT    NOT NULL,
    memory_bytes    INTEGER NOT NULL,
    idempotency_key TEXT,
    fingerprint     TEXT,
    attempts        INTEGER NOT NULL DEFAULT 0,
    crashes         INTEGER NOT NULL DEFAULT 0, -- attempts whose worker vanished
    lease_until     INTEGER,
    phase           TEXT    NOT NULL DEFAULT 'queued',
    iteration       INTEGER NOT NULL DEFAULT 0,
    matched         INTEGER NOT NULL DEFAULT 0,
    total           INTEGER NOT NULL,
    result_blob     TEXT,
    report          TEXT, -- JSON
    failure         TEXT, -- JSON
    created_at      INTEGER NOT NULL,
    started_at      INTEGER,
    finished_at     INTEGER
);

CREATE INDEX jobs_queue ON jobs (lane, id) WHERE status = 'queued';
CREATE INDEX jobs_by_status ON jobs (status, id);
CREATE INDEX jobs_by_source ON jobs (source);
CREATE INDEX jobs_by_target ON jobs (target);
CREATE INDEX jobs_by_end ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE UNIQUE INDEX jobs_by_idempotency_key ON jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE iterations (
    job     TEXT    NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    phase   TEXT    NOT NULL,
    added   INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    matched INTEGER NOT NULL,
    seconds REAL    NOT NULL,
    anchors BLOB    NOT NULL, -- last, so that listing iterations never reads it
    PRIMARY KEY (job, number)
);
