-- Users, spaces, their files and the audit log. A released migration is never edited.

CREATE TYPE role AS ENUM ('reader', 'writer', 'admin');

CREATE TABLE users (
    id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    name text NOT NULL UNIQUE
);

CREATE TABLE tokens (
    id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    user_id integer NOT NULL REFERENCES users ON DELETE CASCADE,
    hash bytea NOT NULL UNIQUE,
    created timestamptz NOT NULL DEFAULT now(),
    revoked timestamptz
);
CREATE INDEX ON tokens (user_id);

-- It is unlogged, so that counting a request does not wait for the disk.
CREATE UNLOGGED TABLE token_use (
    token_id integer PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
    minute timestamptz NOT NULL,
    requests integer NOT NULL
);

-- A writer locks the space's row until it commits. So versions become visible in order, and no cursor can skip one.
CREATE TABLE spaces (
    id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    name text NOT NULL UNIQUE,
    version bigint NOT NULL DEFAULT 0,
    mark text NOT NULL DEFAULT '',
    last_purge bigint NOT NULL DEFAULT 0
);

CREATE TABLE members (
    user_id integer REFERENCES users ON DELETE CASCADE,
    space_id integer REFERENCES spaces ON DELETE CASCADE,
    role role NOT NULL,
    PRIMARY KEY (user_id, space_id)
);
CREATE INDEX ON members (space_id);

-- The text is null once a file is removed. The row stays, so that clients hear of that.
CREATE TABLE files (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    space_id integer NOT NULL REFERENCES spaces ON DELETE CASCADE,
    path text NOT NULL,
    comparable_path text NOT NULL,
    text text,
    version bigint NOT NULL,
    author text NOT NULL,
    time timestamptz NOT NULL,
    UNIQUE (space_id, comparable_path),
    UNIQUE (space_id, version)
);

CREATE TABLE changes (
    space_id integer REFERENCES spaces ON DELETE CASCADE,
    version bigint,
    mark text NOT NULL,
    action text NOT NULL,
    author text NOT NULL,
    time timestamptz NOT NULL DEFAULT clock_timestamp(),
    path text,
    text text,
    detail text NOT NULL,
    PRIMARY KEY (space_id, version)
);
CREATE INDEX ON changes (space_id, path, version);

-- The answer to each change that a client has sent, for when it sends that change again.
CREATE TABLE receipts (
    space_id integer REFERENCES spaces ON DELETE CASCADE,
    id uuid,
    status text NOT NULL,
    notices text[] NOT NULL,
    PRIMARY KEY (space_id, id)
);

-- Salted hashes of what was purged, by which it is kept out.
CREATE TABLE purges (
    space_id integer REFERENCES spaces ON DELETE CASCADE,
    version bigint,
    digests jsonb NOT NULL,
    PRIMARY KEY (space_id, version)
);

-- ANALYZE would keep samples of these, which no purge reaches.
ALTER TABLE files ALTER path SET STATISTICS 0, ALTER comparable_path SET STATISTICS 0, ALTER text SET STATISTICS 0;
ALTER TABLE changes ALTER path SET STATISTICS 0, ALTER text SET STATISTICS 0;
ALTER TABLE receipts ALTER notices SET STATISTICS 0;

-- Row-level security. A request runs as a role that owns nothing, with its user's id in the setting hub.user_id.

CREATE FUNCTION caller() RETURNS integer LANGUAGE sql STABLE
RETURN nullif(current_setting('hub.user_id', true), '')::integer;

CREATE FUNCTION spaces_with(least_role role) RETURNS integer[]
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = hub, pg_temp AS $$
BEGIN
    RETURN ARRAY(SELECT space_id FROM members WHERE user_id = caller() AND role >= least_role);
END $$;

-- Lets members of the given role run one command on their spaces' rows.
CREATE PROCEDURE allow(name regclass, command text, least_role role, space_column text DEFAULT 'space_id')
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', name);
    EXECUTE format(
        'CREATE POLICY %I ON %s FOR %s %s (%I = ANY ((SELECT spaces_with(%L))::integer[]))',
        lower(command), name, command, CASE command WHEN 'INSERT' THEN 'WITH CHECK' ELSE 'USING' END,
        space_column, least_role
    );
END $$;

ALTER TABLE tokens ENABLE ROW LEVEL SECURITY;
ALTER TABLE token_use ENABLE ROW LEVEL SECURITY;
ALTER TABLE migrations ENABLE ROW LEVEL SECURITY;
ALTER TABLE users ENABLE ROW LEVEL SECURITY;
CREATE POLICY "select" ON users FOR SELECT USING (id = caller() OR (SELECT spaces_with('admin')) <> '{}');

CALL allow('spaces', 'SELECT', 'reader', 'id');
CALL allow('spaces', 'UPDATE', 'writer', 'id');
CALL allow('members', 'SELECT', 'reader');
CALL allow('members', 'ALL', 'admin');
CALL allow('files', 'SELECT', 'reader');
CALL allow('files', 'INSERT', 'writer');
CALL allow('files', 'UPDATE', 'writer');
CALL allow('files', 'DELETE', 'admin');
CALL allow('changes', 'SELECT', 'reader');
CALL allow('changes', 'INSERT', 'writer');
CALL allow('changes', 'UPDATE', 'admin');
CREATE POLICY own_name ON changes AS RESTRICTIVE FOR INSERT
WITH CHECK (author = (SELECT name FROM users WHERE id = caller()));
CALL allow('receipts', 'ALL', 'writer');
CALL allow('purges', 'SELECT', 'writer');
CALL allow('purges', 'ALL', 'admin');
