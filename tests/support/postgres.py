"""A private Postgres server on loopback, from the machine's own binaries."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from tests.support.ports import free_port
from tests.support.processes import wait_until


def binaries():
    """The folder that holds initdb, or None."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


def run_unprivileged(command, folder, start=subprocess.run, **options):
    """Postgres and PgBouncer refuse to run as root."""
    if os.geteuid() == 0:
        shutil.chown(folder, "nobody")
        options["user"] = "nobody"
    return start(command, cwd=folder, **options)


class Postgres:
    def __init__(self, *, fsync=False, parent=None):
        self.folder = Path(tempfile.mkdtemp(prefix="agent-runtime-pg-", dir=parent))
        self.port = free_port()
        self._settings = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections=300 -c fsync={fsync}"
        if not fsync:  # Tests make and drop hundreds of databases.
            self._settings += " -c shared_buffers=32MB -c wal_level=minimal -c max_wal_senders=0"

    def __enter__(self):
        self._run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.stop()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", self._settings)

    def stop(self):
        """As abrupt as a crash of the server."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"d{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop_database(self, url):
        self.execute(f"DROP DATABASE IF EXISTS {url.rpartition('/')[2]} WITH (FORCE)")

    def execute(self, sql, url=None):
        import psycopg

        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *arguments):
        command = [binaries() / program, "-D", self.folder / "data", *arguments]
        done = run_unprivileged(command, self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def pgbouncer_binary():
    return shutil.which("pgbouncer", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")


@contextmanager
def pgbouncer(server, url):
    """The URL of the same database through PgBouncer in transaction mode, with two connections for all clients."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="agent-runtime-pgbouncer-") as folder:
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={server.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
            "server_reset_query_always = 1\n"  # So that any state kept in a session is lost at once.
        )
        command = [pgbouncer_binary(), "-q", "pgbouncer.ini"]
        process = run_unprivileged(command, folder, subprocess.Popen)
        try:
            wait_until(lambda: _listens(port))
            yield url.replace(f":{server.port}/", f":{port}/")
        finally:
            process.kill()
            process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
