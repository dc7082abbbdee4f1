"""Remote caches, against real servers. Usage: remote_test.py BAKER [CLASS[.test_NAME]...]"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from studio import BACKENDS, BAKER, COMPILES, Case, is_listening, main_in_namespace, wait_until

NGINX = """daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp;
  fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {
    listen 127.0.0.1:8088; root data; dav_methods PUT; create_full_put_path on;
    location /locked { limit_except GET { auth_basic cache; auth_basic_user_file users; } }
  }
}"""


class Nginx(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.root / "data").mkdir()
        (cls.root / "users").write_text("ci:{PLAIN}pass word\n")
        (cls.root / "nginx.conf").write_text(NGINX)
        cls.keep_running(subprocess.Popen(["nginx", "-p", cls.root, "-c", "nginx.conf", "-e", "error.log"]))
        wait_until(lambda: is_listening(8088))

    def setUp(self):
        self.name = self.id().rsplit(".")[-1]
        self.url = f"http://127.0.0.1:8088/{self.name}"
        self.writer, self.reader = self.studio(), self.studio()
        self.reads = ["--remote", self.url, "--trust", self.writer.key]

    def stored(self, suffix=""):
        return sorted((self.root / "data" / (self.name + suffix) / "v1/cache").glob("*"))

    def test_another_checkout_compiles_nothing(self):
        self.assert_counts(self.writer.publish("--remote", self.url), compiled=COMPILES, uploaded=COMPILES)
        source = self.reader.folder / "mesh.frag"
        source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
        baked = self.reader.bake(*self.reads, LC_ALL="tr_TR.UTF-8", USER="other", TZ="Asia/Tokyo")
        self.assert_counts(baked, compiled=0, remote_hits=COMPILES, uploaded=0)
        self.assertEqual(self.reader.outputs(), self.writer.outputs())
        self.assert_counts(self.studio().bake(*self.reads, "--no-cache"), compiled=0)

    def test_another_checkout_translates_nothing(self):
        for studio in self.writer, self.reader:
            studio.edit("baker.yaml", "shaders:", BACKENDS + "shaders:")
        published = self.writer.publish("--remote", self.url)
        self.assert_counts(published, compiled=COMPILES, translated=2 * COMPILES, uploaded=3 * COMPILES)
        self.assert_counts(self.reader.bake(*self.reads), compiled=0, translated=0, remote_hits=3 * COMPILES)
        self.assertEqual(self.reader.outputs(), self.writer.outputs())

    def test_what_was_baked_before_is_uploaded_once(self):
        self.writer.bake()
        self.assert_counts(self.writer.publish("--remote", self.url), compiled=0, uploaded=COMPILES)
        shutil.rmtree(self.writer.folder / "out")
        self.assert_counts(self.writer.publish("--remote", self.url), uploaded=0)

    def test_an_upload_that_failed_is_made_by_the_next_bake(self):
        blocked = self.root / "data" / self.name
        blocked.write_text("a file where nginx needs a folder")
        self.assertEqual(self.writer.publish("--remote", self.url)["uploaded"], 0)
        blocked.unlink()
        self.assert_counts(self.writer.publish("--remote", self.url), written=0, uploaded=COMPILES)

    def test_bad_entries_are_counted_misses_and_are_replaced(self):
        self.writer.publish("--remote", self.url)
        flipped, cut, replayed, original, emptied, *_ = self.stored()
        damaged = bytearray(flipped.read_bytes())
        damaged[-20] ^= 1
        flipped.write_bytes(damaged)
        cut.write_bytes(cut.read_bytes()[:-1])
        replayed.write_bytes(original.read_bytes())
        emptied.write_bytes(b"")
        baked = self.reader.publish(*self.reads)
        self.assert_counts(
            baked, warnings=1, remote_refused=4, compiled=4, remote_hits=COMPILES - 4, uploaded=4
        )
        self.assertTrue(self.reader.is_right())
        self.assert_counts(self.studio().bake(*self.reads, "--trust", self.reader.key), compiled=0)

    def test_a_stranger_is_not_believed(self):
        self.writer.publish("--remote", self.url)
        baked = self.reader.bake("--remote", "read-only=" + self.url, "--allow-unsigned")
        self.assert_counts(baked, warnings=1, remote_hits=0, remote_refused=COMPILES, uploaded=0)
        self.assertIn("not trusted, " + self.writer.key.split(":")[1], baked["said"][0])

    def test_unsigned_entries_need_the_flag(self):
        self.assert_counts(self.writer.bake("--remote", self.url), warnings=1, uploaded=0)
        self.assert_counts(self.writer.bake("--remote", self.url, "--allow-unsigned"), uploaded=COMPILES)
        self.assert_counts(self.studio().bake("--remote", "read-only=" + self.url), warnings=1, remote_hits=0)
        self.assert_counts(self.reader.bake("--remote", self.url, "--allow-unsigned"), compiled=0)
        self.assert_counts(self.reader.bake(), compiled=COMPILES)

    def test_dropping_a_key_stops_the_use_of_what_it_brought(self):
        self.writer.publish("--remote", self.url)
        self.reader.write_settings({"trusted_keys": [self.writer.key], "remotes": [self.url]})
        self.assert_counts(self.reader.bake(), compiled=0)
        self.reader.write_settings({"trusted_keys": [self.writer.key]})
        self.assert_counts(self.reader.bake(), compiled=0)
        self.reader.write_settings({})
        self.assert_counts(self.reader.bake(), compiled=COMPILES)
        self.assertEqual(self.reader.run("cache", "verify").returncode, 0)

    def test_debug_builds_stay_at_home_unless_asked(self):
        for option in ["debug: true", "optimize: none"]:
            (self.writer.folder / "baker.yaml").write_text(
                option + "\n" + (self.reader.folder / "baker.yaml").read_text()
            )
            self.assert_counts(self.writer.publish("--remote", self.url), uploaded=0)
            self.assertIn(b"trade_secret", self.writer.outputs()[Path("mesh.frag/0.spv")])
        self.assertEqual(self.stored(), [])
        self.assert_counts(self.writer.publish("--remote", self.url, "--share-debug"), uploaded=COMPILES)

    def test_warnings_come_along_with_their_lines(self):
        for studio in self.writer, self.reader:
            studio.edit(
                "mesh.frag", "  colour = trade", "#extension GL_EXT_no_such_thing : enable\n  colour = trade"
            )
        theirs = self.writer.publish("--remote", self.url)
        ours = self.reader.bake(*self.reads)
        self.assertEqual((ours["compiled"], ours["said"]), (0, theirs["said"]))
        self.assertEqual(len(ours["diagnostics"]), 2)

    def test_tiers_are_asked_in_order_and_fill_the_nearer(self):
        self.writer.publish("--remote", self.url)
        near = ["--remote", self.url + "-near", "--trust", self.writer.key]
        baked = self.reader.bake(
            "--remote", f"read-only={self.url}-closed", *near, "--remote", "read-only=" + self.url
        )
        self.assert_counts(baked, compiled=0, uploaded=COMPILES)
        self.assertEqual(self.stored("-closed"), [])
        self.assert_counts(self.studio().bake(*near), compiled=0)

    def test_a_password_comes_from_the_environment_and_is_never_printed(self):
        url = "http://127.0.0.1:8088/locked"
        baked = self.writer.publish("--remote", url, BAKER_REMOTE_USER="ci", BAKER_REMOTE_SECRET="wrong word")
        self.assert_counts(baked, warnings=1, uploaded=0)
        self.assertIn("takes no uploads (it answers with status 401; check its secret)", baked["said"][0])
        self.assert_counts(
            self.reader.publish("--remote", url, BAKER_REMOTE_USER="ci", BAKER_REMOTE_SECRET="pass word"),
            uploaded=COMPILES,
        )
        secret_key = (self.reader.folder / "studio.key").read_text().strip()
        for flags in [
            ["--remote", "http://ci:pass word@127.0.0.1:8088"],
            ["--trust", "studio.key"],
            ["--signing-key", secret_key],
        ]:
            refused = self.reader.run("bake", "-o", "out", *flags)
            self.assertEqual(refused.returncode, 2)
            self.assertFalse("pass word" in refused.stderr or secret_key[-20:] in refused.stderr)

    def test_shards_on_two_machines_leave_nothing_to_compile(self):
        self.assert_counts(
            self.writer.publish("--remote", self.url, "--shard", "0/2"), compiled=COMPILES // 2
        )
        self.assert_counts(
            self.reader.publish("--remote", self.url, "--shard", "1/2"), compiled=COMPILES // 2
        )
        last = self.studio()
        self.assert_counts(last.bake(*self.reads, "--trust", self.reader.key), compiled=0)
        self.assertTrue(last.is_right())

    def test_glslc_shares_by_the_settings(self):
        call = ["glslc", "-O", "-DLIT=1", "-DGAIN=1", "-DTWIN=0", "mesh.frag"]
        self.writer.write_settings({"signing_key": "../../studio.key", "remotes": [self.url]})
        self.assertEqual(self.writer.run(*call).stderr, "")
        self.assertEqual(len(self.stored()), 1)
        self.reader.write_settings({"trusted_keys": [self.writer.key], "remotes": [self.url]})
        self.assertEqual(self.reader.run(*call).stderr, "")
        self.reader.write_settings({"remotes": [{"url": self.url, "read_only": True}]})
        self.assertIn("not trusted", self.reader.run(*call).stderr)


class Daemon(Case):
    WRITE, READ = "the-token-of-a-writer", "the-token-of-a-reader"

    def serve(self, host, *flags):
        (host.folder / "tokens").write_text(
            f"# Studios\r\nnorth write {self.WRITE}\r\nsouth read {self.READ}\r\n"
        )
        daemon = host.start(
            "serve", "--json", "--tokens", "tokens", *flags, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.enterContext(daemon)
        self.addCleanup(daemon.terminate)
        announced = json.loads(daemon.stdout.readline())
        return json.loads(Path(announced["address_file"]).read_text())

    def serve_over_tls(self, host):
        make = """openssl req -x509 -newkey ed25519 -nodes -subj /CN=cache
            -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.pem"""
        subprocess.run(make.split(), cwd=host.folder, check=True, capture_output=True)
        return self.serve(host, "--tls-cert", "tls.pem", "--tls-key", "tls.key")["url"]

    def ask(self, address, method, path, token, body=None, **headers):
        connection = HTTPConnection(address["url"].removeprefix("http://"))
        self.addCleanup(connection.close)
        connection.request(method, path, body, {"Authorization": "Bearer " + token} | headers)
        return connection.getresponse()

    def test_certificates_are_read_once_for_all_connections(self):
        host, client = self.studio(), self.studio()
        (host.folder / "baker.yaml").unlink()  # Or the host may bake first, and leave nothing to upload.
        flags = ["--remote", self.serve_over_tls(host), "--remote-ca", "/dev/stdin", "--allow-unsigned"]
        flags += ["-o", "out"]
        client.environment["BAKER_REMOTE_SECRET"] = self.WRITE
        bake = client.start("bake", "--json", *flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        counts, _ = bake.communicate((host.folder / "tls.pem").read_text())  # A pipe has no second reading.
        self.assertEqual(json.loads(counts)["uploaded"], COMPILES)

    def test_two_studios_over_tls_with_no_manifest(self):
        host, north, south = self.studio(), self.studio(), self.studio()
        (host.folder / "baker.yaml").unlink()
        url = self.serve_over_tls(host)
        certificate = str(host.folder / "tls.pem")
        unverified = self.studio().publish("--remote", url, BAKER_REMOTE_SECRET=self.WRITE)
        self.assert_counts(unverified, warnings=1, uploaded=0)
        self.assertIn("certificate", unverified["said"][0])
        self.assert_counts(
            north.publish("--remote", url, "--remote-ca", certificate, BAKER_REMOTE_SECRET=self.WRITE),
            uploaded=COMPILES,
        )

        (south.folder / "token").write_text(self.READ + "\r\n")
        remote = {"url": url, "secret_file": str(south.folder / "token"), "ca_file": certificate}
        south.write_settings({"trusted_keys": [north.key], "remotes": [remote]})
        self.assert_counts(south.bake(), compiled=0, remote_hits=COMPILES)
        south.edit("mesh.frag", "sin", "cos")
        self.assertIn("status 403", south.publish()["said"][0])

    def test_it_shares_its_own_bakes_and_uses_what_it_trusts(self):
        host, client = self.studio(), self.studio()
        address = self.serve(host, "--signing-key", "studio.key", "--trust", client.key)

        def status():
            return json.load(self.ask(address, "GET", "/v1/status", address["token"]))

        wait_until(lambda: status()["compiled"] == COMPILES and status()["state"] == "idle")
        flags = ["--remote", address["url"], "--trust", host.key]
        self.assert_counts(client.bake(*flags, BAKER_REMOTE_SECRET=self.READ), compiled=0)
        client.edit("mesh.frag", "sin", "cos")
        self.assert_counts(client.publish(*flags, BAKER_REMOTE_SECRET=self.WRITE), uploaded=COMPILES)
        shutil.copy(client.folder / "mesh.frag", host.folder / "saved")
        os.replace(host.folder / "saved", host.folder / "mesh.frag")
        binary = self.ask(address, "GET", "/v1/shaders/mesh.frag", address["token"]).read()
        self.assertEqual(
            (binary, status()["compiled"]), (client.outputs()[Path("mesh.frag/0.spv")], COMPILES)
        )

    def test_a_remote_client_gets_the_shared_cache_and_nothing_else(self):
        address = self.serve(self.studio(), "--on-demand", "--rate-limit", "2")
        entry = "/v1/cache/" + "0" * 32
        for path in ["/v1/shaders/mesh.frag", "/v1/status", "/v1/blobs/" + "0" * 32, "/metrics"]:
            self.assertEqual(self.ask(address, "GET", path, self.WRITE).status, 403)
        self.assertEqual(self.ask(address, "GET", entry, "the-token-of-a-stranger").status, 401)
        self.assertEqual(self.ask(address, "PUT", entry, self.READ, b"x").status, 403)
        self.assertEqual(self.ask(address, "PUT", entry, self.WRITE, b"x" * 100_000).status, 400)
        for token, size in (self.READ, 100_000), (self.WRITE, 65 << 20):
            self.assertEqual(self.ask(address, "PUT", entry, token, **{"Content-Length": size}).status, 413)
        statuses = [self.ask(address, "GET", entry, self.READ).status for _ in range(100)]
        self.assertEqual((statuses[0], set(statuses)), (404, {404, 429}))
        self.assertEqual(self.ask(address, "GET", entry, self.WRITE).status, 404)


class SeaweedFS(Case):
    ENDPOINT = "http://127.0.0.1:8333"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        rights = {"rw": ["Admin", "Read", "Write", "List"], "ro": ["Read", "List"]}
        identities = [
            {
                "name": name,
                "credentials": [{"accessKey": name, "secretKey": name + "secret"}],
                "actions": actions,
            }
            for name, actions in rights.items()
        ]
        (cls.root / "s3.json").write_text(json.dumps({"identities": identities}))
        flags = """-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false
            -master.volumeSizeLimitMB=64 -volume.max=20 -s3 -s3.config=s3.json -s3.port.iceberg=0
            -filer.localSocket=f.sock -s3.localSocket=s.sock"""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        cls.keep_running(
            subprocess.Popen(
                ["weed", "server", *flags.split()],
                cwd=cls.root,
                env=os.environ | {"TMPDIR": str(cls.root)},
                **quiet,
            )
        )
        put = [
            "curl",
            "-f",
            "--aws-sigv4",
            "aws:amz:us-east-1:s3",
            "-u",
            "rw:rwsecret",
            "-H",
            "x-amz-content-sha256: UNSIGNED-PAYLOAD",
            "-X",
            "PUT",
        ]
        # Its first writes stall while its volumes are made.
        for words in [[f"{cls.ENDPOINT}/cache"]] + [
            ["-d", "x" * 2000, f"{cls.ENDPOINT}/cache/{n}"] for n in range(8)
        ]:
            wait_until(lambda words=words: subprocess.run([*put, *words], **quiet).returncode == 0)

    def account(self, name, secret=None):
        return {
            "AWS_ENDPOINT_URL": self.ENDPOINT,
            "AWS_ACCESS_KEY_ID": name,
            "AWS_SECRET_ACCESS_KEY": secret or name + "secret",
        }

    def test_one_writes_and_another_reads(self):
        writer, reader = self.studio(), self.studio()
        flags = ["--remote", "s3://cache/game", "--trust", writer.key, "--remote-timeout", "30"]
        self.assert_counts(writer.publish(*flags, **self.account("rw")), uploaded=COMPILES)
        self.assert_counts(reader.bake(*flags, **self.account("ro")), compiled=0, remote_hits=COMPILES)
        self.assertEqual(reader.outputs(), writer.outputs())
        reader.edit("mesh.frag", "sin", "cos")
        refused = reader.publish(*flags, **self.account("ro"))
        self.assert_counts(refused, warnings=1, uploaded=0)
        self.assertIn("status 403, AccessDenied", refused["said"][0])
        refused = self.studio().bake(*flags, **self.account("rw", "wrong"))
        self.assert_counts(refused, warnings=1, compiled=COMPILES)
        self.assertIn("status 403, SignatureDoesNotMatch; check the secret key", refused["said"][0])

    def test_a_profile_with_a_credential_process(self):
        studio = self.studio()
        keys = {"Version": 1, "AccessKeyId": "rw", "SecretAccessKey": "rwsecret"}
        (studio.folder / "keys.json").write_text(json.dumps(keys))
        (studio.folder / "aws.ini").write_text(
            f"[profile ci]\nendpoint_url = {self.ENDPOINT}\ncredential_process = cat keys.json\n"
        )
        flags = ["--remote", "s3://cache/profile", "--remote-timeout", "30"]
        self.assert_counts(
            studio.publish(*flags, AWS_CONFIG_FILE="aws.ini", AWS_PROFILE="ci"), uploaded=COMPILES
        )


class Faults(Case):
    def serve(self, status, body=b"", seconds=0.0, seconds_for_put=0.0):
        """Returns the URL, and the list of the requests that come."""
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                requests.append(self.command)
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                time.sleep(seconds if self.command == "GET" else seconds_for_put)
                self.send_response(status if self.command == "GET" else 201)
                self.send_header("Location", "http://127.0.0.1:1/")
                self.end_headers()
                self.wfile.write(body)

            do_PUT = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128
            block_on_close = False

            def handle_error(self, *_):
                pass

        server = self.enterContext(Server(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}", requests

    def test_each_fault_is_one_warning(self):
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0), backlog=128))
        faults = [
            ("http://127.0.0.1:1", "cannot be used"),
            (f"http://127.0.0.1:{silent.getsockname()[1]}", "cannot be used"),
            (self.serve(500)[0], "status 500"),
            (self.serve(302)[0], "status 302"),
            (self.serve(200, b"<html>Please log in</html>")[0], "damaged or tampered with"),
            (self.serve(404, seconds_for_put=600)[0], "takes no uploads"),
        ]
        for url, reason in faults:
            studio = self.studio()
            baked = studio.publish("--remote", url, "--remote-timeout", "2")
            self.assert_counts(baked, warnings=1, compiled=COMPILES)
            self.assertIn(reason, baked["said"][0])
            self.assertTrue(studio.is_right())

    def test_one_that_answers_just_in_time_is_still_given_up(self):
        url, requests = self.serve(404, seconds=0.8)
        studio = self.studio()
        studio.edit("baker.yaml", "1, 2, 3, 4, 5, 6", str(list(range(100)))[1:-1])
        baked = studio.publish("--remote", url, "--remote-timeout", "1")
        # On a busy machine some answers come too late after all, which earns a warning of its own.
        is_late = "some look-ups" in baked["said"][0]
        self.assert_counts(baked, warnings=1 + is_late, compiled=200)
        self.assertIn("cannot be used", baked["said"][-1])
        self.assertLess(len(requests), 200)

    def test_neither_an_editor_nor_sigterm_waits_for_a_remote(self):
        url, requests = self.serve(404, seconds=600)
        studio = self.studio()
        flags = ["--on-demand", "--signing-key", "studio.key", "--remote", url, "--remote-timeout", "600"]
        daemon = self.enterContext(studio.start("serve", *flags, stdout=subprocess.PIPE))
        self.addCleanup(daemon.kill)
        daemon.stdout.readline()
        for gain in "123":
            subprocess.run(
                [BAKER, "get", "mesh.frag", f"GAIN={gain}", "-o", "a.spv"],
                cwd=studio.folder,
                env=studio.environment,
                check=True,
                timeout=120,
            )
        wait_until(lambda: "PUT" in requests)
        daemon.terminate()  # Its shutdown now waits for a look-up that takes ten minutes.
        self.assertEqual(daemon.wait(timeout=120), -signal.SIGTERM)


if __name__ == "__main__":
    needs = {"Nginx": ["nginx"], "Daemon": ["openssl"], "SeaweedFS": ["weed", "curl"]}
    chosen = [name for name in needs if name in sys.argv or len(sys.argv) == 2]
    main_in_namespace([program for name in chosen for program in needs[name]])
