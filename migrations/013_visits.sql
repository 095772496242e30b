-- Each meal is a row. What was a member's rating of a place becomes their first visit to it.
CREATE TABLE visits (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    place_id  INTEGER NOT NULL REFERENCES places,
    rated_at  TEXT    NOT NULL,  -- when they ate
    stars     REAL    NOT NULL CHECK (stars BETWEEN 1 AND 5),
    public_in INTEGER,  -- the server in whose channel the stars were typed
    dated     INTEGER NOT NULL DEFAULT 1,  -- 0: they named no day, and rated_at only orders their visits
    given_at  TEXT,  -- when they told the bot, if that was not when they ate
    pick_id   INTEGER REFERENCES picks ON DELETE SET NULL,  -- its attendees are who came
    latest    INTEGER NOT NULL DEFAULT 0,  -- of this member to this place. The triggers below keep it
    note      TEXT,
    PRIMARY KEY (member_id, place_id, rated_at)
) STRICT, WITHOUT ROWID;
INSERT INTO visits (member_id, place_id, rated_at, stars, public_in, latest, note)
SELECT member_id, place_id, rated_at, stars, public_in, 1, note FROM ratings;

-- A forecast reads this index alone, so earlier visits and notes cost it nothing.
CREATE INDEX latest_visits ON visits (member_id, rated_at, place_id, stars, public_in, latest) WHERE latest;
-- Counting all the visits to each place reads this one alone.
CREATE INDEX visits_by_place ON visits (place_id, member_id, rated_at, stars, public_in, dated, latest, pick_id);
-- Likewise for everyone's ratings of each place.
CREATE INDEX latest_by_place ON visits (place_id, member_id, rated_at, stars, dated, latest, pick_id) WHERE latest;
CREATE INDEX visits_by_pick ON visits (pick_id) WHERE pick_id IS NOT NULL;

CREATE INDEX visits_by_audience ON visits (member_id, public_in);

-- It grows with each change to the member's visits, so that a copy in memory can be checked.
ALTER TABLE members ADD COLUMN visits_revision INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER revise_on_insert AFTER INSERT ON visits BEGIN
    UPDATE members SET visits_revision = visits_revision + 1 WHERE id = NEW.member_id;
END;
CREATE TRIGGER revise_on_delete AFTER DELETE ON visits BEGIN
    UPDATE members SET visits_revision = visits_revision + 1 WHERE id = OLD.member_id;
END;

CREATE TRIGGER mark_latest_on_insert AFTER INSERT ON visits WHEN NEW.rated_at = (
    SELECT max(rated_at) FROM visits WHERE member_id = NEW.member_id AND place_id = NEW.place_id
) BEGIN
    UPDATE visits SET latest = rated_at = NEW.rated_at WHERE (member_id, place_id, rated_at) IN (
        SELECT member_id, place_id, rated_at FROM visits
        WHERE member_id = NEW.member_id AND place_id = NEW.place_id ORDER BY rated_at DESC LIMIT 2);
END;
CREATE TRIGGER mark_latest_on_delete AFTER DELETE ON visits WHEN OLD.latest BEGIN
    UPDATE visits SET latest = 1 WHERE member_id = OLD.member_id AND place_id = OLD.place_id AND rated_at = (
        SELECT max(rated_at) FROM visits WHERE member_id = OLD.member_id AND place_id = OLD.place_id);
END;

-- A member's rating of a place is that of their latest visit, with the last note that they wrote there.
DROP TABLE ratings;
CREATE VIEW ratings AS
SELECT member_id, place_id, stars, rated_at, public_in, (
    SELECT note FROM visits AS noted
    WHERE noted.member_id = visits.member_id AND noted.place_id = visits.place_id AND note IS NOT NULL
    ORDER BY rated_at DESC
) AS note
FROM visits WHERE latest;

-- The model learns from a member's last visit that is private nowhere, whatever they said later in private.
DROP VIEW training_ratings;
CREATE VIEW training_ratings AS
SELECT member_id, place_id, stars, max(rated_at) AS rated_at FROM visits
WHERE public_in IS NOT NULL OR (SELECT min(shared) FROM sharing WHERE sharing.member_id = visits.member_id)
GROUP BY member_id, place_id;

-- A line for the writer's friends.
CREATE TABLE tips (
    member_id  INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    place_id   INTEGER NOT NULL REFERENCES places,
    words      TEXT    NOT NULL,
    written_at TEXT    NOT NULL,
    server_id  INTEGER,  -- where it was written, and the only server that shows it. NULL for a direct message
    public_in  INTEGER,  -- that server again, if it was typed in a channel
    PRIMARY KEY (member_id, place_id)
) STRICT, WITHOUT ROWID
