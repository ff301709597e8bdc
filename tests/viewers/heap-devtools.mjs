// Loads heap snapshots with the parser of Chrome's DevTools. Prints as JSON the last one's classes
// and, given two, the objects that the second adds and removes.
// Usage: node heap-devtools.mjs DEVTOOLS_BUNDLE [BEFORE] SNAPSHOT
import fs from 'node:fs';
import process from 'node:process';
import {MessageChannel} from 'node:worker_threads';

const [bundle, ...files] = process.argv.slice(2);
const {HeapSnapshot, HeapSnapshotLoader} = await import(bundle);

/** @param {string} file */
function load(file) {
    const loader = new HeapSnapshotLoader.HeapSnapshotLoader({
        sendEvent(/** @type {string} */ name, /** @type {string} */ data) {
            if (name.includes('Broken')) throw new Error(data);
        },
    });
    loader.write(fs.readFileSync(file, 'utf8'));
    loader.close();
    const {port1, port2} = new MessageChannel();
    new HeapSnapshot.SecondaryInitManager(port2);
    return loader.buildSnapshot(port1);
}

const [last, before] = await Promise.all(files.reverse().map(load));
const classes = Object.values(last.aggregatesWithFilter({})).map(
    (c) => [c.name, {count: c.count, self: c.self, retained: c.maxRet}]);
const diff = before ? last.calculateSnapshotDiff(1, before.aggregatesForDiff('[]')) : {};
const changes = Object.values(diff).map((c) => [c.name, [c.addedCount, c.removedCount]]);
const report = {total: last.totalSize, classes: Object.fromEntries(classes), changes: Object.fromEntries(changes)};
process.stdout.write(JSON.stringify(report), () => process.exit(0));
