-- What a member's next line in a channel may refer to. A row lasts a day.
CREATE TABLE conversations (
    member_id  INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    kind       TEXT    NOT NULL,  -- list, place, question or undo
    content    TEXT    NOT NULL,  -- JSON
    private    INTEGER NOT NULL,  -- the channel did not see it
    made_at    TEXT    NOT NULL,
    PRIMARY KEY (member_id, channel_id, kind)
) STRICT;
CREATE INDEX conversations_by_channel ON conversations (channel_id, kind)
