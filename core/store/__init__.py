"""All SQL. Each module reads and writes one family of tables through a `Database`."""
