// Work, and the files that were given for it, kept in IndexedDB. A tab's own work has the tab's id, and comes back
// after a reload. Work that was set aside, or left unsaved in a tab that has closed, is offered.

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files */
/** @typedef {{id: string, tab: string, time: number, files: Files, name: string | undefined, unsaved: boolean}} Work */

/** A reloaded page lets go of its lock within this many milliseconds. One that still holds it is a tab that was duplicated. */
const RELOAD_TIME = 1500;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Holds a lock for as long as the page lives, and says whether it got it. @param {string} tab @returns {Promise<boolean>} */
function claim(tab) {
  return new Promise((resolve) => {
    const hold = () => new Promise(() => resolve(true));
    navigator.locks.request(tab, { signal: AbortSignal.timeout(RELOAD_TIME) }, hold).catch(() => resolve(false));
  });
}

/** @param {string} tab @returns {IDBKeyRange} */
function filesOf(tab) {
  return IDBKeyRange.bound([tab], [tab, []]);
}

export class Store {
  /** @param {IDBDatabase} database @param {string} tab */
  constructor(database, tab) {
    this.database = database;
    this.tab = tab;
  }

  /** @returns {Promise<Store>} */
  static async open() {
    const opening = indexedDB.open("terrakiln", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("works", { keyPath: "id" });
      opening.result.createObjectStore("files");
    };
    const database = await answer(opening);
    let tab = sessionStorage.getItem("terrakiln");
    if (!tab || !(await claim(tab))) await claim((tab = crypto.randomUUID()));
    sessionStorage.setItem("terrakiln", tab);
    return new Store(database, tab);
  }

  /** @param {string} name @param {(store: IDBObjectStore) => unknown} change @returns {Promise<unknown>} */
  async write(name, change) {
    const transaction = this.database.transaction(name, "readwrite");
    change(transaction.objectStore(name));
    // It then lands even if the page goes first.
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
    return new Map(await answer(this.reading("files").getAll(filesOf(tab))));
  }

  /**
   * Gives this tab's work and the offers, the newest last, and clears away what closed tabs no longer need.
   * @returns {Promise<[Work | undefined, Work[]]>}
   */
  async survey() {
    /** @type {Work[]} */
    const works = await answer(this.reading("works").getAll());
    // A tab takes its lock before it writes, so this must be asked second.
    const open = new Set((await navigator.locks.query()).held?.map((lock) => lock.name));
    const left = works.filter((work) => !open.has(work.id));
    const own = works.find((work) => work.id === this.tab);
    /** Undo may have brought back what was set aside. @param {Work} work */
    const isOwn = (work) => work.tab === own?.tab && indexedDB.cmp([...work.files], [...own.files]) === 0;
    const offers = left.filter((work) => work.unsaved && !isOwn(work)).sort((a, b) => a.time - b.time);
    for (const work of left.filter((work) => !offers.includes(work))) await this.discard(work.id);
    const keys = /** @type {string[][]} */ (await answer(this.reading("files").getAllKeys()));
    for (const tab of new Set(keys.map(([tab]) => tab))) {
      const isNeeded = open.has(tab) || offers.some((work) => work.tab === tab);
      if (!isNeeded) await this.write("files", (files) => files.delete(filesOf(tab)));
    }
    return [own, offers];
  }
}
