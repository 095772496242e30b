ALTER TABLE picks ADD COLUMN days TEXT NOT NULL DEFAULT '[]';  -- JSON: the times that were put to the vote

ALTER TABLE attendees ADD COLUMN budget_lifted INTEGER NOT NULL DEFAULT 0;     -- for this outing
ALTER TABLE attendees ADD COLUMN can_make      TEXT    NOT NULL DEFAULT '[]';  -- JSON: positions in picks.days
ALTER TABLE attendees ADD COLUMN booked_for    TEXT;                           -- the time of their booking

-- The place that it tells of, where that is not the winner.
ALTER TABLE notices ADD COLUMN place_id INTEGER REFERENCES places
