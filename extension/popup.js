// Reads the page only when the popup opens, and sends it only when the user presses Save.

import { readPage } from "./read-page.js";

// The server writes its own address into the manifest of each download.
const SERVER = chrome.runtime.getManifest().homepage_url.replace(/\/$/, "");
const [connect, capture, saved, fault] = document.querySelectorAll("#connect, #capture, #saved, #fault");
const fields = capture.querySelector("fieldset");
let page;

function show(step) {
  for (const one of [connect, capture, saved]) one.hidden = one !== step;
}

function askForFields(isNeeded) {
  const fromText = page.isSelection ? "The text that you selected will be saved." : "The page's text will be saved.";
  fields.disabled = !isNeeded;
  document.querySelector("#source").textContent = isNeeded ? fromText : "This page describes its job in full.";
}

async function start() {
  const { key } = await chrome.storage.local.get("key");
  if (!key) return show(connect);
  show(null);
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const reading = chrome.scripting.executeScript({ target: { tabId: tab.id }, func: readPage });
  [{ result: page }] = await reading.catch(() => {
    throw new Error("This page cannot be read. Open a job posting first.");
  });
  capture.elements.title.value = page.title;
  capture.elements.company.value = page.company;
  askForFields(page.linkedData.length === 0);
  show(capture);
}

async function save() {
  const { key } = await chrome.storage.local.get("key");
  const { url, linkedData, text } = page;
  const response = await fetch(`${SERVER}/api/ingest`, {
    method: "POST",
    credentials: "omit",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: JSON.stringify({ url, linkedData, text, ...Object.fromEntries(new FormData(capture)) }),
  }).catch(() => {
    throw new Error(`${SERVER} cannot be reached. Is Jobwire running?`);
  });
  const reply = await response.json().catch(() => ({ message: `The server answered ${response.status}.` }));
  if (response.ok) {
    saved.firstChild.textContent = `${reply.isNew ? "Saved" : "Already saved:"} ${reply.title} at ${reply.company}.`;
    saved.lastChild.href = `${SERVER}/jobs/${reply.slug}`;
    return show(saved);
  }
  if (["unauthorized", "insufficient_scope"].includes(reply.code)) show(connect);
  if (reply.field) askForFields(true);
  throw new Error(reply.message);
}

function report(error) {
  fault.textContent = error.message;
}

function onSubmit(form, act) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    fault.textContent = "";
    button.disabled = true;
    await act().catch(report);
    button.disabled = false;
  });
}

onSubmit(connect, () => chrome.storage.local.set({ key: connect.elements.key.value.trim() }).then(start));
onSubmit(capture, save);
document.querySelector("#keys").href = `${SERVER}/capture`;
start().catch(report);
