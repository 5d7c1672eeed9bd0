"""Puts the page in the site, with the scripts that start Python and keep the site offline."""

import base64
import hashlib
import json
import shutil
from pathlib import Path

from tools.site.folders import HERE, ROOT

_HEAD = """
<meta name="transport" content="worker">
<meta http-equiv="Content-Security-Policy" content="script-src 'self'; base-uri 'none'">
<script src="start-check.js"></script>"""
_LOADING = """
<div id="loading" class="loading" role="status">
  <label>Switching on the 1620… <progress id="loading-progress"></progress></label>
</div>"""
_FOOTER = """
<footer class="licences">
  <a href="manual/index.html">Manual</a> <a href="licences.txt">Licences</a>
</footer>"""
_FETCHED_ON_DEMAND = ("manual", "library")


def write(site: Path, mirror: str = "") -> None:
    """Write the page. It must be the last step, as the service worker lists every other file."""
    shutil.copytree(ROOT / "ibm1620/web/static", site, dirs_exist_ok=True)
    for script in HERE.glob("browser/*.js"):
        shutil.copyfile(script, site / script.name)
    _insert_after('<meta charset="utf-8">', _HEAD, site / "index.html")
    _insert_after("</noscript>", _LOADING, site / "index.html")
    _insert_after("</main>", _FOOTER, site / "index.html")
    downloads = [site / "python.zip", *site.glob("pyodide/*")]
    total = sum(path.stat().st_size for path in downloads if path.suffix != ".mjs")
    _define("DOWNLOAD_BYTES", total, site / "python-worker.js")
    _define("ARCHIVE_BYTES", (site / "python.zip").stat().st_size, site / "python-worker.js")
    _define("MIRROR", mirror, site / "python-worker.js")
    write_service_worker(site)


def first_visit(site: Path) -> list[Path]:
    """Return the files that a browser fetches at once, and keeps for use offline."""
    files = (path for path in sorted(site.rglob("*")) if path.is_file())
    return [path for path in files if path.relative_to(site).parts[0] not in _FETCHED_ON_DEMAND]


def write_service_worker(site: Path) -> None:
    """Write the service worker, with a digest of each file, so that any change makes it new."""
    script = site / "service-worker.js"
    paths = [path for path in first_visit(site) if path != script]
    digests = {path.relative_to(site).as_posix(): _digest(path.read_bytes()) for path in paths}
    shutil.copyfile(HERE / "browser" / script.name, script)
    _define("DIGESTS", digests, script)
    _define("VERSION", _digest(script.read_bytes()), script)


def _digest(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def _insert_after(mark: str, addition: str, path: Path) -> None:
    text = path.read_text(encoding="utf-8")
    if text.count(mark) != 1:
        raise ValueError(f"{path.name} must have exactly one {mark}")
    path.write_text(text.replace(mark, mark + addition), encoding="utf-8")


def _define(name: str, value: object, script: Path) -> None:
    text = script.read_text(encoding="utf-8")
    script.write_text(f"const {name} = {json.dumps(value, indent=2)};\n{text}", encoding="utf-8")
