-- The search index. All of it is derived from `files`, and `agent-memory hub reindex` builds it again.

CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;

-- The model whose vectors `chunks` has.
CREATE TABLE model (name text PRIMARY KEY);
ALTER TABLE model ENABLE ROW LEVEL SECURITY;
CREATE POLICY "select" ON model FOR SELECT USING (true);

-- `stems` has a line for each unit. The positions in `words` are the numbers of the passages that have a stem.
CREATE TABLE items (
    id bigserial PRIMARY KEY,
    space_id integer NOT NULL,
    file_id bigint NOT NULL REFERENCES files ON DELETE CASCADE,
    kind text NOT NULL,
    created double precision NOT NULL,
    until double precision NOT NULL,
    length integer NOT NULL,
    passage_count integer NOT NULL,
    unit_count integer NOT NULL,
    chunk_count integer NOT NULL,
    words tsvector NOT NULL,
    stems text NOT NULL,
    places integer[] NOT NULL,
    key text,
    details jsonb,
    title text NOT NULL,
    units text[] NOT NULL
);
CREATE INDEX ON items (file_id);
CREATE INDEX ON items (space_id, kind, created);
CREATE INDEX items_by_words ON items USING gin (words) WITH (gin_pending_list_limit = 256);

-- The keys of the items that an item may correct, retract or end.
CREATE TABLE links (
    space_id integer NOT NULL,
    item_id bigint NOT NULL REFERENCES items ON DELETE CASCADE,
    key text NOT NULL
);
CREATE INDEX ON links (item_id);
CREATE INDEX ON links (space_id, key);

-- A text that is both a passage and a line has one row. The text is kept only while it waits for its vector.
CREATE TABLE chunks (
    id bigserial PRIMARY KEY,
    space_id integer NOT NULL,
    item_id bigint NOT NULL REFERENCES items ON DELETE CASCADE,
    passage_unit integer,
    line_unit integer,
    size integer NOT NULL,
    embedding halfvec(384),
    text text
);
ALTER TABLE chunks ALTER embedding SET STORAGE MAIN;
CREATE INDEX ON chunks (item_id);
-- With the vectors in it, a small space is compared with a query in a third of the time.
CREATE INDEX chunks_by_space ON chunks (space_id) INCLUDE (item_id, embedding);
CREATE INDEX ON chunks (space_id) WHERE text IS NOT NULL;
CREATE INDEX ON chunks (id) WHERE text IS NOT NULL;
CREATE INDEX chunks_by_meaning ON chunks USING hnsw (embedding halfvec_ip_ops);

-- BM25's statistics, for each space, so that a score tells nothing of the spaces that a user may not read.
CREATE TABLE totals (
    space_id integer REFERENCES spaces ON DELETE CASCADE,
    kind text,
    items bigint NOT NULL,
    passages bigint NOT NULL,
    units bigint NOT NULL,
    length bigint NOT NULL,
    chunks bigint NOT NULL,
    PRIMARY KEY (space_id, kind)
);
CREATE TABLE term_counts (
    stem text COLLATE "C",
    space_id integer REFERENCES spaces ON DELETE CASCADE,
    items integer NOT NULL,
    passages integer NOT NULL,
    PRIMARY KEY (stem, space_id)
);
CREATE INDEX ON term_counts (space_id) WHERE items = 0;

CREATE FUNCTION count_items() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = hub, pg_temp AS $$
DECLARE
    sign integer := CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
BEGIN
    INSERT INTO totals AS t
    SELECT space_id, kind, sign * count(*), sign * sum(passage_count), sign * sum(unit_count), sign * sum(length),
        sign * sum(chunk_count)
    FROM changed GROUP BY space_id, kind
    ON CONFLICT (space_id, kind) DO UPDATE SET items = t.items + excluded.items,
        passages = t.passages + excluded.passages, units = t.units + excluded.units,
        length = t.length + excluded.length, chunks = t.chunks + excluded.chunks;
    INSERT INTO term_counts AS t
    SELECT lexeme, space_id, sign * count(*), sign * sum(cardinality(positions))
    FROM changed, unnest(words) GROUP BY lexeme, space_id
    ON CONFLICT (stem, space_id) DO UPDATE SET items = t.items + excluded.items,
        passages = t.passages + excluded.passages;
    DELETE FROM term_counts WHERE items = 0 AND space_id IN (SELECT space_id FROM changed);
    RETURN NULL;
END $$;
CREATE TRIGGER added AFTER INSERT ON items REFERENCING NEW TABLE AS changed EXECUTE FUNCTION count_items();
CREATE TRIGGER removed AFTER DELETE ON items REFERENCING OLD TABLE AS changed EXECUTE FUNCTION count_items();

-- Under row-level security PostgreSQL uses no full-text index, because `@@` is not leakproof. So this function runs as
-- the owner and checks the spaces itself. It returns only ids, and the rows are then read under the policies.
CREATE FUNCTION best_by_words(wanted integer[], query tsquery, terms tsquery[], weights real[], number integer)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = hub, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    wanted := ARRAY(SELECT unnest(wanted) INTERSECT SELECT unnest(spaces_with('reader')));
    RETURN QUERY
    SELECT id FROM (
        SELECT id, words, length FROM items WHERE space_id = ANY (wanted) AND words @@ query LIMIT 20000
    ) found
    ORDER BY (SELECT sum(weight) FROM unnest(terms, weights) AS each(term, weight) WHERE words @@ term)
        / (60 + least(length, 60)) DESC, id DESC
    LIMIT number;
END $$;

-- ANALYZE would keep samples of these, which no purge reaches.
ALTER TABLE items ALTER words SET STATISTICS 0, ALTER stems SET STATISTICS 0, ALTER details SET STATISTICS 0,
    ALTER title SET STATISTICS 0, ALTER units SET STATISTICS 0;
ALTER TABLE chunks ALTER text SET STATISTICS 0;
ALTER TABLE term_counts ALTER stem SET STATISTICS 0;

CALL allow('items', 'SELECT', 'reader');
CALL allow('items', 'INSERT', 'writer');
CALL allow('items', 'DELETE', 'writer');
CALL allow('links', 'SELECT', 'reader');
CALL allow('links', 'INSERT', 'writer');
CALL allow('chunks', 'SELECT', 'reader');
CALL allow('chunks', 'INSERT', 'writer');
CALL allow('totals', 'SELECT', 'reader');
CALL allow('term_counts', 'SELECT', 'reader');
