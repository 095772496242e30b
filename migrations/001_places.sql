-- Our own key for a restaurant. Keys are never reused, since models and members' ratings refer to them.
CREATE TABLE places (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER  -- set on a member's addition, which only that server sees
) STRICT;

-- What each source says of a place. A place in two sources has two listings.
CREATE TABLE listings (
    place_id   INTEGER NOT NULL REFERENCES places,
    source     TEXT    NOT NULL,
    outside_id TEXT,  -- NULL once the source has given the id to another restaurant
    name       TEXT    NOT NULL,
    cuisines   TEXT    NOT NULL,  -- this and the other lists are joined by ';'
    features   TEXT    NOT NULL,
    address    TEXT,
    city       TEXT,
    latitude   REAL,
    longitude  REAL,
    price      INTEGER CHECK (price BETWEEN 1 AND 4),
    hours      TEXT,
    serves     TEXT    NOT NULL,
    lacks      TEXT    NOT NULL,
    closed     INTEGER NOT NULL,
    dropped    INTEGER NOT NULL DEFAULT 0,  -- the source's latest import no longer has it
    as_of      TEXT,  -- the date of the data, where the source tells
    PRIMARY KEY (place_id, source),
    UNIQUE (source, outside_id)
) STRICT;

-- One row for each source. Committing it is what makes an import's corpus folder live.
CREATE TABLE imports (
    source   TEXT    PRIMARY KEY,
    corpus   TEXT,  -- a folder under corpus/, or NULL for a source with no ratings
    revision INTEGER NOT NULL  -- above every earlier one, so that a running bot sees the change
) STRICT;
