// Which colour a method has in the flame graph: its assembly's, the framework's, or that of a wait.
import { groupBy, sumOf } from "./lists.js";
import { ownMethods } from "./narrowed.js";
import { metrics } from "./profile.js";
import { nameAt, report } from "./report.js";

const ASSEMBLY_COLOURS = 5;

/** @param {number} name Its index. */
const assemblyOf = (name) => nameAt(report.names[name][1]);

/** The program's own, by the area that their frames cover. */
function rankAssemblies() {
  const own = report.scopes[0].methods.filter(([, name]) => ownMethods.has(name));
  const groups = [...groupBy(own, ([, name]) => assemblyOf(name))];
  const cost = metrics[0]?.total ?? (() => 0);
  groups.sort(([, a], [, b]) => sumOf(b, cost) - sumOf(a, cost));
  return groups.map(([assembly]) => assembly);
}

const ownAssemblies = rankAssemblies();
const coloured = ownAssemblies.slice(0, ASSEMBLY_COLOURS);

/** @param {number} name Its index. */
export function colourClass(name) {
  const [, , waits] = report.names[name];
  if (waits || !ownMethods.has(name)) return waits ? "waiting" : "framework";
  const index = coloured.indexOf(assemblyOf(name));
  return index < 0 ? "other" : `assembly-${index}`;
}

export function colourMeanings() {
  /** @type {[kind: string, meaning: string][]} */
  const meanings = coloured.map((name, at) => [`assembly-${at}`, name || "Own code"]);
  if (coloured.length < ownAssemblies.length) meanings.push(["other", "Other own assemblies"]);
  meanings.push(["framework", "Framework and runtime"], ["waiting", "Waiting"]);
  return meanings;
}
