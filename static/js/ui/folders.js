/** The files in a folder that a visitor drops or chooses. Listing them reads none. */

/**
 * Its name, after those of the folders that it came in.
 * @param {File} file
 */
export const pathOf = (file) => file.webkitRelativePath || file.name;

/** @param {File} file */
export const isInFolder = (file) => pathOf(file).includes("/");

/**
 * All the files of a drop, or null if it has no folder. Call it while the drop's event runs.
 * @param {DataTransfer} transfer
 */
export function filesOfFolders(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? walk(entries) : null;
}

/**
 * A file's name is its path, since a script cannot set webkitRelativePath.
 * @param {FileSystemEntry[]} entries
 */
async function walk(entries) {
  const files = [];
  const queue = entries.map((entry) => ({ entry, path: entry.name }));
  for (const { entry, path } of queue) {
    if (entry.isFile) {
      const file = await fileOf(/** @type {FileSystemFileEntry} */ (entry));
      if (file) files.push(new File([file], path));
    } else if (entry.name !== ".git") {
      for (const child of await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry))) {
        queue.push({ entry: child, path: `${path}/${child.name}` });
      }
    }
  }
  // An empty folder too must get an answer.
  return files.length ? files : [new File([], `${entries[0].name}/`)];
}

/**
 * @param {FileSystemFileEntry} entry
 * @returns {Promise<File | null>}
 */
const fileOf = (entry) => new Promise((resolve) => entry.file(resolve, () => resolve(null)));

/**
 * A reader gives them a hundred at a time.
 * @param {FileSystemDirectoryEntry} folder
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const next = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (!next.length) return entries;
    entries.push(...next);
  }
}
