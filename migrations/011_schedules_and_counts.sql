-- A schedule is now the parts of a recurrence rule, with an interval that runs from a first day. Three days
-- before the next meal keeps a fortnightly one in step, in any time zone.
UPDATE repeats SET schedule = json_set(
    json_remove(schedule, '$.fortnightly'),
    '$.interval', iif(json_extract(schedule, '$.fortnightly'), 2, 1),
    '$.start', date(meal_at, '-3 days'));
UPDATE drafts SET content = replace(content, '"fortnightly":true', '"interval":2')
WHERE content LIKE 'picks.go_on:%';

ALTER TABLE repeats ADD COLUMN status       TEXT NOT NULL DEFAULT 'running';  -- or paused, stopped, finished
ALTER TABLE repeats ADD COLUMN last_meal_at TEXT;  -- the latest that it posted a pick for
UPDATE repeats SET
    status = iif(opens_at IS NULL, 'paused', 'running'),
    last_meal_at = (SELECT max(meal_at) FROM picks WHERE repeat_id = repeats.id AND meal_at < repeats.meal_at);

-- A count that changes as someone leaves or is forgotten would show their vote. So a closed vote keeps the
-- counts that it closed with, and an open one stops showing counts.
ALTER TABLE options ADD COLUMN votes       INTEGER;  -- at the close. NULL before it, or if they were hidden
ALTER TABLE picks ADD COLUMN counts_hidden INTEGER NOT NULL DEFAULT 0;
UPDATE options SET votes = (
    SELECT count(*) FROM approvals JOIN attendees USING (pick_id, member_id)
    WHERE (approvals.pick_id, approvals.place_id) = (options.pick_id, options.place_id) AND expected IS NOT NULL
) WHERE pick_id IN (SELECT id FROM picks WHERE place_id IS NOT NULL);

CREATE TRIGGER hide_counts_on_erasure BEFORE DELETE ON members BEGIN
    UPDATE picks SET counts_hidden = 1
    WHERE id IN (SELECT pick_id FROM attendees WHERE member_id = OLD.id AND standing = 'going')
        AND EXISTS (SELECT 1 FROM approvals WHERE pick_id = picks.id);
END
