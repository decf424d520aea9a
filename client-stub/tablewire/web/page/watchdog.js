/** Runs after the page's script, and says so if that did not start. It must import nothing. */

const loading = document.getElementById("loading");
const again = loading?.querySelector("button");

if (again) {
  loading?.querySelector("p")?.replaceChildren("Part of the page did not load.");
  again.hidden = false;
  again.onclick = async () => {
    // The offline copy may be what is broken.
    await (await navigator.serviceWorker?.getRegistration("."))?.unregister();
    location.reload();
  };
}
