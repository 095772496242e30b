"""The store's schema: numbered .sql files, applied in order by `core.store.database`."""
