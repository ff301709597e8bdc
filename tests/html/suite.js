// Runs the named files of tests in one process, so that the browser starts once.
import { pathToFileURL } from "node:url";

await Promise.all(process.argv.slice(2).map((file) => import(pathToFileURL(file))));
