"""Just enough of an MCP client to shake hands and call tools over stdio."""

import itertools
import json
import subprocess
import threading
from contextlib import contextmanager

SESSION_SECONDS = 120


class Client:
    def __init__(self, server):
        self.server = server
        self.ids = itertools.count(1)
        client_info = {"name": "release-check", "version": "1"}
        greeting = self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client_info)
        self.server_name = greeting["serverInfo"]["name"]
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)

    def request(self, method, **params):
        request_id = next(self.ids)
        self.send(id=request_id, method=method, params=params)
        for message in map(json.loads, self.server.stdout):
            if message.get("id") == request_id:
                assert "result" in message, message
                return message["result"]
        raise AssertionError(f"the server did not answer {method}")

    def call(self, tool, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        return json.loads(result["content"][0]["text"])


@contextmanager
def connect(command, environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, encoding="utf-8", **pipes) as server:
        watchdog = threading.Timer(SESSION_SECONDS, server.kill)
        watchdog.start()
        try:
            yield Client(server)
        finally:
            server.stdin.close()
            server.wait()
            watchdog.cancel()
    assert server.returncode == 0, f"the server ended with {server.returncode} when its input closed"
