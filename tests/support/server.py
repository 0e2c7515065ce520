"""A web server on loopback, to stand in for a package index or a model hub."""

import contextlib
import http.server
import threading
import urllib.parse


@contextlib.contextmanager
def serving(lookup):
    """`lookup(path)` gives `(body, headers)`, or `None` for a 404."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            page = lookup(urllib.parse.unquote(self.path.partition("?")[0]))
            body, headers = page or (b"", {"X-Error-Code": "RepoNotFound"})
            self.send_response(200 if page else 404)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            return body

        def do_GET(self):
            with contextlib.suppress(ConnectionError):  # a client may want only the start
                self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
