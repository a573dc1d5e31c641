"""A proxy on loopback that can lose or damage the server's answers."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.harness.processes import request


class BadLine(ThreadingHTTPServer):
    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.url = upstream, f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.faults = {}
        """For a method and a path's last word, what to do to the next bodies. None hangs up."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        line, sent = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        kind = f"{self.command} {self.path.partition('?')[0].rpartition('/')[2]}"
        line.requests.append(kind)
        answer = request(
            self.command, line.upstream + self.path, headers=dict(self.headers), content=sent
        )
        fault = line.faults[kind].pop(0) if line.faults.get(kind) else bytes
        if fault is not None:
            self.send_response_only(answer.status_code)
            for header in answer.headers.items():
                self.send_header(*header)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(fault(answer.content))

    do_GET = do_POST = do_PUT = relay
