"""A real nginx, in front of a server of the test's."""

import contextlib
import re
import shutil
import socket
import subprocess
import time

import pytest

from tests.postgres import free_port
from tests.servers import ROOT

needs_nginx = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


@contextlib.contextmanager
def nginx(folder, *upstreams, port=None, instead=None):
    """The documented site, on loopback ports and with a certificate of its own. `instead` replaces its headers."""
    port, subject = port or free_port(), ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    keys = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *keys], check=True, capture_output=True
    )
    site = (ROOT / "deploy/nginx.conf").read_text()
    site = site.replace("server 127.0.0.1:8000;", "".join(f"server 127.0.0.1:{one};" for one in upstreams))
    if instead is not None:
        site = site.replace("http://trash-jdr", f"http://127.0.0.1:{upstreams[0]}")  # which is then the Host
        site = re.sub(r"(\s*proxy_set_header .*)+", lambda _headers: instead, site)
    places = {"/etc/letsencrypt/live/trash.example.org": folder, "/var/log/nginx": folder}
    for public, local in {80: free_port(), 443: port}.items():
        places[f"listen {public}"] = f"listen 127.0.0.1:{local}"
        places[f"listen [::]:{public}"] = f"listen [::1]:{local}" if has_ipv6() else "#"
    for old, new in places.items():
        site = site.replace(old, str(new))
    temporary = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {temporary} {site} }}"
    )
    with subprocess.Popen(["nginx", "-e", folder / "start.log", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None
                time.sleep(0.05)
            yield f"https://localhost:{port}"
        finally:
            process.terminate()
