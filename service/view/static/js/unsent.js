// Changes that wait on this device for a connection. They may hold photos, so they are in IndexedDB.

/**
 * @typedef {object} Entry
 * @property {number} key They are sent in its order.
 * @property {string} workspace
 * @property {string} sender The module, among the assets, that sends it once it is loaded.
 */

const STORE = "unsent";

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function open() {
  const request = indexedDB.open("carryover");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "key", autoIncrement: true });
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>} Once it is on disk.
 */
async function inTransaction(mode, work) {
  const transaction = (await (database ??= open())).transaction(STORE, mode, { durability: "strict" });
  const request = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @returns {Promise<Entry[]>} */
function all() {
  return inTransaction("readonly", (store) => store.getAll());
}

/**
 * @param {string} workspace
 * @param {string} sender
 */
export async function list(workspace, sender) {
  return (await all()).filter((entry) => entry.workspace === workspace && entry.sender === sender);
}

/** @param {Omit<Entry, "key">} entry */
export function add(entry) {
  return inTransaction("readwrite", (store) => store.add(entry));
}

/**
 * @template {Entry} T
 * @param {T} entry
 */
export function replace(entry) {
  return inTransaction("readwrite", (store) => store.put(entry));
}

/** @param {Entry} entry */
export function remove({ key }) {
  return inTransaction("readwrite", (store) => store.delete(key));
}

/**
 * So that what waits is sent from whichever page is opened next.
 * @param {string} workspace
 */
export async function resumeSending(workspace) {
  const senders = (await all().catch(() => [])).filter((entry) => entry.workspace === workspace).map(({ sender }) => sender);
  await Promise.allSettled([...new Set(senders)].map((sender) => import(`../${sender}`)));
}

/** @param {(workspace: string) => boolean} isGone */
export async function forgetUnsent(isGone) {
  await Promise.all((await all().catch(() => [])).filter(({ workspace }) => isGone(workspace)).map(remove));
}
