// Runs in the page of `./dev watch`, and in no other build. It reloads the page when the server has a newer build, and
// shows build errors over it. The document survives, because the page saves its draft whenever it is left.

const { build: loadedBuild } = document.currentScript.dataset;

const errorBox = Object.assign(document.createElement('pre'), { id: 'build-error', role: 'alert', hidden: true });
errorBox.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 60vh; overflow: auto; margin: 0;
  padding: 1em; border-top: 3px solid #e5484d; background: #1c1c1f; color: #f4f4f5; white-space: pre-wrap`;
document.body.append(errorBox);

// An EventSource reconnects by itself, so the page also follows a watcher that was restarted.
new EventSource('events').onmessage = ({ data }) => {
  const { build, error } = JSON.parse(data);
  errorBox.textContent = error;
  errorBox.hidden = !error;
  if (build && build !== loadedBuild) location.reload();
};
