// Keeps work, and the files that were given for it, in the browser's IndexedDB.
//
// Each tab has a random id, which survives a reload, and holds a Web Lock of that name while it is open. The store
// `works` holds each tab's own work under the tab's id, and work that was set aside under an id of its own. The store
// `files` holds `[path, bytes]` under the key `[tab, path]`.
//
// A tab's own work comes back after a reload. Unsaved work whose id no open tab has locked is offered to the user.

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files */
/** @typedef {{title?: string, picture?: Uint8Array<ArrayBuffer>}} Description What work is offered by. The picture is a PNG. */
/** @typedef {{id: string, tab: string, time: number, files: Files, name: string | undefined, unsaved: boolean} & Description} Work */

/**
 * How long to wait for a tab's lock, in milliseconds. A page that is being reloaded lets go of it within this time, so
 * if it is still held, this tab is a duplicate of one that is open.
 */
const RELOAD_MILLISECONDS = 1500;

/**
 * The result of an IndexedDB request, as a promise.
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Takes a tab's lock for as long as the page lives, and returns whether it got it.
 * @param {string} tab
 * @returns {Promise<boolean>}
 */
function claim(tab) {
  return new Promise((resolve) => {
    // A lock is held until the promise from its callback settles, and this one never does.
    const holdForever = () => new Promise(() => resolve(true));
    const signal = AbortSignal.timeout(RELOAD_MILLISECONDS);
    navigator.locks.request(tab, { signal }, holdForever).catch(() => resolve(false));
  });
}

/**
 * The keys of all of a tab's files. An array sorts after every string.
 * @param {string} tab
 * @returns {IDBKeyRange}
 */
function filesOf(tab) {
  return IDBKeyRange.bound([tab], [tab, []]);
}

/** The database, as one tab uses it. */
export class Store {
  /** @param {IDBDatabase} database @param {string} tab */
  constructor(database, tab) {
    this.database = database;
    this.tab = tab;
  }

  /**
   * Opens the database, and finds or makes this tab's id.
   * @returns {Promise<Store>}
   */
  static async open() {
    const opening = indexedDB.open("terrakiln", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("works", { keyPath: "id" });
      opening.result.createObjectStore("files");
    };
    const database = await resultOf(opening);
    let tab = sessionStorage.getItem("terrakiln");
    if (!tab || !(await claim(tab))) {
      tab = crypto.randomUUID();
      await claim(tab);
    }
    sessionStorage.setItem("terrakiln", tab);
    return new Store(database, tab);
  }

  /**
   * Makes a change to the object store of this name, and waits until it is stored.
   * @param {string} name
   * @param {(store: IDBObjectStore) => unknown} change
   * @returns {Promise<unknown>}
   */
  async write(name, change) {
    const transaction = this.database.transaction(name, "readwrite");
    change(transaction.objectStore(name));
    // Committing at once stores the change even if the page closes first.
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** @param {string} name @returns {IDBObjectStore} */
  reading(name) {
    return this.database.transaction(name).objectStore(name);
  }

  /** @param {Work} work */
  keep(work) {
    return this.write("works", (works) => works.put(work));
  }

  /** @param {string} id */
  discard(id) {
    return this.write("works", (works) => works.delete(id));
  }

  /** @param {string} path @param {Uint8Array} bytes */
  keepFile(path, bytes) {
    return this.write("files", (files) => files.put([path, bytes], [this.tab, path]));
  }

  /** @param {string} tab @returns {Promise<Files>} */
  async files(tab) {
    return new Map(await resultOf(this.reading("files").getAll(filesOf(tab))));
  }

  /**
   * Returns this tab's own work and the work to offer, the newest last. Deletes what closed tabs no longer need.
   * @returns {Promise<{own: Work | undefined, offers: Work[]}>}
   */
  async survey() {
    /** @type {Work[]} */
    const works = await resultOf(this.reading("works").getAll());
    // A tab takes its lock before it writes, so the locks must be read after the works.
    const openTabs = new Set((await navigator.locks.query()).held?.map((lock) => lock.name));
    const own = works.find((work) => work.id === this.tab);
    /** @type {Work[]} */
    const offers = [];
    for (const work of works.filter((work) => !openTabs.has(work.id))) {
      // Undo may have brought back what this tab set aside.
      const isSameAsOwn = work.tab === own?.tab && indexedDB.cmp([...work.files], [...own.files]) === 0;
      if (work.unsaved && !isSameAsOwn) offers.push(work);
      else await this.discard(work.id);
    }
    offers.sort((a, b) => a.time - b.time);

    const keys = /** @type {string[][]} */ (await resultOf(this.reading("files").getAllKeys()));
    for (const tab of new Set(keys.map(([tab]) => tab))) {
      const isNeeded = openTabs.has(tab) || offers.some((work) => work.tab === tab);
      if (!isNeeded) await this.write("files", (files) => files.delete(filesOf(tab)));
    }
    return { own, offers };
  }
}
