"""The duplicate index's tables. All of it derives from stored crashes. A key is stored as its 64-bit hash."""

from sqlalchemy import BigInteger, Column, Integer, Table, Text

from bot.store.schema import metadata

reports = Table(
    "index_reports",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("version", Integer, nullable=False),
    Column("features", Text, nullable=False),
    # The hashes that this report added to the other two tables, so that any later version can take them out.
    Column("entries", Text, nullable=False),
)

counts = Table(
    "index_counts",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("reports", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# In the order of its primary key, one key's reports lie together from oldest to newest.
postings = Table(
    "index_postings",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("moment", BigInteger, primary_key=True, autoincrement=False),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)
