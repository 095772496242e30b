"""Picks: a group's choice of where to eat.

`state` and `schedule` hold the values, `stages` is the state machine, and `shortlists` fills a ballot.
`organising`, `attending`, `voting` and `repeating` are what members do. The SQL is in `core.store`.
"""
