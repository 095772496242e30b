-- Ids of people, servers, channels and messages are Discord's. Times are ISO 8601 in UTC.
-- Everything held on a person hangs from their row here, and goes when it goes.
CREATE TABLE members (
    id        INTEGER PRIMARY KEY,
    joined_at TEXT NOT NULL,
    diets     TEXT NOT NULL DEFAULT '[]',  -- JSON, as is cuisines
    budget    INTEGER CHECK (budget BETWEEN 1 AND 4),
    cuisines  TEXT NOT NULL DEFAULT '[]',
    within_km REAL,
    yelp_id   TEXT UNIQUE
) STRICT;

CREATE TABLE ratings (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    place_id  INTEGER NOT NULL REFERENCES places,
    stars     REAL    NOT NULL CHECK (stars BETWEEN 1 AND 5),
    note      TEXT,
    rated_at  TEXT    NOT NULL,
    PRIMARY KEY (member_id, place_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX ratings_by_place ON ratings (place_id);

CREATE TABLE blocks (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    place_id  INTEGER NOT NULL REFERENCES places,
    PRIMARY KEY (member_id, place_id)
) STRICT, WITHOUT ROWID;

-- One person's consent to be another's friend. Alone it is a request.
CREATE TABLE offers (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    friend_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (member_id, friend_id),
    CHECK (member_id != friend_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX offers_by_friend ON offers (friend_id);

CREATE VIEW friendships AS
SELECT mine.member_id, mine.friend_id
FROM offers AS mine
JOIN offers AS theirs ON (theirs.member_id, theirs.friend_id) = (mine.friend_id, mine.member_id);

-- Who has pressed a circle's button.
CREATE TABLE circles (
    circle    TEXT    NOT NULL,
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    joined_at TEXT    NOT NULL,
    UNIQUE (circle, member_id)
) STRICT;

-- What a button will do, where that is private or too long to put in the button itself.
CREATE TABLE drafts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    content   TEXT    NOT NULL,
    made_at   TEXT    NOT NULL
) STRICT;
CREATE INDEX drafts_by_member ON drafts (member_id);

-- The host's own bookkeeping, as JSON.
CREATE TABLE memos (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT
