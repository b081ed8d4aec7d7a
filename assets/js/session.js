// Hands the session to keeper.js, on a local address.

const PATIENCE_MILLISECONDS = 10_000;
const workers = navigator.serviceWorker;

/** Without a secret, the worker takes it out of the cookie. */
async function handOver(secret) {
  await workers.register("/keeper.js");
  const { active } = await workers.ready;
  const { port1, port2 } = new MessageChannel();
  active.postMessage(secret, [port2]);
  await new Promise((resolve) => (port1.onmessage = resolve));
}

async function enter(form) {
  // An open frame keeps this page loading, so that nothing takes it for the destination.
  const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { hidden: true }));
  frame.contentDocument.open();
  const offerCookie = () => {
    form.hidden = false;
    frame.remove();
  };
  form.hidden = true;
  setTimeout(offerCookie, PATIENCE_MILLISECONDS);
  await handOver(form.elements.secret.value).then(() => location.replace(form.elements.next.value), offerCookie);
}

/** A forced reload goes around the worker, and so shows the page signed out. */
async function recover() {
  const wasTried = sessionStorage.getItem("recovering");
  sessionStorage.removeItem("recovering");
  if (wasTried || workers.controller || !(await workers.getRegistration())?.active) return;
  sessionStorage.setItem("recovering", "true");
  location.reload();
}

const form = document.getElementById("entering");
// If these fail, the browser has no workers, and its cookie stays.
if (form) enter(form);
else if (document.querySelector("[data-exposed]")) handOver().catch(() => {});
else recover().catch(() => {});
