-- Overture's confidence in the place is too low, or it says that the place is shut for now.
ALTER TABLE listings ADD COLUMN may_have_closed INTEGER NOT NULL DEFAULT 0;

-- For finding the places that a server's members have vouched for.
CREATE INDEX visits_by_server ON visits (public_in) WHERE public_in IS NOT NULL;
CREATE INDEX wants_by_server ON wants (public_in) WHERE public_in IS NOT NULL;
CREATE INDEX sharing_by_server ON sharing (server_id) WHERE shared
