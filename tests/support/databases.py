"""Looking into a database from outside the product."""

from pathlib import Path

from sqlalchemy import NullPool, create_engine, inspect, text


def engine_for(db):
    return create_engine(
        db.replace("postgresql:", "postgresql+psycopg:") if "://" in db else f"sqlite:///{db}", poolclass=NullPool
    )


def cells(db, but=()):
    """Every stored value, as it lies in the tables, but for those whose names begin so."""
    with engine_for(db).connect() as connection:
        tables = [name for name in inspect(connection).get_table_names() if not name.startswith(but)]
        return [cell for table in tables for row in connection.execute(text(f"SELECT * FROM {table}")) for cell in row]


def stored_bytes(db):
    return sum(len(cell) if isinstance(cell, bytes | str) else 8 for cell in cells(db))


def readable(db):
    """All that can be read out of the tables, with payloads decompressed."""
    from agent_runtime.checkpointers.db.compression import decompress

    return b"\n".join(decompress(cell) or cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells(db))


def disk_bytes(db):
    if "://" not in db:
        return sum(path.stat().st_size for path in Path(db).parent.glob(f"{Path(db).name}*"))
    with engine_for(db).connect() as connection:
        return int(connection.scalar(text("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")))
