"""Picks: a group's choice of where to eat.

`state` and `schedule` hold the values, `stages` is the state machine, `timing` sets its deadlines, and
`shortlists` fills a ballot. `organising`, `attending`, `voting`, `booking` and `repeating` are what members
do. The SQL is in `core.store`.
"""
