// Every address that a script makes stays in the workspace that its page was drawn for.

const root = document.getElementById("page")?.dataset.root ?? "";

/**
 * @param {string} address A path, or a whole address of this server's.
 * @returns {string} A path, with any query.
 */
export function within(address) {
  const { pathname, search } = new URL(address, location.href);
  return (pathname.startsWith("/w/") ? pathname : root + pathname) + search;
}

/**
 * Makes a reload come back to this workspace and page, with no form sent again and no old notice.
 * @param {string} address
 */
export function settleAt(address) {
  const settled = new URL(address);
  settled.pathname = within(settled.pathname);
  settled.searchParams.delete("saved");
  history.replaceState(null, "", settled);
}
