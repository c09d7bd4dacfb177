-- Times are milliseconds since 1970 by the database's clock. Ids are UUIDv7, so they sort by age.

-- Graphs, job tables and results, cut into chunks.
CREATE TABLE chunks (
    blob_id  TEXT    COLLATE "C" NOT NULL,
    position BIGINT  NOT NULL,
    data     BYTEA   NOT NULL,
    PRIMARY KEY (blob_id, position)
);

-- Blobs that nothing refers to: still being written, or waiting to be swept away.
CREATE TABLE loose_blobs (
    id         TEXT    COLLATE "C" NOT NULL PRIMARY KEY,
    expires_at BIGINT  NOT NULL
);

-- A graph's blob has the graph's id.
CREATE TABLE graphs (
    id          TEXT    COLLATE "C" NOT NULL PRIMARY KEY,
    description TEXT    NOT NULL, -- JSON
    inline      BIGINT  NOT NULL, -- 1 if it came with a job, and goes with the last job that uses it
    created_at  BIGINT  NOT NULL,
    used_at     BIGINT  NOT NULL  -- its upload, or when a user last deleted a job of it
);

CREATE TABLE jobs (
    id              TEXT    COLLATE "C" NOT NULL PRIMARY KEY,
    status          TEXT    NOT NULL CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    source          TEXT    COLLATE "C" NOT NULL REFERENCES graphs (id),
    target          TEXT    COLLATE "C" NOT NULL REFERENCES graphs (id),
    settings        TEXT    NOT NULL, -- JSON: the options as given
    options         TEXT    NOT NULL, -- JSON: the options with defaults filled in
    evidence_blob   TEXT,
    lane            TEXT    NOT NULL,
    memory_bytes    BIGINT  NOT NULL,
    idempotency_key TEXT,
    fingerprint     TEXT,
    attempts        BIGINT  NOT NULL DEFAULT 0,
    crashes         BIGINT  NOT NULL DEFAULT 0, -- attempts whose worker vanished
    lease_until     BIGINT,
    phase           TEXT    NOT NULL DEFAULT 'queued',
    iteration       BIGINT  NOT NULL DEFAULT 0,
    matched         BIGINT  NOT NULL DEFAULT 0,
    total           BIGINT  NOT NULL,
    result_blob     TEXT,
    report          TEXT, -- JSON
    failure         TEXT, -- JSON
    created_at      BIGINT  NOT NULL,
    started_at      BIGINT,
    finished_at     BIGINT
);

CREATE INDEX jobs_queue ON jobs (lane, id) WHERE status = 'queued';
CREATE INDEX jobs_by_status ON jobs (status, id);
CREATE INDEX jobs_by_source ON jobs (source);
CREATE INDEX jobs_by_target ON jobs (target);
CREATE INDEX jobs_by_end ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE UNIQUE INDEX jobs_by_idempotency_key ON jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE iterations (
    job     TEXT    COLLATE "C" NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    number  BIGINT  NOT NULL,
    phase   TEXT    NOT NULL,
    added   BIGINT  NOT NULL,
    removed BIGINT  NOT NULL,
    matched BIGINT  NOT NULL,
    seconds FLOAT8  NOT NULL,
    anchors BYTEA   NOT NULL, -- last, so that listing iterations never reads it
    PRIMARY KEY (job, number)
);

-- Packed numbers hardly compress, and trying is slow.
ALTER TABLE chunks ALTER COLUMN data SET STORAGE EXTERNAL;
ALTER TABLE iterations ALTER COLUMN anchors SET STORAGE EXTERNAL;
