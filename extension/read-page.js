/** Runs in the page, so it can use nothing from outside itself. */
export function readPage() {
  const scripts = [...document.querySelectorAll('script[type="application/ld+json"]')];
  const meta = (name) => document.querySelector(`meta[property="og:${name}"]`)?.content;
  const main = document.querySelector("main, [role=main]") ?? document.body;
  const selected = String(getSelection()).trim();
  // A few words were selected by chance, and a posting is longer.
  const isSelection = selected.length >= 100;
  return {
    isSelection,
    url: location.href,
    linkedData: isSelection ? [] : scripts.map((one) => one.text).filter((text) => text.includes("JobPosting")),
    title: main.querySelector("h1")?.innerText || meta("title") || document.title,
    company: meta("site_name") ?? "",
    text: isSelection ? selected : main.innerText,
  };
}
