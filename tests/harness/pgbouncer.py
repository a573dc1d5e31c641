"""PgBouncer in transaction mode, on loopback, in front of a cluster."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.harness.processes import free_port, wait_until

BINARY = shutil.which("pgbouncer", path=f"{os.environ.get('PATH', '')}:/usr/sbin")

# By round robin, one transaction seldom gets the session of the one before.
CONFIG = """
[databases]
* = host=127.0.0.1 port={postgres} user=turnpost

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


@contextmanager
def in_front_of(cluster):
    """Gives its port."""
    port = free_port()
    config = cluster.folder / f"pgbouncer-{port}.ini"
    config.write_text(CONFIG.format(postgres=cluster.port, port=port))
    user = "nobody" if os.geteuid() == 0 else None

    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([BINARY, "--quiet", config], user=user) as process:
        try:
            wait_until(listens)
            yield port
        finally:
            process.kill()
