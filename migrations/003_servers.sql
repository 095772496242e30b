CREATE TABLE areas (
    server_id INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    latitude  REAL NOT NULL,
    longitude REAL NOT NULL,
    radius_km REAL NOT NULL
) STRICT;

-- What one server knows better than the sources. NULL leaves the sources' word.
CREATE TABLE corrections (
    server_id   INTEGER NOT NULL,
    place_id    INTEGER NOT NULL REFERENCES places,
    price       INTEGER CHECK (price BETWEEN 1 AND 4),
    diets       TEXT    NOT NULL DEFAULT '{}',  -- JSON: whether it serves each diet
    closed      INTEGER,
    merged_into INTEGER REFERENCES places,
    PRIMARY KEY (server_id, place_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE picks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id    INTEGER NOT NULL,
    channel_id   INTEGER NOT NULL,
    message_id   INTEGER,
    organiser_id INTEGER REFERENCES members ON DELETE SET NULL,
    meal_at      TEXT    NOT NULL,
    cuisine      TEXT,
    price        INTEGER,
    within_km    REAL,
    stage        TEXT    NOT NULL,
    shown_stage  TEXT,  -- the last stage that reached the channel
    due_at       TEXT,  -- when the stage ends by itself
    widened      INTEGER NOT NULL DEFAULT 0,
    repeats      INTEGER NOT NULL DEFAULT 0,
    place_id     INTEGER REFERENCES places
) STRICT;
CREATE INDEX picks_under_way ON picks (due_at) WHERE due_at IS NOT NULL OR shown_stage IS NOT stage;

CREATE TABLE attendees (
    pick_id   INTEGER NOT NULL REFERENCES picks ON DELETE CASCADE,
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    standing  TEXT    NOT NULL CHECK (standing IN ('invited', 'going', 'left')),
    vetoed    INTEGER NOT NULL DEFAULT 0,  -- that they did, and never what
    best      REAL,  -- their highest forecast among the candidates
    expected  REAL,  -- their forecast for the place that won
    UNIQUE (pick_id, member_id)
) STRICT;
CREATE INDEX attendees_by_member ON attendees (member_id);

CREATE TABLE options (
    pick_id  INTEGER NOT NULL REFERENCES picks ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    place_id INTEGER NOT NULL REFERENCES places,
    struck   INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (pick_id, place_id)
) STRICT;

CREATE TABLE approvals (
    pick_id   INTEGER NOT NULL,
    member_id INTEGER NOT NULL,
    place_id  INTEGER NOT NULL,
    PRIMARY KEY (pick_id, member_id, place_id),
    FOREIGN KEY (pick_id, member_id) REFERENCES attendees (pick_id, member_id) ON DELETE CASCADE,
    FOREIGN KEY (pick_id, place_id) REFERENCES options ON DELETE CASCADE
) STRICT, WITHOUT ROWID
