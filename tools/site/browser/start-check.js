// Says why the site cannot start, where the page's modules cannot even load to say so.
// It is a plain script, since a browser runs no module from a disk.

{
  /** @type {string | undefined} */
  let obstacle;

  const showObstacle = () => {
    const banner = document.getElementById("loading");
    if (!obstacle || !banner) return;
    banner.className = "closed";
    banner.textContent = `The 1620 cannot start: ${obstacle}`;
    const isKiosk = new URLSearchParams(location.search).has("kiosk");
    if (isKiosk && location.protocol !== "file:") setTimeout(() => location.reload(), 10_000);
  };

  if (location.protocol === "file:") {
    obstacle =
      "this page was opened from a disk, and needs a web server. " +
      "Run “python3 -m http.server” in its folder, and open the address that it gives.";
  }
  addEventListener(
    "error",
    ({ target }) => {
      if (!(target instanceof HTMLScriptElement)) return;
      obstacle ??= "one of the page’s scripts could not be fetched. Reload to try again.";
      showObstacle();
    },
    true,
  );
  addEventListener("DOMContentLoaded", showObstacle);
}
