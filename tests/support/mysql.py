"""A private MariaDB or MySQL server on loopback, from the machine's own binaries."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from tests.support.ports import free_port
from tests.support.postgres import run_unprivileged
from tests.support.processes import wait_until


def binary():
    """The first server on the PATH, or None."""
    path = f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin"
    return shutil.which("mysqld", path=path) or shutil.which("mariadbd", path=path)


class MySQL:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="agent-runtime-mysql-"))
        self.port = free_port()
        self.is_mariadb = "MariaDB" in subprocess.check_output([binary(), "--no-defaults", "--version"], text=True)
        self._command = [
            binary(),
            "--no-defaults",
            f"--datadir={self.folder / 'data'}",
            f"--log-error={self.folder / 'log.err'}",
            f"--socket={self.folder / 'socket'}",
            f"--secure-file-priv={self.folder}",
            "--innodb-buffer-pool-size=16M",
            "--innodb-flush-log-at-trx-commit=0",
            "--loose-innodb-log-file-size=4M",
            "--loose-mysqlx=OFF",
            "--performance-schema=OFF",
            "--skip-log-bin",
        ]

    def __enter__(self):
        self._make_system_tables()
        command = [*self._command, "--bind-address=127.0.0.1", f"--port={self.port}"]
        self._process = run_unprivileged(command, self.folder, subprocess.Popen, stderr=subprocess.DEVNULL)
        try:
            wait_until(self._answers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def new_database(self):
        name = f"d{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return f"mysql+pymysql://root@127.0.0.1:{self.port}/{name}"

    def execute(self, sql, url=""):
        import pymysql

        database = url.rpartition("/")[2] or None
        with pymysql.connect(host="127.0.0.1", port=self.port, user="root", database=database, autocommit=True) as db:
            cursor = db.cursor()
            cursor.execute(sql)
            return list(cursor.fetchall())

    def _make_system_tables(self):
        if not self.is_mariadb:
            run_unprivileged([*self._command, "--initialize-insecure"], self.folder, check=True)
            return
        # As mariadb-install-db would. That script needs a package that also starts a system service.
        share = Path(binary()).resolve().parents[1] / "share"
        script = "CREATE DATABASE mysql;\nUSE mysql;\nSET @auth_root_socket = NULL;\n"
        for name in ("system_tables", "system_tables_data"):
            script += next(share.glob(f"m*/m*_{name}.sql")).read_text()
        run_unprivileged(["mkdir", "data"], self.folder, check=True)
        done = run_unprivileged(
            [*self._command, "--bootstrap"], self.folder, input=script, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr + (self.folder / "log.err").read_text()

    def _answers(self):
        import pymysql

        assert self._process.poll() is None, (self.folder / "log.err").read_text()
        try:
            return self.execute("SELECT 1")
        except pymysql.OperationalError:
            return False
