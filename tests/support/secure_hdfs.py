"""A real HDFS with Kerberos, TLS and a standby NameNode, and MIT's KDC for it, on loopback."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import cluster, tools

REALM = "JARFERRY.TEST"
_STORE_PASSWORD = "for-tests-only"


@dataclass(frozen=True)
class SecureHdfs:
    standby: str
    active: str
    certificate: Path
    # With the ticket of the user "hdfs", who may write anywhere.
    environment: dict[str, str]

    def get(self, path_and_query: str) -> bytes:
        """Asks the active NameNode through the curl command."""
        options = ["-sSfL", "--negotiate", "-u", ":", "--cacert", self.certificate]
        url = f"{self.active}/webhdfs/v1{path_and_query}"
        return subprocess.check_output(["curl", *options, url], env=os.environ | self.environment)


def _start_kdc(folder: Path, stack: ExitStack) -> dict[str, str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    (folder / "krb5.conf").write_text(f"""[libdefaults]
        default_realm = {REALM}
        udp_preference_limit = 1
        dns_lookup_kdc = false
        dns_lookup_realm = false
        dns_canonicalize_hostname = false
        qualify_shortname = ""
        rdns = false
        \n[realms]
        {REALM} = {{
            kdc = {address}
            kdc_listen = ""
            kdc_tcp_listen = {address}
            database_name = {folder}/principals
            key_stash_file = {folder}/stash
        }}
        \n[logging]
        kdc = FILE:{folder}/kdc.log
    """)
    own = {"KRB5_CONFIG": f"{folder}/krb5.conf", "KRB5CCNAME": f"{folder}/tickets", "no_proxy": "*"}
    environment = tools.java_environment(**own, KRB5_KDC_PROFILE=own["KRB5_CONFIG"])
    tools.run("/usr/sbin/kdb5_util", "create", "-s", "-P", _STORE_PASSWORD, env=environment)
    for name in ("hdfs/localhost", "HTTP/localhost"):
        for query in (f"addprinc -randkey {name}", f"ktadd -k {folder}/keytab {name}"):
            tools.run("/usr/sbin/kadmin.local", "-q", query, env=environment)
    kdc = stack.enter_context(subprocess.Popen(["/usr/sbin/krb5kdc", "-n"], env=environment))
    stack.callback(kdc.kill)
    login = ["kinit", "-kt", f"{folder}/keytab", "hdfs/localhost"]
    for _ in range(300):
        if subprocess.run(login, env=environment, check=False).returncode == 0:
            return own
        time.sleep(0.1)
    raise RuntimeError("the KDC did not start")


def _write_site(file: Path, settings: dict[str, object]) -> None:
    rows = (f"<property><name>{k}</name><value>{v}</value></property>" for k, v in settings.items())
    file.write_text(f"<configuration>{''.join(rows)}</configuration>")


def _write_settings(folder: Path) -> None:
    key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "key.pem", "-out", "certificate.pem"]
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    tools.run("openssl", "req", "-x509", *key, *name, cwd=folder)
    parts = ["-inkey", "key.pem", "-in", "certificate.pem", "-passout", f"pass:{_STORE_PASSWORD}"]
    tools.run("openssl", "pkcs12", "-export", *parts, "-out", "keys.p12", cwd=folder)
    store = {"location": folder / "keys.p12", "password": _STORE_PASSWORD, "type": "pkcs12"}
    _write_site(
        folder / "ssl-server.xml", {f"ssl.server.keystore.{k}": v for k, v in store.items()}
    )

    settings: dict[str, object] = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.filter.initializers": "org.apache.hadoop.hdfs.web.AuthFilterInitializer",
        "dfs.block.access.token.enable": "true",
        "dfs.data.transfer.protection": "authentication",
        "dfs.http.policy": "HTTPS_ONLY",
        "dfs.namenode.https-address": "localhost:0",
        "dfs.datanode.https.address": "localhost:0",
        "dfs.datanode.hostname": "localhost",
        "dfs.replication": 1,
        "dfs.heartbeat.interval": 1,
    }
    settings |= {f"dfs.namenode.{kind}-bind-host": "127.0.0.1" for kind in ("rpc", "http", "https")}
    for prefix in ("dfs.namenode", "dfs.datanode"):
        settings[f"{prefix}.kerberos.principal"] = f"hdfs/localhost@{REALM}"
        settings[f"{prefix}.keytab.file"] = folder / "keytab"
    for prefix in ("dfs.web", "hadoop.http"):
        settings[f"{prefix}.authentication.kerberos.principal"] = f"HTTP/localhost@{REALM}"
        settings[f"{prefix}.authentication.kerberos.keytab"] = folder / "keytab"
    _write_site(folder / "secure-site.xml", settings)


@contextmanager
def running(folder: Path) -> Iterator[SecureHdfs]:
    with ExitStack() as stack:
        environment = _start_kdc(folder, stack)
        _write_settings(folder)
        kerberos = f"-Djava.security.krb5.conf={environment['KRB5_CONFIG']}"
        stack.enter_context(cluster.daemons("SecureHdfs.java", folder, kerberos))
        standby, active = (f"https://localhost:{p}" for p in (folder / "ports").read_text().split())
        yield SecureHdfs(standby, active, folder / "certificate.pem", environment)
