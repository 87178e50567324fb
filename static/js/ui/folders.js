/** The files in a folder that a visitor drops or chooses. Listing them reads none. */

// A tokenizer lies near the top of its model's folder, and a drop may be of a whole disk.
const DEEPEST = 3;
const MOST_ENTRIES = 5000;

/** @type {WeakMap<File, string>} */
const paths = new WeakMap();

/**
 * Its name, after those of the folders that it came in.
 * @param {File} file
 */
export const pathOf = (file) => paths.get(file) ?? (file.webkitRelativePath || file.name);

/** @param {File} file */
export const isInFolder = (file) => pathOf(file).includes("/");

/**
 * Null if no folder was dropped. A drop's items can be had only while its event runs.
 * @param {DataTransfer} transfer
 */
export function filesOfFolders(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const folders = entries.filter((entry) => entry.isDirectory);
  return folders.length ? walk(folders) : null;
}

/**
 * The upper levels come first.
 * @param {FileSystemEntry[]} folders
 */
async function walk(folders) {
  // An empty file stands for each folder, which may hold nothing that can be read.
  const files = folders.map(({ name }) => placed(new File([], name), `${name}/`));
  const queue = folders.map((entry) => ({ entry, path: entry.name }));
  for (const { entry, path } of queue) {
    if (entry.isFile) {
      const file = await fileOf(/** @type {FileSystemFileEntry} */ (entry));
      if (file) files.push(placed(file, path));
    } else if (path.split("/").length <= DEEPEST && queue.length < MOST_ENTRIES) {
      for (const child of await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry))) {
        if (!child.name.startsWith("."))
          queue.push({ entry: child, path: `${path}/${child.name}` });
      }
    }
  }
  return files;
}

/**
 * @param {File} file
 * @param {string} path
 */
function placed(file, path) {
  paths.set(file, path);
  return file;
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
  while (entries.length < MOST_ENTRIES) {
    /** @type {FileSystemEntry[]} */
    const next = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (!next.length) break;
    entries.push(...next);
  }
  return entries;
}
