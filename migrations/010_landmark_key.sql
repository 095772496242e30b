-- The key's columns come first. In a WITHOUT ROWID table with any other order, SQLite 3.40's integrity check
-- reports NULLs that are not there.
ALTER TABLE landmarks RENAME TO old_landmarks;
CREATE TABLE landmarks (
    cell        TEXT NOT NULL,  -- its rounded coordinates, so that an import replaces what an earlier one said
    kind        TEXT NOT NULL,
    name        TEXT NOT NULL,
    other_names TEXT NOT NULL,  -- joined by ';'
    latitude    REAL NOT NULL,
    longitude   REAL NOT NULL,
    PRIMARY KEY (cell, kind, name)
) STRICT, WITHOUT ROWID;
INSERT INTO landmarks SELECT cell, kind, name, other_names, latitude, longitude FROM old_landmarks;
DROP TABLE old_landmarks
